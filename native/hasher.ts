import { addon } from './addon.ts';

export const BLOCK_BYTES = 64;
const DIGEST_BYTES = 20;

export interface Modes {
  /** Compress an attacked block twice more, so that colliding messages get different digests. */
  readonly safeHash?: boolean | undefined;
  /** Also detect attacks on SHA-1 with fewer than 80 steps. */
  readonly reducedRound?: boolean | undefined;
}

export interface Counters {
  /** Padding blocks included. */
  readonly blocks: number;
  /** Blocks in which a DV survived the prefix. */
  readonly tailEntries: number;
  /** Pairs of a block and a DV that survived the whole check. */
  readonly recompressions: number;
}

export interface Outcome {
  readonly digest: Buffer;
  readonly collision: boolean;
}

interface BlockReport {
  readonly chainingOut: string;
  readonly prefixMask: number;
  readonly partners: readonly {
    readonly dv: number;
    readonly block: Buffer;
    readonly chainingIn: string;
    readonly chainingOut: string;
    readonly attack: boolean;
  }[];
}

/** The bytes of a `sha1scope_ctx`. They hold a pointer, so they never leave this module. */
type Context = Uint8Array;

interface Binding {
  start(kernel: string, modes: number, chaining?: Uint8Array): Context;
  update(context: Context, data: Uint8Array): number;
  finish(context: Context, digest: Uint8Array): boolean;
  finishCopy(context: Context, data: Uint8Array, digest: Uint8Array): boolean;
  chaining(context: Context): string;
  counters(context: Context): Counters;
  inspect(context: Context, block: Uint8Array): BlockReport;
}

const core = (addon as { hasher: Binding }).hasher;

/** As in hash/sha1scope.h. */
const SAFE_HASH = 1;
const REDUCED_ROUND = 2;

/** SHA-1 with collision detection, on the calling thread. Chaining values are 40 hex digits. */
export class Hasher {
  readonly #context: Context;

  private constructor(context: Context) {
    this.#context = context;
  }

  /** One that starts from a given chaining value has lost the length, so it cannot `finish`. */
  static start(kernel: string, { safeHash, reducedRound }: Modes = {}, chaining?: string): Hasher {
    const modes = (safeHash ? SAFE_HASH : 0) | (reducedRound ? REDUCED_ROUND : 0);
    const from = chaining === undefined ? undefined : Buffer.from(chaining, 'hex');
    return new Hasher(core.start(kernel, modes, from));
  }

  /** The state after the last whole block. */
  get chaining(): string {
    return core.chaining(this.#context);
  }

  get counters(): Counters {
    return core.counters(this.#context);
  }

  copy(): Hasher {
    return new Hasher(this.#context.slice());
  }

  /** Returns the number of attacked blocks so far. */
  update(data: Uint8Array): number {
    return core.update(this.#context, data);
  }

  /** Ends the message and wipes what was buffered. Only the counters mean anything afterwards. */
  finish(): Outcome {
    const digest = Buffer.allocUnsafe(DIGEST_BYTES);
    return { digest, collision: core.finish(this.#context, digest) };
  }

  /** The outcome if the message ended with `data`. The hasher stays as it is. */
  outcomeWith(data: Uint8Array): Outcome {
    const digest = Buffer.allocUnsafe(DIGEST_BYTES);
    return { digest, collision: core.finishCopy(this.#context, data, digest) };
  }

  /** What detection would make of this block if it came next. The hasher stays as it is. */
  inspect(block: Uint8Array): BlockReport {
    return core.inspect(this.#context, block);
  }
}
