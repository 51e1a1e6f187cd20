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

/** An option that takes a size as git's configuration does: 512k, 256M, 8G. Also 8GiB. */
function sizeOption(flag: string, about: string, byDefault: number | string, least = 1): Option {
  const shown = typeof byDefault === 'number' ? sizeText(byDefault) : byDefault;
  return new Option(`${flag} <size>`, `${about} (default: ${shown})`).argParser((text) => {
    const [, number, unit = ''] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/i.exec(text) ?? [];
    const bytes = Math.round(Number(number) * 1024 ** UNITS.indexOf(unit.toUpperCase()));
    if (Number.isSafeInteger(bytes) && bytes >= least) return bytes;
    throw new InvalidArgumentError(`Give a size such as 512M or 8G, of ${sizeText(least)} or more`);
  });
}

export function addReaderOptions(command: Command): Command {
  const { memory, maxObjects, maxObjectSize, maxDeltaSize } = DEFAULT_LIMITS;
  const threads = wholeNumber(0, MOST_THREADS);
  const objects = wholeNumber(1, MOST_OBJECTS);
  const inflater = new Option('--inflater <name>', 'default: libdeflate, if built in');
  const forInflated = 'for inflated data; more goes to a temporary file';
  const inOnePack = `in one pack, up to ${MOST_OBJECTS} (default: ${maxObjects})`;
  const expansion = '10000 times the pack, at least 16G';
  return command
    .option('--threads <n>', 'how many to use; 0 is the default, one a core', threads)
    .option('--kernel <id>', "the kernel to hash with (default: this machine's)")
    .addOption(inflater.choices(['libdeflate', 'zlib']))
    .option('--json', 'print the report as JSON')
    .addOption(sizeOption('--memory', forInflated, memory, LEAST_MEMORY))
    .optionsGroup('Limits (past one, the verdict is "incomplete"):')
    .option('--max-objects <n>', inOnePack, objects)
    .addOption(sizeOption('--max-object-size', 'of any object', maxObjectSize))
    .addOption(sizeOption('--max-delta-size', 'of a delta, its base or its result', maxDeltaSize))
    .addOption(sizeOption('--max-expanded-size', "of all that one pack's deltas make", expansion))
    .optionsGroup('Options:');
}
