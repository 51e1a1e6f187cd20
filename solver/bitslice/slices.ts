/**
 * The bit-sliced way to pack conditions into groups: each lane is one bit, and stands for one DV.
 *
 * The DVs of a family, such as II(K,0), are one vector shifted along the schedule, and so for the
 * most part are their conditions. Gather one bit position of all words into an integer, a *plane*,
 * and one XOR of two planes tests a condition for every K at once. Such a group is a *slice*.
 */
import { splitBy, sum } from '../bits.ts';
import { onlyFor, type Test, TESTS } from '../conditions.ts';
import { LANES } from '../kernel-id.ts';
import { type Group, testsOf } from '../packing.ts';
import { type DisturbanceVector, DVS } from '../vectors.ts';

/** The lowest K of any DV. Lane n of a slice belongs to the family's DV with K = FIRST_K + n. */
export const FIRST_K = 43;

const familyOf = ({ type, bit }: DisturbanceVector): string => `${type}(K,${bit})`;
const lanesOf = (dvs: readonly DisturbanceVector[]): number =>
  sum(dvs, ({ k }) => 1 << (k - FIRST_K));

/**
 * The four families, each with a mask of its lanes: not every K is in use.
 * Those that read the same planes are neighbours, which saves registers.
 */
export const FAMILIES = splitBy(DVS, familyOf)
  .sort(([one], [other]) => one.bit - other.bit)
  .map((dvs) => ({ name: familyOf(dvs[0]), lanes: lanesOf(dvs) }));

/** A DV's bit in a bit-sliced prefix's result, which has sixteen bits a family. */
export function familyBitOf(dv: DisturbanceVector): number {
  return 16 * FAMILIES.findIndex(({ name }) => name === familyOf(dv)) + dv.k - FIRST_K;
}

/** The DVs' values of K, as in "45-53,56". Along a stretch of consecutive values, K minus its index stays the same. */
function listOfK(dvs: readonly DisturbanceVector[]): string {
  const stretches = splitBy(dvs, ({ k }, at) => k - at);
  return stretches.map(([{ k }, ...rest]) => (rest[0] ? `${k}-${k + rest.length}` : k)).join();
}

export type Slice = ReturnType<typeof sliceOf>;

/** Makes a slice of tests that each count for one DV of one family. */
export function sliceOf(tests: Group) {
  const dvOf = ({ links }: Test): DisturbanceVector => DVS[links[0]!.dv]!;
  const group = Array<Test | null>(LANES.bitslice).fill(null);
  for (const test of tests) if (test) group[dvOf(test).k - FIRST_K] = test;
  const placed = testsOf([group]);
  const dvs = placed.map(dvOf);
  const family = familyOf(dvs[0]!);
  const lanes = lanesOf(dvs);
  // Each lane tests word K + offset against the word `gap` after it.
  const { a, b, xor } = placed[0]!;
  const offset = a[0] - dvs[0]!.k;
  const gap = b[0] - a[0];
  const word = (at: number): string => `W(K${at > 0 ? '+' : ''}${at || ''})`;
  const condition = `${word(offset)}[${a[1]}] ^ ${word(offset + gap)}[${b[1]}] = ${xor} for ${family}`;
  const name = `${condition}, K = ${listOfK(dvs)}`;
  return { name, condition, group, family, lanes, offset, gap, aBit: a[1], bBit: b[1], xor };
}

/**
 * A chain is tested here as its first bit against each of the others. Chains of one shape recur at
 * several offsets and in both types of DV, and testing them alike lets them share one expression.
 */
const SINGLE_TESTS = TESTS.flatMap((test) =>
  test.links.flatMap(({ dv, chain, from }) => (from === chain[0] ? onlyFor(test, 2 ** dv) : [])),
);

/** Every slice, with all the lanes that it can serve. */
const WIDEST = splitBy(SINGLE_TESTS, (test) => sliceOf([test]).condition).map(sliceOf);

/**
 * The slices that the search may choose from, by name. Slices of one offset are cheaper if they use the same
 * lanes, so this holds the widest slices, and also each of them narrowed to the lanes of another.
 */
export const SLICES: ReadonlyMap<string, Slice> = new Map(
  WIDEST.flatMap(({ family, offset, lanes, group }) =>
    WIDEST.filter((other) => other.family === family && other.offset === offset)
      .filter((other) => other.lanes & lanes)
      .map((other) => sliceOf(group.filter((_, lane) => other.group[lane]))),
  ).map((slice) => [slice.name, slice]),
);
