import type { Test } from './conditions.ts';
import { Coverage, FEWEST_SURVIVORS } from './coverage.ts';

/** One test a lane, or null for an empty lane. At least one lane is in use. */
export type Group = readonly (Test | null)[];

/** A prefix, as the tests of each group. */
export type Prefix = readonly (readonly Test[])[];

/** One way to put tests into groups, with its search. */
export interface Packing {
  readonly lanes: number;
  /** The best prefix found with one more group than `smaller`. It is never worse than that. */
  next(smaller: Prefix): Prefix;
  place(tests: readonly Test[]): Group;
  /** A group's name, as the files in plans/ hold it. `parse` reads it back. */
  name(tests: readonly Test[]): string;
  parse(name: string): readonly Test[];
}

export function testsOf(groups: readonly Group[]): Test[] {
  return groups.flat().filter((test) => test !== null);
}

/** The two words that lane 0 of a group sees. */
export function loadsOf(group: Group): [first: number, second: number] {
  const lane = group.findIndex((test) => test !== null);
  const { a, b } = group[lane]!;
  return [a[0] - lane, b[0] - lane];
}

/** For sorting, so that groups that load the same words are neighbours. */
export function loadOrder(one: Group, other: Group): number {
  const [[a, b], [c, d]] = [loadsOf(one), loadsOf(other)];
  return a - c || b - d;
}

/** The expected survivors that the tail would remove. Zero once a prefix is complete. */
export function excessOf(coverage: Coverage): number {
  return coverage.expectedSurvivors - FEWEST_SURVIVORS;
}

/** Sorts a prefix's groups into a fixed order, so that the search goes on alike from a prefix that was read from a file. */
export function inOrder(prefix: Prefix, packing: Packing): Prefix {
  return prefix.toSorted((one, other) => (packing.name(one) < packing.name(other) ? -1 : 1));
}

/** The prefix of every budget, from 0 to the first at which it holds all conditions. */
export function* searchPrefixes(packing: Packing): Generator<Prefix> {
  let prefix: Prefix = [];
  yield prefix;
  while (excessOf(new Coverage(prefix.flat())) > 0) {
    prefix = inOrder(packing.next(prefix), packing);
    yield prefix;
  }
}
