/**
 * The bit-sliced way to pack conditions into groups: each lane is one bit, and stands for one DV.
 *
 * The DVs of a family, such as II(K,0), are one vector shifted along the schedule, and so for the
 * most part are their conditions. Gather one bit position of all words into an integer, a *plane*,
 * and one XOR of two planes tests a condition for every K at once. Such a group is a *slice*.
 */
import { range } from '../bits.ts';
import { CHAINS, type Test, TESTS } from '../conditions.ts';
import { LANES } from '../kernel-id.ts';
import { type DisturbanceVector, DVS } from '../vectors.ts';

/** Lane n belongs to the family's DV with K = FIRST_K + n. */
export const FIRST_K = 43;
export const SLICE_LANES = LANES.bitslice;

export interface Slice {
  /** The name of the DV family, such as "II(K,0)". */
  readonly family: string;
  /** Each lane tests word K + offset against the word `gap` after it. */
  readonly offset: number;
  readonly gap: number;
  readonly aBit: number;
  readonly bBit: number;
  readonly xor: 0 | 1;
  /** A mask of the lanes in use. */
  readonly lanes: number;
  /** A test for each lane in use, counting only for that lane's DV. */
  readonly tests: readonly Test[];
  readonly name: string;
}

export function familyOf({ type, bit }: DisturbanceVector): string {
  return `${type}(K,${bit})`;
}

/** The four families. Those that read the same planes are neighbours, which saves registers. */
export const FAMILIES: readonly string[] = [
  ...new Set(DVS.toSorted((one, other) => one.bit - other.bit).map(familyOf)),
];

/** A DV's bit in a bit-sliced prefix's result, which has sixteen bits a family. */
export function familyBitOf(dv: DisturbanceVector): number {
  return 16 * FAMILIES.indexOf(familyOf(dv)) + dv.k - FIRST_K;
}

export function laneOf({ links }: Test): number {
  return DVS[links[0]!.chain.dv]!.k - FIRST_K;
}

/** The values of K in a mask of lanes, such as "45-53,56". */
function listOfK(lanes: number): string {
  const used = (lane: number): boolean => lane >= 0 && ((lanes >> lane) & 1) === 1;
  const firsts = range(SLICE_LANES).filter((lane) => used(lane) && !used(lane - 1));
  const lasts = range(SLICE_LANES).filter((lane) => used(lane) && !used(lane + 1));
  const runs = firsts.map((first, at) => [...new Set([first, lasts[at]!])]);
  return runs.map((run) => run.map((lane) => lane + FIRST_K).join('-')).join(',');
}

export function sliceOf(tests: readonly Test[]): Slice {
  const { a, b, xor, links } = tests[0]!;
  const dv = DVS[links[0]!.chain.dv]!;
  const [family, offset, gap] = [familyOf(dv), a[0] - dv.k, b[0] - a[0]];
  const lanes = tests.reduce((mask, test) => mask | (1 << laneOf(test)), 0);
  const word = (at: number): string => `W(K${at === 0 ? '' : at > 0 ? `+${at}` : at})`;
  const condition = `${word(offset)}[${a[1]}] ^ ${word(offset + gap)}[${b[1]}] = ${xor}`;
  const name = `${condition} for ${family}, K = ${listOfK(lanes)}`;
  return { family, offset, gap, aBit: a[1], bBit: b[1], xor, lanes, tests, name };
}

/**
 * Every slice, with all the lanes that it can serve. A chain is a set of bits that a DV's conditions
 * tie together, and it is tested here as its first bit against each of the others. Chains of one
 * shape recur at several offsets and in both types of DV, and testing them alike lets them share one expression.
 */
function widestSlices(): Slice[] {
  const heads = new Set(CHAINS.map(({ entries }) => entries[0]!.id));
  const rows = new Map<string, Test[]>();
  for (const test of TESTS) {
    for (const link of test.links.filter(({ from }) => heads.has(from))) {
      const single = { ...test, mask: 2 ** link.chain.dv, links: [link] };
      const [row = ''] = sliceOf([single]).name.split(', K');
      rows.set(row, [...(rows.get(row) ?? []), single]);
    }
  }
  return [...rows.values()].map((tests) => sliceOf(tests.sort((a, b) => a.mask - b.mask)));
}

/**
 * The slices that the search may choose from, by name. Slices of one offset are cheaper if they use the same
 * lanes, so this holds the widest slices, and also each of them narrowed to the lanes of another.
 */
function allSlices(): Map<string, Slice> {
  const widest = widestSlices();
  const narrowed = widest.flatMap((slice) =>
    widest
      .filter(({ family, offset }) => family === slice.family && offset === slice.offset)
      .map(({ lanes }) => slice.tests.filter((test) => (lanes >> laneOf(test)) & 1))
      .filter((tests) => tests.length > 0)
      .map(sliceOf),
  );
  return new Map(narrowed.map((slice) => [slice.name, slice]));
}

export const SLICES: ReadonlyMap<string, Slice> = allSlices();
