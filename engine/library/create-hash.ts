import type { TransformCallback, TransformOptions } from 'node:stream';
import { isEncoding } from '../../native/bytes.ts';
import { isSha1 } from './algorithm.ts';
import { checkOutputLength, coded, type HashInput, isOptions, toData } from './arguments.ts';
import { type HashOptions, unusedHasher } from './hashers.ts';
import { Message } from './message.ts';
import { LazyTransform, nodeCrypto } from './runtime.ts';

/** What node:crypto's `createHash` and `copy` take. */
interface StreamOptions extends TransformOptions {
  outputLength?: number | undefined;
}

function finalized(): Error {
  return coded(new Error('Digest already called'), 'ERR_CRYPTO_HASH_FINALIZED');
}

/** A hash in progress. As a stream, it takes the data and gives the digest or a `CollisionError`. */
export class Hash extends LazyTransform {
  readonly #message: Message;
  readonly #toData: typeof toData;
  /** Set by `digest` or by the end of the stream, whichever comes first. The other may still follow. */
  #ended = false;
  #digested = false;

  /** Use `createHash`. */
  constructor(message: Message, options?: StreamOptions, dataOf = toData) {
    checkOutputLength(options?.outputLength);
    super(options);
    this.#message = message;
    this.#toData = dataOf;
  }

  update(data: HashInput, encoding?: BufferEncoding): this {
    this.#unfinished().add(this.#toData(data, encoding));
    return this;
  }

  /** An independent hash of the same data so far. */
  copy(options?: StreamOptions): Hash {
    return new Hash(this.#unfinished().copy(), options, this.#toData);
  }

  /** @throws {CollisionError} if the data is part of a collision attack. */
  digest(encoding?: 'buffer'): Buffer;
  digest(encoding: BufferEncoding): string;
  digest(encoding?: string): Buffer | string {
    if (this.#digested) throw finalized();
    const name = `${encoding}`;
    this.#digested = this.#ended = true;
    return this.#message.digest(name === 'hex' || isEncoding(name) ? name : undefined);
  }

  override _transform(chunk: unknown, encoding: string, done: TransformCallback): void {
    try {
      this.#unfinished().add(toData(chunk, encoding));
    } catch (error) {
      return done(error as Error);
    }
    done();
  }

  override _flush(done: TransformCallback): void {
    this.#ended = true;
    let digest;
    try {
      digest = this.#message.digest();
    } catch (error) {
      return done(error as Error);
    }
    done(null, digest);
  }

  #unfinished(): Message {
    if (this.#ended) throw finalized();
    return this.#message;
  }
}

/** Starts a SHA-1. */
export function createHash(options?: HashOptions): Hash;
/** As in node:crypto. Any other algorithm than SHA-1 is handed to that module. */
export function createHash(algorithm: string, options?: HashOptions & StreamOptions): Hash;
export function createHash(first?: HashOptions | string, options?: StreamOptions): Hash {
  if (typeof first !== 'string') return new Hash(new Message(unusedHasher(first)));
  if (!isSha1(first)) return nodeCrypto(first).createHash(first, options) as unknown as Hash;
  return new Hash(new Message(unusedHasher(isOptions(options) ? options : undefined)), options);
}
