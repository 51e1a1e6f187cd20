/** What the two ways to pack tests into groups have in common: see search.ts and bitslice/search.ts. */
import type { Test } from './conditions.ts';
import { Coverage } from './coverage.ts';

/** One test a lane, or null for an empty lane. At least one lane is in use. */
export type Group = readonly (Test | null)[];

/** The groups that run on every block. */
export type Prefix = readonly Group[];

export interface Packing {
  /** The best prefix found with one more group than `smaller`. It is never worse than that. */
  next(smaller: Prefix): Prefix;
  /** A group's name, as the files in plans/ hold it. `parse` reads it back. */
  name: (group: Group) => string;
  parse: (name: string) => Group;
}

/** The tests of all groups. The searches call this very often, and `concat` is much faster than `flat`. */
export function testsOf(prefix: Prefix): Test[] {
  return ([] as Group).concat(...prefix).filter((test) => test !== null);
}

/** The two words that lane 0 of a group sees. */
export function loadsOf(group: Group): [first: number, second: number] {
  const lane = group.findIndex((test) => test !== null);
  const { a, b } = group[lane]!;
  return [a[0] - lane, b[0] - lane];
}

/** The order in which a kernel runs its groups: those that load the same words are neighbours. */
export function inLoadOrder(prefix: Prefix): Group[] {
  return prefix.toSorted((one, other) => {
    const [[a, b], [c, d]] = [loadsOf(one), loadsOf(other)];
    return a - c || b - d;
  });
}

/** Sorts groups by name, as reading a file of plans does, so that a search resumed from that file finds the same prefixes. */
export function inOrder(prefix: Prefix, { name }: Packing): Prefix {
  return prefix.toSorted((one, other) => (name(one) < name(other) ? -1 : 1));
}

/** The prefix of every budget, from 0 to the first at which it holds all conditions. */
export function* searchPrefixes(packing: Packing): Generator<Prefix> {
  let prefix: Prefix = [];
  yield prefix;
  while (new Coverage(testsOf(prefix)).excess > 0) {
    prefix = inOrder(packing.next(prefix), packing);
    yield prefix;
  }
}
