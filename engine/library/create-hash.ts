import type { TransformCallback, TransformOptions } from 'node:stream';
import { copyOf, isEncoding } from '../../native/bytes.ts';
import type { Hasher, Outcome } from '../../native/hasher.ts';
import { isSha1 } from './algorithm.ts';
import { checkOutputLength, coded, type HashInput, isOptions, toBytes } from './arguments.ts';
import { CollisionError } from './collision-error.ts';
import { digestOf, type HashOptions, unusedHasher } from './hashers.ts';
import { nodeCrypto, Transform } from './runtime.ts';

/** What node:crypto's `createHash` and `copy` take. */
export interface StreamOptions extends TransformOptions {
  outputLength?: number | undefined;
}

function finalized(): Error {
  return coded(new Error('Digest already called'), 'ERR_CRYPTO_HASH_FINALIZED');
}

/** A hash in progress. As a stream, it takes the data and gives the digest or a `CollisionError`. */
export class Hash extends Transform {
  readonly #hasher: Hasher;
  readonly #toBytes: typeof toBytes;
  /** Set by `digest` or by the end of the stream, whichever comes first. The other may still follow. */
  #outcome: Outcome | undefined;
  #digested = false;

  /** Use `createHash`. */
  constructor(hasher: Hasher, options?: StreamOptions, bytesOf = toBytes) {
    checkOutputLength(options?.outputLength);
    super(options);
    this.#hasher = hasher;
    this.#toBytes = bytesOf;
  }

  update(data: HashInput, encoding?: BufferEncoding): this {
    this.#unfinished().update(this.#toBytes(data, encoding));
    return this;
  }

  /** An independent hash of the same data so far. */
  copy(options?: StreamOptions): Hash {
    return new Hash(this.#unfinished().copy(), options, this.#toBytes);
  }

  /** @throws {CollisionError} if the data is part of a collision attack. */
  digest(encoding?: 'buffer'): Buffer;
  digest(encoding: BufferEncoding): string;
  digest(encoding?: string): Buffer | string {
    if (this.#digested) throw finalized();
    const name = `${encoding}`;
    this.#digested = true;
    return digestOf(this.#finish(), isEncoding(name) ? name : undefined);
  }

  override _transform(chunk: unknown, encoding: string, done: TransformCallback): void {
    try {
      this.#unfinished().update(toBytes(chunk, encoding));
    } catch (error) {
      return done(error as Error);
    }
    done();
  }

  override _flush(done: TransformCallback): void {
    const { digest, collision } = this.#finish();
    if (collision) done(new CollisionError(digest));
    else done(null, digest);
  }

  #unfinished(): Hasher {
    if (this.#outcome) throw finalized();
    return this.#hasher;
  }

  /** Each caller gets a digest of its own. */
  #finish(): Outcome {
    const { digest, collision } = (this.#outcome ??= this.#hasher.finish());
    return { digest: copyOf(digest), collision };
  }
}

/** Starts a SHA-1. */
export function createHash(options?: HashOptions): Hash;
/** As in node:crypto, which is handed any algorithm but SHA-1. */
export function createHash(algorithm: string, options?: HashOptions & StreamOptions): Hash;
export function createHash(first?: HashOptions | string, options?: StreamOptions): Hash {
  if (typeof first !== 'string') return new Hash(unusedHasher(first).copy());
  if (!isSha1(first)) return nodeCrypto(first).createHash(first, options) as unknown as Hash;
  return new Hash(unusedHasher(isOptions(options) ? options : {}).copy(), options);
}
