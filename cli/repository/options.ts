/** The flags that `verify` and `index-pack` share. */
import { type Command, InvalidArgumentError, Option } from 'commander';
import {
  DEFAULT_LIMITS,
  LEAST_MEMORY,
  MOST_OBJECTS,
  MOST_THREADS,
} from '../../engine/repository/options.ts';
import { wholeNumber } from '../arguments.ts';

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
    if (Number.isSafeInteger(bytes) && bytes >= least) return bytes;
    throw new InvalidArgumentError(`Give a size such as 512M or 8G, of ${sizeText(least)} or more`);
  };
}

export function addReaderOptions(command: Command): Command {
  const { memory, maxObjects, maxObjectSize, maxDeltaSize } = DEFAULT_LIMITS;
  const inflater = new Option('--inflater <name>', 'default: libdeflate, if built in');
  const addSize = (name: string, about: string, byDefault: string, least = 1): Command =>
    command.option(`--${name} <size>`, `${about} (default: ${byDefault})`, size(least));
  command
    .option(
      '--threads <n>',
      'how many to use; 0 is the default, one a core',
      wholeNumber(0, MOST_THREADS),
    )
    .option('--kernel <id>', "the kernel to hash with (default: this machine's)")
    .addOption(inflater.choices(['libdeflate', 'zlib']))
    .option('--json', 'print the report as JSON');
  addSize(
    'memory',
    'for inflated data; more goes to a temporary file',
    sizeText(memory),
    LEAST_MEMORY,
  );
  command
    .optionsGroup('Limits (past one, the verdict is "incomplete"):')
    .option(
      '--max-objects <n>',
      `in one pack (default: ${maxObjects})`,
      wholeNumber(1, MOST_OBJECTS),
    );
  addSize('max-object-size', 'of any object', sizeText(maxObjectSize));
  addSize('max-delta-size', 'of a delta, its base or its result', sizeText(maxDeltaSize));
  addSize(
    'max-expanded-size',
    "of all that one pack's deltas make",
    '10000 times the pack, at least 16G',
  );
  return command.optionsGroup('Options:');
}
