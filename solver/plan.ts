/** A plan: a prefix of groups that runs on every block, and the tail that completes it. */
import { countBits } from './bits.ts';
import { onlyFor, type Test, TESTS } from './conditions.ts';
import { Coverage, FEWEST_SURVIVORS } from './coverage.ts';
import { type Group, loadOrder, type Packing, type Prefix, testsOf } from './packing.ts';
import { tailEntry } from './tail-entry.ts';
import { dvNames, DVS } from './vectors.ts';

/** `a ^ b = xor`, between two [word, bit] of the schedule, keeps these DVs alive. */
export interface Condition {
  a: [number, number];
  b: [number, number];
  xor: 0 | 1;
  dvs: string[];
}

/** What a prefix leaves: the share of blocks with a DV alive, and the mean number of those DVs. */
export interface Survival {
  tailEntry: number;
  expectedSurvivors: number;
}

/** What the model says of one budget, for a random block. */
export interface ModelPoint extends Survival {
  budget: number;
}

export interface Plan extends ModelPoint {
  lanes: number;
  groups: (Condition | null)[][];
  tail: Condition[];
  /** A DV survives the prefix with probability 2^-rank. */
  ranks: Record<string, number>;
}

/** What is left after the whole check, which no prefix can beat. */
export const FLOOR = { tailEntry: tailEntry(TESTS), expectedSurvivors: FEWEST_SURVIVORS } as const;

export function formatCondition({ a, b, xor }: Pick<Test, 'a' | 'b' | 'xor'>): string {
  return `W${a[0]}[${a[1]}] ^ W${b[0]}[${b[1]}] = ${xor}`;
}

/** Lays a prefix out in lanes, with groups that load the same words next to each other. */
export function groupsOf(prefix: Prefix, packing: Packing): Group[] {
  return prefix.map((tests) => packing.place(tests)).sort(loadOrder);
}

/**
 * The conditions that the groups leave open, those that most DVs share first. But those that want
 * two bits to differ go before all others: they are the ones that padding and runs of zeros fail.
 */
export function tailOf(groups: readonly Group[]): Test[] {
  const coverage = new Coverage(testsOf(groups));
  return TESTS.toSorted((one, other) => countBits(other.mask) - countBits(one.mask))
    .map((test) => onlyFor(test, coverage.add(test)))
    .filter(({ mask }) => mask !== 0)
    .sort((one, other) => other.xor - one.xor);
}

export function modelOf(prefix: Prefix): ModelPoint {
  const tests = prefix.flat();
  const { expectedSurvivors } = new Coverage(tests);
  return { budget: prefix.length, tailEntry: tailEntry(tests), expectedSurvivors };
}

function describe({ a, b, xor, mask }: Test): Condition {
  return { a: [...a], b: [...b], xor, dvs: dvNames(mask) };
}

export function describeGroup(group: Group): (Condition | null)[] {
  return group.map((test) => test && describe(test));
}

export function describePlan(groups: readonly Group[], lanes: number, model: ModelPoint): Plan {
  const coverage = new Coverage(testsOf(groups));
  return {
    lanes,
    budget: model.budget,
    groups: groups.map(describeGroup),
    tail: tailOf(groups).map(describe),
    ranks: Object.fromEntries(DVS.map(({ name, index }) => [name, coverage.rank(index)])),
    expectedSurvivors: model.expectedSurvivors,
    tailEntry: model.tailEntry,
  };
}
