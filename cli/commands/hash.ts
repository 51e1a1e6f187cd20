import type { Command } from 'commander';
import { FileHasher, type FileHasherOptions } from '../../engine/checksums/file-hasher.ts';
import { checkLists, type CheckOptions } from '../hash/check-lists.ts';
import { printDigests, type PrintOptions } from '../hash/print-digests.ts';
import { Report } from '../hash/report.ts';

interface Options extends FileHasherOptions, PrintOptions, CheckOptions {
  readonly check?: boolean;
  readonly text?: boolean;
  readonly json?: boolean;
}

const WRITING = 'Writing a list:';
const CHECKING = 'Checking a list:';

/** For each flag, the earlier flags that it overrides, as in sha1sum. */
const CANCELS = {
  binary: ['text'],
  text: ['binary'],
  tag: ['text'],
  quiet: ['status', 'warn'],
  status: ['quiet', 'warn'],
  warn: ['quiet', 'status'],
};

function refuseMisplacedFlags(command: Command, { check, tag, text }: Options): void {
  const otherGroup = check ? WRITING : CHECKING;
  const misplaced = command.options.find(
    (option) =>
      option.helpGroupHeading === otherGroup && command.getOptionValue(option.attributeName()),
  );
  if (misplaced) command.error(`${misplaced.long} ${check ? 'cannot go with' : 'needs'} --check`);
  if (tag && text) command.error('--tag cannot go with --text');
}

async function run(operands: string[], options: Options, command: Command): Promise<void> {
  refuseMisplacedFlags(command, options);
  const names = operands.length > 0 ? operands : [options.recursive ? '.' : '-'];
  const report = new Report(options.json ?? false);
  const hasher = new FileHasher({
    ...options,
    counted: options.json,
    onProgress: (now) => report.showProgress(now),
  });
  await (options.check ? checkLists : printDigests)(names, options, hasher, report);
  report.end();
}

export const EXAMPLES = ['sha1scope hash -r release > SHA1SUMS', 'sha1scope hash -c SHA1SUMS'];

export function define(command: Command): void {
  command
    .summary('print or check SHA-1 checksums as sha1sum does, and detect collision attacks')
    .description(
      'Print or check SHA-1 checksums as sha1sum does. A file that is part of a collision ' +
        'attack keeps its ordinary line, is named on stderr, and makes the exit code 3.',
    )
    .argument('[file...]', 'files, or lists with --check; "-" or none is standard input')
    .option('-c, --check', 'read checksum lists and check the files that they name')
    .option('--kernel <id>', 'the kernel to hash with')
    .option('--safe-hash', 'give colliding files different digests')
    .option('--reduced-round', 'also detect attacks on reduced-round SHA-1')
    .option('--json', 'print a JSON array, with the counts of blocks and filter survivors')
    .optionsGroup(WRITING)
    .option('-r, --recursive', 'hash every file under each folder, or under "."')
    .option('-b, --binary', 'put "*" before each name; data is never converted either way')
    .option('-t, --text', 'put a space before each name (the default)')
    .option('--tag', 'write "SHA1 (name) = HEX"')
    .option('-z, --zero', 'end each line with NUL, and do not escape names')
    .optionsGroup(CHECKING)
    .option('--ignore-missing', 'pass over listed files that do not exist')
    .option('--quiet', 'print only the files that fail')
    .option('--status', 'print no verdicts; the exit code tells')
    .option('--strict', 'fail on a line that is not a checksum line')
    .option('-w, --warn', 'name each line that is not a checksum line')
    .action(run);
  for (const [flag, others] of Object.entries(CANCELS)) {
    command.on(`option:${flag}`, () => {
      for (const other of others) command.setOptionValue(other, false);
    });
  }
}
