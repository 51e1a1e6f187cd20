/** A plan: a prefix of groups that runs on every block, and the tail that completes it. */
import { countBits } from './bits.ts';
import { onlyFor, type Test, TESTS } from './conditions.ts';
import { Coverage, FEWEST_SURVIVORS } from './coverage.ts';
import { type Group, loadOrder, type Packing, type Prefix, testsOf } from './packing.ts';
import { tailEntry } from './tail-entry.ts';
import { dvNames, DVS } from './vectors.ts';

/** The condition `a ^ b = xor` on two schedule bits, each a [word, bit]. A block that fails it rules out its DVs. */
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
 * The tail: the conditions that the groups leave open. Those that want two bits to differ come first, since
 * padding and stretches of zeros fail them. Within each kind, those that most DVs share come first.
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
