/**
 * Chooses a prefix: greedy first, then local search.
 *
 * The search steers by the expected number of survivors, which is cheap to update and still has a
 * slope while nearly every block enters the tail. The true tail-entry rate, on random and on padded
 * blocks, picks the winner from the best prefixes that it met.
 */
import { type Test, testName, TESTS_BY_NAME } from './conditions.ts';
import { Coverage } from './coverage.ts';
import { bestGroup, placeInLanes, type Shape, windowsOf } from './groups.ts';
import { type Packing, type Prefix, testsOf } from './packing.ts';
import { PADDED_WEIGHT, paddedEntry } from './padding.ts';
import { type Random, seededRandom } from './random.ts';
import { tailEntry } from './tail-entry.ts';

export interface SearchOptions {
  readonly lanes: number;
  readonly shape: Shape;
  readonly effort: keyof typeof EFFORTS;
}

export const MAX_LANES = 16;

const EFFORTS = {
  greedy: { moves: 0, finalists: 1 },
  quick: { moves: 150, finalists: 1 },
  thorough: { moves: 4000, finalists: 24 },
};

/** A move takes out up to this many groups and chooses others. */
const MOST_REPLACED = 4;
/** At first a move may be this much worse and still be kept. The allowance falls to zero. */
const ALLOWANCE = 0.04;
/** The depth of tailEntry that is enough to rank prefixes, at a small part of the cost of the full figure. */
const RANKING_DEPTH = 14;

function nextPrefix(smaller: Prefix, { lanes, shape, effort }: SearchOptions): Prefix {
  const { moves, finalists } = EFFORTS[effort];
  const budget = smaller.length + 1;
  const windows = windowsOf(lanes, shape);
  const grow = (from: Prefix, random?: Random) => {
    const prefix = [...from];
    const coverage = new Coverage(testsOf(from));
    while (prefix.length < budget) {
      const tests = bestGroup(windows, coverage, random);
      if (tests.length === 0) break;
      for (const test of tests) coverage.add(test);
      prefix.push(placeInLanes(tests, lanes));
    }
    return { prefix, excess: coverage.excess };
  };
  const greedy = grow(smaller);
  if (moves === 0) return greedy.prefix;

  const random = seededRandom(budget);
  const met = new Map<number, typeof greedy>();
  let current = greedy;
  for (let move = 0; move < moves && current.excess > 0; move++) {
    const kept = [...current.prefix];
    for (let left = 1 + (random() % MOST_REPLACED); left > 0 && kept.length > 0; left--) {
      kept.splice(random() % kept.length, 1);
    }
    const next = grow(kept, random);
    if (next.excess > current.excess * (1 + ALLOWANCE * (1 - move / moves))) continue;
    current = next;
    met.set(current.excess, current);
  }

  const best = [...met.values()].sort((one, other) => one.excess - other.excess);
  const field = [greedy, ...best.slice(0, finalists)].map(({ prefix, excess }) => {
    const tests = testsOf(prefix);
    return { prefix, excess, rate: tailEntry(tests, RANKING_DEPTH), padded: paddedEntry(tests) };
  });
  const worst = field[0]!.rate;
  const [winner] = field
    .filter(({ rate }) => rate <= worst)
    .sort(
      (one, other) =>
        one.rate - other.rate + PADDED_WEIGHT * (one.padded - other.padded) ||
        one.excess - other.excess,
    );
  return winner!.prefix;
}

/** Groups that are pairs of vector loads, of any width. */
export function vectorPacking(options: SearchOptions): Packing {
  const { lanes } = options;
  if (!Number.isInteger(lanes) || lanes < 1 || lanes > MAX_LANES) {
    throw new RangeError(`the lane count must be a whole number from 1 to ${MAX_LANES}`);
  }
  const testNamed = (name: string): Test => TESTS_BY_NAME.get(name)!;
  return {
    next: (smaller) => nextPrefix(smaller, options),
    name: (group) => testsOf([group]).map(testName).join(' '),
    parse: (name) => placeInLanes(name.split(' ').map(testNamed), lanes),
  };
}
