/** What detection makes of each block in a range, from the kernel's filter and the core's recompression. */
import { copyOf, encode } from '../../native/bytes.ts';
import { BLOCK_BYTES, Hasher, type Modes } from '../../native/hasher.ts';
import { dvNames } from '../../solver/index.ts';
import type { Content } from './content.ts';
import { blockPieces, type Framing } from './message.ts';
import type { Checkpoint } from './trace.ts';

export type BlockFacts = ReturnType<typeof factsOf>;
/** A DV that survived the whole check, and the partner block that it stands for. */
export type Candidate = BlockFacts['candidates'][number];

interface InspectOptions extends Modes {
  readonly kernel: string;
  readonly from: number;
  readonly count: number;
  readonly framing: Framing;
  /** A checkpoint at or before `from`, which saves hashing everything before it. */
  readonly checkpoint?: Checkpoint | undefined;
  /** Called after each piece, with the number of blocks passed so far. */
  readonly onProgress?: (blocks: number) => void;
}

/** Describes the next block of a hasher, with all bytes and chaining values in hex. */
function factsOf(hasher: Hasher, block: Uint8Array, index: number) {
  const { chainingOut, prefixMask, partners } = hasher.inspect(block);
  return {
    index,
    chainingIn: hasher.chaining,
    chainingOut,
    prefixSurvivors: dvNames(prefixMask),
    candidates: partners.map((partner) => ({
      dv: dvNames(1 << partner.dv).join(),
      partnerIn: partner.chainingIn,
      partnerOut: partner.chainingOut,
      attack: partner.attack,
      partnerBlock: encode(partner.block, 'hex'),
    })),
    data: encode(copyOf(block), 'hex'),
  };
}

export async function* inspectBlocks(
  content: Content,
  options: InspectOptions,
): AsyncGenerator<BlockFacts> {
  const { kernel, from, count, framing, checkpoint, onProgress } = options;
  const hasher = Hasher.start(kernel, options, checkpoint?.chaining);
  let index = checkpoint?.block ?? 0;
  for await (const piece of blockPieces(content, framing, index, from + count)) {
    const skipped = piece.subarray(0, Math.max(0, from - index) * BLOCK_BYTES);
    hasher.update(skipped);
    index += skipped.length / BLOCK_BYTES;
    for (let at = skipped.length; at < piece.length; at += BLOCK_BYTES) {
      const block = piece.subarray(at, at + BLOCK_BYTES);
      yield factsOf(hasher, block, index++);
      hasher.update(block);
    }
    onProgress?.(index);
  }
}
