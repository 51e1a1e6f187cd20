/** Hashes at full speed, and records the attacked blocks and the checkpoints from which any block can be reached again. */
import { BLOCK_BYTES, type Counters, type Hasher } from '../../native/hasher.ts';

/** The chaining value that a block starts from. */
export interface Checkpoint {
  readonly block: number;
  readonly chaining: string;
}

export interface Trace extends Counters {
  readonly digest: string;
  readonly attacks: number;
  /** The first `MAX_LISTED_ATTACKS` of them. */
  readonly attackedBlocks: readonly number[];
  /** In order, from block 0. */
  readonly checkpoints: readonly Checkpoint[];
}

const MAX_LISTED_ATTACKS = 1000;
const MAX_CHECKPOINTS = 1024;

/** Builds a Trace. It takes a message with its padding, so that an attack in a last block is located like any other. */
export class Tracer {
  readonly #hasher: Hasher;
  readonly #blocksPerCheckpoint: number;
  readonly #checkpoints: Checkpoint[] = [];
  readonly #attackedBlocks: number[] = [];
  #attacks = 0;

  constructor(fresh: Hasher, blocks: number) {
    this.#hasher = fresh;
    this.#blocksPerCheckpoint = Math.ceil(blocks / MAX_CHECKPOINTS);
  }

  update(piece: Uint8Array): void {
    const before = this.#hasher.copy();
    const block = before.counters.blocks;
    if (block >= (this.#checkpoints.at(-1)?.block ?? -Infinity) + this.#blocksPerCheckpoint) {
      this.#checkpoints.push({ block, chaining: before.chaining });
    }
    const attacks = this.#hasher.update(piece);
    if (attacks > this.#attacks) this.#locate(before, piece, attacks);
    this.#attacks = attacks;
  }

  result(): Trace {
    return {
      digest: this.#hasher.chaining,
      attacks: this.#attacks,
      attackedBlocks: this.#attackedBlocks,
      checkpoints: this.#checkpoints,
      ...this.#hasher.counters,
    };
  }

  /** The core only counts attacks, so the rare piece that has one is replayed a block at a time. */
  #locate(replay: Hasher, piece: Uint8Array, attacks: number): void {
    const found = this.#attackedBlocks;
    const wanted = Math.min(attacks, MAX_LISTED_ATTACKS);
    for (let at = 0; at < piece.length && found.length < wanted; at += BLOCK_BYTES) {
      if (replay.update(piece.subarray(at, at + BLOCK_BYTES)) > found.length) {
        found.push(replay.counters.blocks - 1);
      }
    }
  }
}
