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

/** The candidate pivots, best first. Kernels keep the state before step 60, which suits all the DVs that survive often. */
const PIVOTS = [60, 59, 58, 61, 62, 63, 64, 65];

function derive(name: string, index: number): DisturbanceVector {
  const type = name.startsWith('II') ? 'II' : 'I';
  const [k = 0, bit = 0] = name.match(/\d+/g)!.map(Number);
  const window = new Uint32Array(16);
  window[15] = 1 << bit;
  if (type === 'II') window[1] = window[3] = rotateLeft(2 ** 31, bit);

  // Step 0 corrects disturbances from up to five steps before it.
  const words = extendSchedule(window, k, -5);
  const d = (t: number): number => words[t + 5]!;
  const difference = Uint32Array.from(
    range(STEPS),
    (t) =>
      d(t) ^ rotateLeft(d(t - 1), 5) ^ d(t - 2) ^ rotateLeft(d(t - 3) ^ d(t - 4) ^ d(t - 5), 30),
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
