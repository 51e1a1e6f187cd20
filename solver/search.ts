/**
 * Chooses a prefix: greedy first, then local search.
 *
 * The search steers by the expected number of survivors, which is cheap to update and still has a
 * slope while nearly every block enters the tail. The true tail-entry rate picks the winner from
 * the best prefixes that it met.
 */
import { type Test, testName } from './conditions.ts';
import { Coverage, FEWEST_SURVIVORS } from './coverage.ts';
import { bestGroup, type Shape, type Window, windowsOf } from './groups.ts';
import { type Random, seededRandom } from './random.ts';
import { tailEntry } from './tail-entry.ts';

export type Effort = 'greedy' | 'quick' | 'thorough';

export interface SearchOptions {
  readonly lanes: number;
  readonly shape: Shape;
  readonly effort: Effort;
}

/** A prefix, as the tests of each group. */
export type Prefix = readonly (readonly Test[])[];

export const MAX_LANES = 16;

const EFFORTS: Record<Effort, { moves: number; finalists: number }> = {
  greedy: { moves: 0, finalists: 1 },
  quick: { moves: 150, finalists: 1 },
  thorough: { moves: 4000, finalists: 24 },
};

/** A move takes out up to this many groups and chooses others. */
const MOST_REPLACED = 4;
/** At first a move may be this much worse and still be kept. The allowance falls to zero. */
const ALLOWANCE = 0.04;
/** Enough to rank prefixes, at a small part of the cost of the full figure. */
const RANKING_DEPTH = 14;

interface Scored {
  readonly prefix: Prefix;
  /** The expected survivors that the tail would remove. Zero once the prefix is complete. */
  readonly excess: number;
}

function grow(from: Prefix, budget: number, windows: Window[], random?: Random): Scored {
  const prefix = [...from];
  const coverage = new Coverage(prefix.flat());
  while (prefix.length < budget) {
    const tests = bestGroup(windows, coverage, random);
    if (tests.length === 0) break;
    for (const test of tests) coverage.add(test);
    prefix.push(tests);
  }
  return { prefix, excess: coverage.expectedSurvivors - FEWEST_SURVIVORS };
}

export function groupName(tests: readonly Test[]): string {
  return tests.map(testName).join(' ');
}

/** One fixed order, so that a prefix read from a file leads to the same next one. */
export function inOrder(prefix: Prefix): Prefix {
  return prefix.toSorted((one, other) => (groupName(one) < groupName(other) ? -1 : 1));
}

/** The best prefix found for one more group than `smaller` has. It is never worse than that. */
export function nextPrefix(smaller: Prefix, { lanes, shape, effort }: SearchOptions): Prefix {
  const { moves, finalists } = EFFORTS[effort];
  const budget = smaller.length + 1;
  const windows = windowsOf(lanes, shape);
  const random = seededRandom(budget);
  const greedy = grow(smaller, budget, windows);
  const met = new Map<number, Scored>();

  let current = greedy;
  for (let move = 0; move < moves && current.excess > 0; move++) {
    const kept = [...current.prefix];
    for (let left = 1 + (random() % MOST_REPLACED); left > 0 && kept.length > 0; left--) {
      kept.splice(random() % kept.length, 1);
    }
    const next = grow(kept, budget, windows, random);
    if (next.excess > current.excess * (1 + ALLOWANCE * (1 - move / moves))) continue;
    current = next;
    met.set(current.excess, current);
  }

  const best = [...met.values()].sort((one, other) => one.excess - other.excess);
  const field = [greedy, ...best.slice(0, finalists)].map((scored) => ({
    ...scored,
    rate: moves === 0 ? 0 : tailEntry(scored.prefix.flat(), RANKING_DEPTH),
  }));
  field.sort((one, other) => one.rate - other.rate || one.excess - other.excess);
  return inOrder(field[0]!.prefix);
}

/** The prefix of every budget, from 0 to the first at which it holds all conditions. */
export function* searchPrefixes(options: SearchOptions): Generator<Prefix> {
  if (!Number.isInteger(options.lanes) || options.lanes < 1 || options.lanes > MAX_LANES) {
    throw new RangeError(`the lane count must be a whole number from 1 to ${MAX_LANES}`);
  }
  let prefix: Prefix = [];
  yield prefix;
  while (new Coverage(prefix.flat()).expectedSurvivors > FEWEST_SURVIVORS) {
    prefix = nextPrefix(prefix, options);
    yield prefix;
  }
}
