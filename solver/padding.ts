/**
 * Tail entry on the last blocks of a message. They are mostly padding, so their schedule bits are
 * not independent, and a short message can enter the tail always or never. This runs a prefix on a
 * fixed sample of such blocks, 32 at a time in the bits of a word.
 */
import { countBits, range } from './bits.ts';
import type { Test } from './conditions.ts';
import { testsByDv } from './coverage.ts';
import { KEPT_WORDS, testsOf } from './groups.ts';
import type { Isa } from './kernel-id.ts';
import { seededRandom } from './random.ts';
import { shippedGroups, shippedPlan } from './shipped.ts';

/** A block as its fixed bytes, after some random ones. */
interface BlockShape {
  readonly randomBytes: number;
  readonly bytes: Uint8Array;
}

/** For each schedule bit, its value in each sampled block. */
type Sample = Int32Array[];

function paddedShapes(messageBytes: number): BlockShape[] {
  const randomBytes = messageBytes % 64;
  const bytes = new Uint8Array(randomBytes < 56 ? 64 : 128);
  bytes[randomBytes] = 0x80;
  new DataView(bytes.buffer).setBigUint64(bytes.length - 8, BigInt(messageBytes) * 8n);
  const first = { randomBytes, bytes: bytes.subarray(0, 64) };
  return bytes.length === 64 ? [first] : [first, { randomBytes: 0, bytes: bytes.subarray(64) }];
}

function sampleOf({ randomBytes, bytes }: BlockShape, blocks: number): Sample {
  const words = randomBytes === 0 ? 1 : blocks / 32;
  const random = seededRandom(randomBytes);
  const sample: Sample = range(512).map((at) => {
    const byte = (at >> 5) * 4 + 3 - ((at & 31) >> 3);
    const plane = new Int32Array(words).fill(-((bytes[byte]! >> (at & 7)) & 1));
    return byte < randomBytes ? plane.map(random) : plane;
  });
  for (let at = 512; at < KEPT_WORDS.last * 32; at++) {
    const rotated = (at & ~31) + ((at - 1) & 31);
    const [a, b, c, d] = [3, 8, 14, 16].map((back) => sample[rotated - 32 * back]!);
    const plane = new Int32Array(words);
    for (let i = 0; i < words; i++) plane[i] = a![i]! ^ b![i]! ^ c![i]! ^ d![i]!;
    sample.push(plane);
  }
  return sample;
}

function shareEntering(byDv: readonly Test[][], sample: Sample): number {
  const entering = new Int32Array(sample[0]!.length);
  const alive = entering.slice();
  for (const tests of byDv) {
    alive.fill(-1);
    for (const { a, b, xor } of tests) {
      const [left, right] = [sample[a[0] * 32 + a[1]]!, sample[b[0] * 32 + b[1]]!];
      for (let i = 0; i < alive.length; i++) alive[i]! &= left[i]! ^ right[i]! ^ (xor - 1);
    }
    for (let i = 0; i < alive.length; i++) entering[i]! |= alive[i]!;
  }
  return entering.reduce((sum, word) => sum + countBits(word), 0) / (32 * entering.length);
}

/** A sweep asks about one size for every plan. */
let remembered: { messageBytes: number; samples: Sample[] } | undefined;

/** The share of all blocks that enter the tail, over random messages of one size. */
export function tailEntryForMessages(isa: Isa, budget: number, messageBytes: number): number {
  if (remembered?.messageBytes !== messageBytes) {
    const samples = paddedShapes(messageBytes).map((shape) => sampleOf(shape, 2 ** 17));
    remembered = { messageBytes, samples };
  }
  const byDv = testsByDv(testsOf(shippedGroups(isa, budget)));
  const whole = Math.floor(messageBytes / 64);
  const padded = remembered.samples.reduce((sum, sample) => sum + shareEntering(byDv, sample), 0);
  return (
    (whole * shippedPlan(isa, budget).tailEntry + padded) / (whole + remembered.samples.length)
  );
}

/** Small objects are the common case in git: about half of them are under this size. */
const SMALL_BYTES = 512;

/** The share of padded blocks that enter the tail, over one message of each small size. */
export function paddedTailEntry(isa: Isa, budget: number): number {
  const byDv = testsByDv(testsOf(shippedGroups(isa, budget)));
  const shapes = range(SMALL_BYTES).flatMap(paddedShapes);
  const sum = shapes.reduce((all, shape) => all + shareEntering(byDv, sampleOf(shape, 256)), 0);
  return sum / shapes.length;
}
