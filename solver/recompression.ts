/**
 * Recompression with all 80 steps kept, so that they can be drawn. Verdicts come from the core, which
 * keeps only the two ends.
 */
import { countBits, range, rotateLeft, sum } from './bits.ts';
import { hexDigits } from './emit/text.ts';
import { scheduleOf, STEPS } from './schedule.ts';
import { type DisturbanceVector, LOCAL_COLLISION } from './vectors.ts';

/** The registers A to E. */
type State = readonly [number, number, number, number, number];

export const bytesOf = (hex: string): Uint8Array =>
  Uint8Array.from(hex.match(/../g) ?? [], (byte) => parseInt(byte, 16));

export const hexOf = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

const hexOfWords = (words: ArrayLike<number>): string => Array.from(words, hexDigits).join('');

export const bitsIn = (words: readonly number[] = []): number => sum(words, countBits);

/** A step's function of B, C and D, plus its constant. */
function mix(step: number, b: number, c: number, d: number): number {
  if (step < 20) return ((b & c) | (~b & d)) + 0x5a827999;
  if (step < 40) return (b ^ c ^ d) + 0x6ed9eba1;
  if (step < 60) return ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
  return (b ^ c ^ d) + 0xca62c1d6;
}

function forwards([a, b, c, d, e]: State, step: number, word: number): State {
  return [(rotateLeft(a, 5) + mix(step, b, c, d) + e + word) >>> 0, a, rotateLeft(b, 30), c, d];
}

function backwards([next, a, rotated, c, d]: State, step: number, word: number): State {
  const b = rotateLeft(rotated, 2);
  return [a, b, c, d, (next - rotateLeft(a, 5) - mix(step, b, c, d) - word) >>> 0];
}

/** All 81 states of a compression, given the one before step `from`. */
function statesThrough(state: State, from: number, words: Uint32Array): State[] {
  const states: State[] = [];
  states[from] = state;
  for (let t = from; t < STEPS; t++) states[t + 1] = forwards(states[t]!, t, words[t]!);
  for (let t = from - 1; t >= 0; t--) states[t] = backwards(states[t + 1]!, t, words[t]!);
  return states;
}

const xor = (a: readonly number[], b: readonly number[]): number[] =>
  a.map((word, i) => (word ^ b[i]!) >>> 0);

const outputOf = (states: State[]): number[] =>
  states[0]!.map((word, i) => word + states[STEPS]![i]!);

export type Recompression = ReturnType<typeof recompress>;

/** Takes a block and the chaining value that it starts from. Blocks and chaining values are in hex, also in the result. */
export function recompress(block: { data: string; chainingIn: string }, dv: DisturbanceVector) {
  const word = (i: number): number => parseInt(block.chainingIn.slice(8 * i, 8 * i + 8), 16);
  const words = scheduleOf(bytesOf(block.data));
  const own = statesThrough([word(0), word(1), word(2), word(3), word(4)], 0, words);
  // The partner is run both ways from this step, which is the published one. Any step of the same stretch of equal states gives the same partner.
  const middle = dv.k < 50 ? 58 : 65;
  const partnerWords = words.map((each, t) => each ^ dv.difference[t]!);
  const partner = statesThrough(own[middle]!, middle, partnerWords);
  const differences = own.map((state, t) => xor(state, partner[t]!));
  const apart = range(STEPS + 1).filter((t) => bitsIn(differences[t]) > 0);
  return {
    dv,
    middle,
    /** The XOR of the two states before each step, and after the last: 81 in all. */
    differences,
    /** The first and last step of the stretch around `middle` before which the states are equal. */
    equal: [apart.findLast((t) => t < middle)! + 1, apart.find((t) => t > middle)! - 1] as const,
    /** How many bits the two chaining values differ in. */
    inputBits: bitsIn(differences[0]),
    outputBits: bitsIn(xor(outputOf(own), outputOf(partner))),
    chainingOut: hexOfWords(outputOf(own)),
    partner: {
      block: hexOfWords(partnerWords.subarray(0, 16)),
      chainingIn: hexOfWords(partner[0]!),
      chainingOut: hexOfWords(outputOf(partner)),
    },
  };
}

/** One bit of the message difference that a local collision asks for. */
export type Move = ReturnType<typeof lastLocalCollision>[number];

/** The last local collision before the two states become equal. No later one overlaps its end, so it can be seen to cancel. */
export function lastLocalCollision({ dv, middle }: Recompression) {
  const start = dv.disturbance.findLastIndex((word, t) => t < middle && word !== 0);
  const disturbed = 31 - Math.clz32(dv.disturbance[start]!);
  return LOCAL_COLLISION.map((rotation, later) => {
    const step = start + later;
    const bit = (disturbed + rotation) % 32;
    // The bit is not flipped if a neighbouring local collision asks for it too, since the two flips cancel.
    return { step, bit, flipped: ((dv.difference[step]! >>> bit) & 1) === 1 };
  });
}
