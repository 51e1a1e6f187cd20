/** The flags that `verify` and `index-pack` share. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  DEFAULT_LIMITS,
  LEAST_MEMORY,
  MOST_OBJECTS,
  MOST_THREADS,
  type VerifyOptions,
} from '../../engine/repository/options.ts';
import { wholeNumber } from '../arguments.ts';

export type ReaderFlags = VerifyOptions & { json?: boolean; verbose?: boolean };

const UNITS = ['', 'K', 'M', 'G', 'T'];

function sizeText(bytes: number): string {
  const unit = UNITS.findLastIndex((_, power) => bytes % 1024 ** power === 0);
  return `${bytes / 1024 ** unit}${UNITS[unit]}`;
}

/** Takes sizes as git's configuration does: 512k, 256M, 8G. Also 8GiB. */
function size(least: number): (text: string) => number {
  return (text) => {
    const [, number, unit = ''] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/i.exec(text) ?? [];
    const bytes = Math.round(Number(number) * 1024 ** UNITS.indexOf(unit.toUpperCase()));
    if (!Number.isSafeInteger(bytes) || bytes < least) {
      throw new InvalidArgumentError(
        `Give a size such as 512M or 8G, of ${sizeText(least)} or more`,
      );
    }
    return bytes;
  };
}

export function addReaderOptions(command: Command): Command {
  const { memory, maxObjects, maxObjectSize, maxDeltaSize } = DEFAULT_LIMITS;
  return command
    .option(
      '--threads <n>',
      'how many to use; 0 is the default, one a core',
      wholeNumber(0, MOST_THREADS),
    )
    .option('--kernel <id>', "the kernel to hash with (default: this machine's)")
    .addOption(
      new Option('--inflater <name>', 'default: libdeflate, if built in').choices([
        'libdeflate',
        'zlib',
      ]),
    )
    .option('--json', 'print the report as JSON')
    .option(
      '--memory <size>',
      `for inflated data; more goes to a temporary file (default: ${sizeText(memory)})`,
      size(LEAST_MEMORY),
    )
    .optionsGroup('Limits (past one, the verdict is "incomplete"):')
    .option(
      '--max-objects <n>',
      `in one pack (default: ${maxObjects})`,
      wholeNumber(1, MOST_OBJECTS),
    )
    .option(
      '--max-object-size <size>',
      `of any object (default: ${sizeText(maxObjectSize)})`,
      size(1),
    )
    .option(
      '--max-delta-size <size>',
      `of a delta, its base or its result (default: ${sizeText(maxDeltaSize)})`,
      size(1),
    )
    .option(
      '--max-expanded-size <size>',
      "of all that one pack's deltas make (default: 10000 times the pack, at least 16G)",
      size(1),
    )
    .optionsGroup('Options:');
}
