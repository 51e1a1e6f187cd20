/** A plan: a prefix of groups that runs on every block, and the tail that completes it. */
import { countBits } from './bits.ts';
import { type Equation, onlyFor, type Test, TESTS } from './conditions.ts';
import { Coverage } from './coverage.ts';
import { type Prefix, testsOf } from './packing.ts';
import { tailEntry } from './tail-entry.ts';
import { dvNames } from './vectors.ts';

/** A test as a plan file holds it. A block that fails it rules out its DVs. */
export interface Condition extends Equation {
  a: [number, number];
  b: [number, number];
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

export function survivalOf(tests: readonly Test[]): Survival {
  return { tailEntry: tailEntry(tests), expectedSurvivors: new Coverage(tests).expectedSurvivors };
}

/** What is left after the whole check, which no prefix can beat. */
export const FLOOR = survivalOf(TESTS);

/**
 * The tail: the conditions that the groups leave open. Those that want two bits to differ come first, since
 * padding and stretches of zeros fail them. Within each kind, those that most DVs share come first.
 */
export function tailOf(prefix: Prefix): Test[] {
  const coverage = new Coverage(testsOf(prefix));
  return TESTS.toSorted((one, other) => countBits(other.mask) - countBits(one.mask))
    .map((test) => onlyFor(test, coverage.add(test)))
    .filter(({ mask }) => mask !== 0)
    .sort((one, other) => other.xor - one.xor);
}

export function conditionOf({ a, b, xor, mask }: Test): Condition {
  return { a: [...a], b: [...b], xor, dvs: dvNames(mask) };
}

/** Completes a prefix to a plan. Its survival figures are slow to compute, so a caller that has them passes them in. */
export function planOf(prefix: Prefix, lanes: number, known = survivalOf(testsOf(prefix))): Plan {
  return {
    lanes,
    budget: prefix.length,
    groups: prefix.map((group) => group.map((test) => test && conditionOf(test))),
    tail: tailOf(prefix).map(conditionOf),
    ranks: new Coverage(testsOf(prefix)).ranks,
    expectedSurvivors: known.expectedSurvivors,
    tailEntry: known.tailEntry,
  };
}
