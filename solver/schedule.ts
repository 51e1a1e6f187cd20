/** SHA-1's message schedule: W[t] = rol(W[t-3] ^ W[t-8] ^ W[t-14] ^ W[t-16], 1). */
import { rotateLeft } from './bits.ts';

export const STEPS = 80;

/** Any 16 consecutive words fix all others. Gives the words `from` to 79, indexed from `from`. */
export function extendSchedule(window: ArrayLike<number>, start: number, from = 0): Uint32Array {
  const w = new Uint32Array(STEPS - from);
  w.set(window, start - from);
  for (let t = start - from + 16; t < w.length; t++) {
    w[t] = rotateLeft(w[t - 3]! ^ w[t - 8]! ^ w[t - 14]! ^ w[t - 16]!, 1);
  }
  for (let t = start - from - 1; t >= 0; t--) {
    w[t] = rotateLeft(w[t + 16]!, 31) ^ w[t + 13]! ^ w[t + 8]! ^ w[t + 2]!;
  }
  return w;
}

/** The schedule of a 64-byte block. */
export function scheduleOf(block: Uint8Array): Uint32Array {
  const view = new DataView(block.buffer, block.byteOffset, 64);
  const words = Uint32Array.from({ length: 16 }, (_, t) => view.getUint32(4 * t));
  return extendSchedule(words, 0);
}

/**
 * The schedule is linear, so each of its bits is the XOR of some of the block's 512 bits. Gives
 * those bits, as a mask over the block's 16 words.
 */
export function messageBitsOf(word: number, bit: number): Uint32Array {
  const mask = new Uint32Array(word + 16);
  mask[word] = 1 << bit;
  for (let t = word; t >= 16; t--) {
    for (const back of [3, 8, 14, 16]) mask[t - back]! ^= rotateLeft(mask[t]!, 31);
  }
  return mask.slice(0, 16);
}
