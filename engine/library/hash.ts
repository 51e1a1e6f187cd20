import { isSha1, looksLikeAlgorithm } from './algorithm.ts';
import {
  checkOutputLength,
  type HashInput,
  isOptions,
  outputEncoding,
  toData,
} from './arguments.ts';
import { digestOf, hasOnlyOptions, type HashOptions, unusedHasher } from './hashers.ts';
import { nodeCrypto } from './runtime.ts';

/** The third argument of node:crypto's `hash`: an encoding, or since Node 24 an object. */
type Output<Encoding> =
  Encoding | (HashOptions & { outputEncoding?: Encoding; outputLength?: number | undefined });

export function hashAsNode(
  algorithm: string,
  data: unknown,
  output: unknown = 'hex',
): Buffer | string {
  if (!isSha1(algorithm))
    return nodeCrypto(algorithm).hash(algorithm, data as string, output as 'hex');
  const bytes = toData(data);
  if (output === 'hex') return digestOf(unusedHasher(), bytes, output);
  const options = isOptions(output) ? output : undefined;
  const { outputEncoding: name, outputLength } = (options ?? {}) as Record<string, unknown>;
  const encoding = outputEncoding(options ? (name ?? 'hex') : output);
  checkOutputLength(outputLength);
  return digestOf(unusedHasher(options), bytes, encoding);
}

/**
 * Whether `hash(text, second)` is Node's form, with `second` as the data. If `text` looks like an algorithm, an
 * object with unknown keys counts as data. Otherwise the call would silently return the digest of the
 * algorithm's name.
 */
function isData(second: unknown, text: string): boolean {
  if (second === undefined) return false;
  return !isOptions(second) || (!hasOnlyOptions(second) && looksLikeAlgorithm(text));
}

/**
 * The SHA-1 of some bytes, or of a string as UTF-8.
 * @throws {CollisionError} if they are part of a collision attack.
 */
export function hash(data: HashInput, options?: HashOptions): Buffer;
/** As in node:crypto, in hex by default. Any other algorithm than SHA-1 is handed to that module. */
export function hash(algorithm: string, data: HashInput, output?: Output<BufferEncoding>): string;
export function hash(algorithm: string, data: HashInput, output: Output<'buffer'>): Buffer;
export function hash(
  algorithm: string,
  data: HashInput,
  output?: Output<BufferEncoding | 'buffer'>,
): Buffer | string;
export function hash(first: HashInput, second?: unknown, output?: unknown): Buffer | string {
  if (typeof first === 'string' && (output !== undefined || isData(second, first)))
    return hashAsNode(first, second, output);
  return digestOf(unusedHasher(second), toData(first));
}
