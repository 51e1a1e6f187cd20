/**
 * Tail entry on the last blocks of a message. They are mostly padding, so their schedule bits are
 * not independent, and a short message can enter the tail always or never. This runs a prefix on a
 * fixed sample of such blocks, 32 at a time in the bits of a word.
 */
import { countBits, range, sum } from './bits.ts';
import type { Test } from './conditions.ts';
import { testsByDv } from './coverage.ts';
import type { Survival } from './plan.ts';
import { STEPS } from './schedule.ts';
import { seededRandom } from './random.ts';

/** A block whose first `randomBytes` are random, and whose others are as in `bytes`. */
interface BlockShape {
  readonly randomBytes: number;
  readonly bytes: Uint8Array;
}

/** For each schedule bit, at index 32 * word + bit, its value in each sampled block. */
export type Sample = readonly Int32Array[];

/** The one or two blocks that end a message. */
export function paddedShapes(messageBytes: number): BlockShape[] {
  const randomBytes = messageBytes % 64;
  const bytes = new Uint8Array(randomBytes < 56 ? 64 : 128);
  bytes[randomBytes] = 0x80;
  new DataView(bytes.buffer).setBigUint64(bytes.length - 8, BigInt(messageBytes) * 8n);
  const first = { randomBytes, bytes: bytes.subarray(0, 64) };
  return bytes.length === 64 ? [first] : [first, { randomBytes: 0, bytes: bytes.subarray(64) }];
}

/** Samples `blocks` blocks of each shape. `blocks` must be a multiple of 32. */
export function sampleOf(shapes: readonly BlockShape[], blocks: number): Sample {
  const words = blocks / 32;
  const random = seededRandom(blocks);
  const sample = range(512).map((at) => {
    const byte = (at >> 5) * 4 + 3 - ((at & 31) >> 3);
    return new Int32Array(shapes.length * words).map((_, word) => {
      const { randomBytes, bytes } = shapes[Math.floor(word / words)]!;
      return byte < randomBytes ? random() : -((bytes[byte]! >> (at & 7)) & 1);
    });
  });
  for (let at = 512; at < STEPS * 32; at++) {
    const rotated = (at & ~31) + ((at - 1) & 31);
    const [a, b, c, d] = [3, 8, 14, 16].map((back) => sample[rotated - 32 * back]!);
    const plane = new Int32Array(a!.length);
    for (let i = 0; i < plane.length; i++) plane[i] = a![i]! ^ b![i]! ^ c![i]! ^ d![i]!;
    sample.push(plane);
  }
  return sample;
}

/** The share of sampled blocks in which some DV survives. Each DV is given as its tests. */
function shareAlive(dvs: readonly Test[][], sample: Sample): number {
  const alive = new Int32Array(sample[0]!.length);
  const entering = alive.slice();
  for (const tests of dvs) {
    alive.fill(-1);
    for (const { a, b, xor } of tests) {
      const [left, right] = [sample[a[0] * 32 + a[1]]!, sample[b[0] * 32 + b[1]]!];
      for (let i = 0; i < alive.length; i++) alive[i]! &= left[i]! ^ right[i]! ^ (xor - 1);
    }
    for (let i = 0; i < alive.length; i++) entering[i]! |= alive[i]!;
  }
  return entering.reduce((count, word) => count + countBits(word), 0) / (32 * entering.length);
}

export function survivalIn(tests: readonly Test[], sample: Sample): Survival {
  const dvs = testsByDv(tests);
  const expectedSurvivors = sum(dvs, (dv) => shareAlive([dv], sample));
  return { tailEntry: shareAlive(dvs, sample), expectedSurvivors };
}

/** The size under which a message counts as small. In some real packs, half of the objects are smaller than this. */
const SMALL_BYTES = 512;

/** The weight of a padded block in a search, relative to a random one: a 1 KiB message has one padded block for 16 whole ones. */
export const PADDED_WEIGHT = 1 / 16;

let smallMessages: Sample | undefined;

/** The share of padded blocks that enter the tail, over messages of every small size. */
export function paddedEntry(tests: readonly Test[]): number {
  smallMessages ??= sampleOf(range(SMALL_BYTES).flatMap(paddedShapes), 32);
  return shareAlive(testsByDv(tests), smallMessages);
}
