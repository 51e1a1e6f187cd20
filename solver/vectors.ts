/**
 * The 32 disturbance vectors (DVs) on which a feasible attack on SHA-1 can be built.
 *
 * A DV marks the bits at which an attack starts a local collision: a disturbance in one step that
 * the next five steps correct. It is itself a message schedule, so 16 words define it.
 */
import { range, rotateLeft } from './bits.ts';
import { CONDITION_TABLE } from './condition-table.ts';
import { extendSchedule, STEPS } from './schedule.ts';

export interface DisturbanceVector {
  /** Such as "II(52,0)". */
  readonly name: string;
  /** Its bit in a mask. */
  readonly index: number;
  readonly type: 'I' | 'II';
  /** The K and b of I(K,b): the word that its definition starts at, and the bit it disturbs. */
  readonly k: number;
  readonly bit: number;
  /** The bits at which it starts a local collision, in each of the 80 steps. */
  readonly disturbance: Uint32Array;
  /** What the two blocks of an attack differ by, in each of the 80 schedule words. */
  readonly difference: Uint32Array;
  /** A step before which both blocks have the same state, so that recompression can start there. */
  readonly pivot: number;
}

/** The step before which kernels keep a block's state. It is the pivot of all the DVs that survive often. */
export const MIDDLE = 60;
/** The possible pivots, best first. */
const PIVOTS = [MIDDLE, 59, 58, 61, 62, 63, 64, 65];

/**
 * How far a local collision's bit is rotated in each of its six schedule words. The first word disturbs A. The
 * others cancel that bit as the steps read it again: in A rotated by 5, in B, and in C, D and E rotated by 30.
 */
export const LOCAL_COLLISION = [0, 5, 0, 30, 30, 30];

function derive(name: string, index: number): DisturbanceVector {
  const type = name.startsWith('II') ? 'II' : 'I';
  const [k = 0, bit = 0] = name.match(/\d+/g)!.map(Number);
  // Words K to K + 15 are zero but for one bit in type I, and three in type II.
  const window = new Uint32Array(16);
  window[15] = 1 << bit;
  if (type === 'II') window[1] = window[3] = rotateLeft(2 ** 31, bit);

  // Step 0 corrects disturbances from up to five steps before it.
  const words = extendSchedule(window, k, -5);
  const d = (t: number): number => words[t + 5]!;
  const difference = Uint32Array.from(range(STEPS), (t) =>
    LOCAL_COLLISION.reduce((word, by, ago) => word ^ rotateLeft(d(t - ago), by), 0),
  );

  // The states agree wherever no local collision is open: five steps after the last disturbance.
  const pivot = PIVOTS.find((t) => range(5, t - 5).every((earlier) => d(earlier) === 0))!;
  return { name, index, type, k, bit, disturbance: words.slice(5), difference, pivot };
}

/** All DVs, in the order of their bits in a mask. */
export const DVS: readonly DisturbanceVector[] = Object.keys(CONDITION_TABLE).map(derive);

export function dvNames(mask: number): string[] {
  return DVS.filter(({ index }) => (mask >>> index) & 1).map(({ name }) => name);
}

export function dvNamed(name: string): DisturbanceVector {
  const dv = DVS.find((candidate) => candidate.name === name);
  if (!dv) throw new RangeError(`${name} is not a disturbance vector; a name looks like II(52,0)`);
  return dv;
}
