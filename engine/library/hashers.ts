import type { Data } from '../../native/binding.ts';
import { encode } from '../../native/bytes.ts';
import { Hasher, type Modes } from '../../native/hasher.ts';
import { resolveKernel, type Use } from '../kernels.ts';
import { checkOptional, isOptions, wrongType } from './arguments.ts';
import { CollisionError } from './collision-error.ts';

export interface HashOptions extends Modes {
  /** An id such as "shani+sse2@32", with or without its budget. This machine's default if left out. */
  readonly kernel?: string | undefined;
}

const OPTION_NAMES = new Set<PropertyKey>(['kernel', 'safeHash', 'reducedRound']);

/** Whether it is a plain object, of any realm, with nothing in it but our options. */
export function hasOnlyOptions(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  const plain = prototype === null || Object.getPrototypeOf(prototype) === null;
  return plain && Reflect.ownKeys(value).every((name) => OPTION_NAMES.has(name));
}

/** Hashers that have seen no data, by kernel, then by use and modes, so that a call looks up nothing else. */
const unused = new Map<string | undefined, Hasher[]>();

let usual: Hasher | undefined;

export function unusedHasher(options?: unknown, use: Use = 'one'): Hasher {
  if (options === undefined && use === 'one') return (usual ??= unusedHasher({}));
  if (!isOptions(options)) throw wrongType('options', 'an object', options);
  const { kernel, safeHash, reducedRound } = options as HashOptions;
  checkOptional('options.kernel', kernel, 'string');
  checkOptional('options.safeHash', safeHash, 'boolean');
  checkOptional('options.reducedRound', reducedRound, 'boolean');

  const byModes = unused.get(kernel) ?? [];
  const slot = (safeHash ? 1 : 0) + (reducedRound ? 2 : 0) + (use === 'many' ? 4 : 0);
  if (!byModes[slot]) {
    byModes[slot] = Hasher.start(resolveKernel(kernel, use).id, { safeHash, reducedRound });
    unused.set(kernel, byModes);
  }
  return byModes[slot];
}

/** The digest of the hasher's message, were it to end with `rest`. Without an encoding, a Buffer. */
export function digestOf(hasher: Hasher, rest: Data, encoding?: BufferEncoding): Buffer | string {
  const hex = encoding === 'hex' && hasher.hexWith(rest);
  if (hex) return hex;
  const { digest, collision } = hasher.outcomeWith(rest);
  if (collision) throw new CollisionError(digest);
  return encoding ? encode(digest, encoding) : digest;
}
