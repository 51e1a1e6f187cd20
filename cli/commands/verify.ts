import type { Command } from 'commander';
import { verify } from '../../engine/repository/verify.ts';
import { examples } from '../output.ts';
import { addReaderOptions, type ReaderFlags } from '../repository/options.ts';
import { runAndReport } from '../repository/report.ts';

export function define(command: Command): void {
  addReaderOptions(command)
    .summary('re-hash every object of a git repository, pack or bundle')
    .description(
      'Re-hash every stored object with collision detection, and check every checksum and CRC. ' +
        'Refs and connectivity are not checked. ' +
        'Exits 0 if verified, 1 if corrupt, 3 on a collision attack, and 4 if incomplete.',
    )
    .argument('[path]', 'a repository or a folder inside one, a pack, or a bundle', '.')
    .option('--contents', "also look for attacks in each blob's contents, without git's header")
    .addHelpText(
      'after',
      examples('sha1scope verify ~/src/linux', 'sha1scope verify backup.bundle --contents --json'),
    )
    .action(async (path: string, flags: ReaderFlags) => {
      await runAndReport(flags, (options) => verify(path, options));
    });
}
