/**
 * The library in a browser. The bundler puts each X.browser.ts in the place of X.ts, so the code is
 * that of Node's library; these are its types with `Uint8Array` for `Buffer`, and no stream.
 */
import { CollisionError as NodeCollisionError } from './library/collision-error.ts';
import { core } from './library/core.ts';
import { createHash as nodeCreateHash } from './library/create-hash.ts';
import { hashMany as nodeHashMany } from './library/hash-many.ts';
import { hash as nodeHash } from './library/hash.ts';

/** A string is read as UTF-8 unless an encoding is given. */
export type HashInput = string | ArrayBufferView | ArrayBufferLike;
export type Encoding =
  'hex' | 'base64' | 'base64url' | 'latin1' | 'binary' | 'ascii' | 'utf8' | 'utf-8' | 'utf16le';

export interface HashOptions {
  readonly kernel?: string | undefined;
  readonly safeHash?: boolean | undefined;
  readonly reducedRound?: boolean | undefined;
}

export interface Hash {
  update(data: HashInput, encoding?: Encoding): this;
  copy(): Hash;
  digest(encoding?: 'buffer'): Uint8Array;
  digest(encoding: Encoding): string;
}

export interface CollisionError extends Error {
  readonly code: 'ERR_SHA1_COLLISION';
  readonly digest: Uint8Array;
  readonly digests: Uint8Array[];
  readonly indexes: number[];
}

export const CollisionError: new (...never: never[]) => CollisionError = NodeCollisionError;

export const hash: {
  (data: HashInput, options?: HashOptions): Uint8Array;
  (algorithm: 'sha1', data: HashInput, encoding?: Encoding): string;
  (algorithm: 'sha1', data: HashInput, encoding: 'buffer'): Uint8Array;
} = nodeHash;

export const hashMany: (messages: Iterable<HashInput>, options?: HashOptions) => Uint8Array[] =
  nodeHashMany;

export const createHash: {
  (options?: HashOptions): Hash;
  (algorithm: 'sha1', options?: HashOptions): Hash;
} = nodeCreateHash;

export { core };
export default { CollisionError, core, createHash, hash, hashMany };
