import { BLOCK_BYTES } from '../../native/hasher.ts';
import type { Content } from './content.ts';
import { sameBytes } from './host.ts';
import { blockPieces, type Framing } from './message.ts';

/** The blocks that two files both have, and that are not the same in both. */
export interface Differing {
  readonly blocks: readonly number[];
  /** Whether there are more than those. Unrelated files differ everywhere, so the list is short. */
  readonly more: boolean;
}

const MAX_LISTED = 12;

export async function differingBlocks(
  first: Content,
  second: Content,
  framing: Framing,
  signal: AbortSignal,
): Promise<Differing> {
  const blocks: number[] = [];
  const others = blockPieces(second, framing);
  let position = 0;
  try {
    for await (const piece of blockPieces(first, framing)) {
      signal.throwIfAborted();
      const next = await others.next();
      if (next.done) break;
      const other = next.value;
      const length = sameBytes(piece, other) ? 0 : Math.min(piece.length, other.length);
      for (let at = 0; at < length; at += BLOCK_BYTES) {
        const end = at + BLOCK_BYTES;
        if (sameBytes(piece.subarray(at, end), other.subarray(at, end))) continue;
        if (blocks.length === MAX_LISTED) return { blocks, more: true };
        blocks.push((position + at) / BLOCK_BYTES);
      }
      position += piece.length;
    }
    return { blocks, more: false };
  } finally {
    await others.return(undefined);
  }
}
