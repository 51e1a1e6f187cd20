import { type Command, Option } from 'commander';
import { indexPack, type IndexPackOptions } from '../../engine/repository/index-pack.ts';
import { printable } from '../output.ts';
import { addReaderOptions } from '../repository/options.ts';
import { type Flags, runAndReport } from '../repository/report.ts';

/** The flags of `git index-pack` that have no counterpart here. */
const FLAGS_OF_GIT = [
  'stdin',
  'fix-thin',
  'keep',
  'promisor',
  'strict',
  'fsck-objects',
  'check-self-contained-and-connected',
  'verify',
  'verify-stat',
  'verify-stat-only',
  'index-version',
  'max-input-size',
  'pack_header',
  'progress-title',
  'show-resolving-progress',
  'report-end-of-input',
];

function refuseFlagsOfGit(command: Command): void {
  for (const name of FLAGS_OF_GIT) {
    command.addOption(new Option(`--${name} [value]`).hideHelp()).on(`option:${name}`, () => {
      command.error(`git's --${name} is not supported; leave it out, or run "git index-pack"`);
    });
  }
}

export const EXAMPLES = ['sha1scope index-pack incoming.pack -o incoming.idx'];

export function define(command: Command): void {
  refuseFlagsOfGit(command);
  const format = new Option('--object-format <name>', "default: that of the pack's checksum");
  addReaderOptions(command)
    .summary('verify a pack and write its index')
    .description(
      'Verify a pack and write its version 2 index, byte for byte as git would. ' +
        'Nothing is written unless the verdict is "verified".',
    )
    .argument('<pack>', 'a pack file')
    .option('-o, --output <file>', "the index to write (default: the pack's name, with .idx)")
    .option('--rev-index', 'also write the reverse index, with .rev for .idx')
    .option('--no-rev-index', 'write none: the default here, though not since git 2.41')
    .addOption(format.choices(['sha1', 'sha256']))
    .option('-v, --verbose', 'report progress on standard error, even if that is no terminal')
    .action(async (pack: string, flags: Flags & IndexPackOptions & { output?: string }) => {
      const { output = `${pack.replace(/\.pack$/, '')}.idx` } = flags;
      const { verdict } = await runAndReport(flags, (options) => indexPack(pack, output, options));
      if (flags.json) return;
      console.log(verdict === 'verified' ? `Wrote ${printable(output)}` : 'No index was written.');
    });
}
