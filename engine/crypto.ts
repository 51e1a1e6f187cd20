/** `sha1scope/crypto`: node:crypto's `createHash` and `hash`, with no meaning or option of our own. */
import type * as NodeCrypto from 'node:crypto';
import { isSha1 } from './library/algorithm.ts';
import { toDataAsNode, wrongType } from './library/arguments.ts';
import { CollisionError } from './library/collision-error.ts';
import { Hash } from './library/create-hash.ts';
import { hashAsNode } from './library/hash.ts';
import { unusedHasher } from './library/hashers.ts';
import { Message } from './library/message.ts';
import { checkOutputAsNode, nodeCrypto } from './library/runtime.ts';

function isOurs(algorithm: unknown): boolean {
  if (typeof algorithm !== 'string') throw wrongType('algorithm', 'a string', algorithm);
  return isSha1(algorithm);
}

/** Its `digest` throws a `CollisionError` if a SHA-1's data is part of a collision attack. */
export const createHash: typeof NodeCrypto.createHash = (algorithm, options) =>
  isOurs(algorithm)
    ? (new Hash(new Message(unusedHasher()), options, toDataAsNode) as NodeCrypto.Hash)
    : nodeCrypto(algorithm).createHash(algorithm, options);

/** @throws {CollisionError} if a SHA-1's data is part of a collision attack. */
export const hash = ((algorithm: string, data: unknown, output?: unknown) => {
  if (!isOurs(algorithm)) return hashAsNode(algorithm, data, output);
  const bytes = toDataAsNode(data);
  if (typeof output !== 'object' || output === null) return hashAsNode(algorithm, bytes, output);
  checkOutputAsNode(output);
  return hashAsNode(algorithm, bytes, { outputEncoding: Reflect.get(output, 'outputEncoding') });
}) as typeof NodeCrypto.hash;

export { CollisionError };
export default { CollisionError, createHash, hash };
