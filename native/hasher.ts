import { type Context, type Data, DIGEST_BYTES, type HasherBinding } from './binding.ts';
import { allocate, viewOf } from './bytes.ts';
import { core } from './core.ts';
import * as structs from './structs.ts';

export type { Counters } from './structs.ts';

export const BLOCK_BYTES = 64;

export interface Modes {
  /** Compress an attacked block twice more, so that colliding messages get different digests. */
  readonly safeHash?: boolean | undefined;
  /** Also detect attacks on SHA-1 with fewer than 80 steps. */
  readonly reducedRound?: boolean | undefined;
}

export interface Outcome {
  readonly digest: Buffer;
  readonly collision: boolean;
}

/** All that is known of a finished message. */
export interface Summary extends structs.Counters {
  /** In hex. The safe hash, in that mode. */
  readonly sha1: string;
  readonly collision: boolean;
  readonly bytes: number;
}

const binding = (): HasherBinding => core().binding.hasher;

/** As in hash/sha1scope.h. */
const SAFE_HASH = 1;
const REDUCED_ROUND = 2;

export const modeBits = ({ safeHash, reducedRound }: Modes): number =>
  (safeHash ? SAFE_HASH : 0) | (reducedRound ? REDUCED_ROUND : 0);

/** The most messages in one call: enough to fill every lane, few enough to stay in the cache. */
export const MAX_MESSAGES = 256;

/** SHA-1 with collision detection, on the calling thread. Chaining values are 40 hex digits. */
export class Hasher {
  readonly #context: Context;

  private constructor(context: Context) {
    this.#context = context;
  }

  /** A hasher that starts from a given chaining value does not know the message's length, so it cannot `finish`. */
  static start(kernel: string, modes: Modes = {}, chaining?: string): Hasher {
    const context = binding().start(kernel, modeBits(modes));
    if (chaining) structs.writeChaining(context, chaining);
    return new Hasher(context);
  }

  /** An `update` of each hasher, side by side. They all change to this kernel, and keep it. */
  static updateEach(kernel: string, pieces: readonly { hasher: Hasher; data: Uint8Array }[]): void {
    binding().updateEach(kernel, ...pieces.flatMap(({ hasher, data }) => [hasher.#context, data]));
  }

  /** The state after the last whole block. */
  get chaining(): string {
    return structs.readChaining(this.#context);
  }

  get counters(): structs.Counters {
    return structs.readCounters(this.#context);
  }

  copy(): Hasher {
    return new Hasher(this.#context.slice());
  }

  /** Returns the number of attacked blocks so far. */
  update(data: Data): number {
    return binding().update(this.#context, data);
  }

  /** Ends the message and wipes what was buffered. Only the counters mean anything afterwards. */
  finish(): Outcome {
    const digest = allocate(DIGEST_BYTES);
    return { digest, collision: binding().finish(this.#context, digest) };
  }

  /** The outcome if the message ended with `data`. The hasher stays as it is. */
  outcomeWith(data: Data): Outcome {
    const digest = allocate(DIGEST_BYTES);
    return { digest, collision: binding().finishCopy(this.#context, data, digest) };
  }

  /** That outcome's digest in hex, by a shortcut. Undefined for a collision, or if the core has no such shortcut. */
  hexWith(data: Data): string | undefined {
    return binding().finishCopyAsHex?.(this.#context, data);
  }

  /** `outcomeWith` each of up to MAX_MESSAGES messages, side by side. */
  outcomesWith(messages: readonly Uint8Array[]): { digests: Buffer[]; attacked: number[] } {
    const all = allocate(DIGEST_BYTES * messages.length);
    const attacked = binding().finishCopies(this.#context, all, ...messages);
    const { buffer, byteOffset } = all;
    const digests = messages.map((_, i) =>
      viewOf(buffer, byteOffset + DIGEST_BYTES * i, DIGEST_BYTES),
    );
    return { digests, attacked };
  }

  /** What detection would make of this block if it came next. The hasher stays as it is. */
  inspect(block: Uint8Array) {
    return structs.inspect(binding(), this.#context, block);
  }
}
