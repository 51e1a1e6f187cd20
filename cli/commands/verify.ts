import type { Command } from 'commander';
import { UserError } from '../../engine/errors.ts';
import { verify, verifyAll } from '../../engine/repository/verify.ts';
import { addReaderOptions } from '../repository/options.ts';
import { type Flags, runAndReport } from '../repository/report.ts';

export const EXAMPLES = [
  'sha1scope verify ~/src/linux',
  'sha1scope verify backup.bundle --contents --json',
  'sha1scope verify --all /srv/git --exclude tmp --quiet --metrics git.prom',
];

export function define(command: Command): void {
  addReaderOptions(command)
    .summary('check that git repositories, packs or bundles are whole')
    .description(
      'Re-hash every stored object with collision detection, check every file that git trusts, ' +
        'and look for every object that the refs, reflogs and staging indexes need. ' +
        "With no path, git's environment is followed, and in a pre-receive hook the push alone is checked. " +
        'Exits 0 if verified, 1 if corrupt, 3 on a collision attack, and 4 if incomplete.',
    )
    .argument('[path...]', 'a repository or a folder inside one, a pack, or a bundle')
    .option('--all', 'verify every repository below each path')
    .option(
      '--exclude <glob>',
      'with --all, leave out the folders that match, as in .gitignore; may be repeated',
      (glob: string, earlier: string[] | undefined) => [...(earlier ?? []), glob],
    )
    .option('--stored-only', 'leave refs and links out')
    .option('--contents', "also look for attacks in each blob's contents, without git's header")
    .option('-q, --quiet', 'print only what is not verified')
    .option('--repair-script <file>', 'write a script to be run as "sh FILE CLONE"')
    .option('--metrics <file>', "write the verdicts in Prometheus's text format")
    .action(async (paths: string[], flags: Flags & { all?: boolean; exclude?: string[] }) => {
      if (flags.all && paths.length === 0) {
        throw new UserError('--all needs a folder, as in "sha1scope verify --all /srv/git"');
      }
      if (flags.exclude && !flags.all) {
        throw new UserError(
          '--exclude is for the search that --all makes; add --all, or leave it out',
        );
      }
      await runAndReport(flags, (options) => {
        if (flags.all) return verifyAll({ folders: paths }, options);
        return paths.length > 1 ? verifyAll({ paths }, options) : verify(paths[0], options);
      });
    });
}
