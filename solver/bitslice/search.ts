/**
 * Finds a plan of one more slice than the last: adds the best slice, and then tries random swaps.
 * Slices share planes and expressions, so what one costs depends on the others. A plan's score is
 * therefore the length of its compiled program, plus a penalty for the DVs that it leaves alive.
 */
import { range } from '../bits.ts';
import { type Test, TESTS } from '../conditions.ts';
import { Coverage } from '../coverage.ts';
import { excessOf, type Packing, type Prefix } from '../packing.ts';
import { PADDED_WEIGHT, paddedEntry } from '../padding.ts';
import { seededRandom } from '../random.ts';
import { tailEntry } from '../tail-entry.ts';
import { compileSlices } from './program.ts';
import { laneOf, type Slice, SLICE_LANES, sliceOf, SLICES } from './slices.ts';

/** How many swaps are tried for each budget. */
const MOVES = 20_000;
/** How many instructions it is worth to halve the survivors that the tail would remove. */
const HALVING_WORTH = 40;
/** A swap may at first be this many instructions worse and still be kept. The allowance falls to zero. */
const ALLOWANCE = 5;

const CHOICES = [...SLICES.values()];

interface Scored {
  readonly slices: readonly Slice[];
  readonly score: number;
}

function testsIn(slices: readonly Slice[]): Test[] {
  return ([] as Test[]).concat(...slices.map(({ tests }) => tests));
}

function nextSlices(smaller: Prefix): Prefix {
  const before = smaller.map(sliceOf);
  const [excessBefore, rateBefore] = [
    excessOf(new Coverage(smaller.flat())),
    tailEntry(smaller.flat()),
  ];
  const paddedFloor = paddedEntry(TESTS);

  /** Scores a prefix. Undefined if it rules out no more than the smaller prefix does, or scores over `limit`. */
  const scored = (slices: readonly Slice[], limit: number): Scored | undefined => {
    const tests = testsIn(slices);
    const excess = excessOf(new Coverage(tests));
    if (excess >= excessBefore) return undefined;
    const { statements } = compileSlices(slices);
    const length = statements.reduce((sum, { instructions }) => sum + instructions, 0);
    if (length + HALVING_WORTH * Math.log2(excess) > limit) return undefined;
    const padded = PADDED_WEIGHT * (paddedEntry(tests) - paddedFloor);
    const score = length + HALVING_WORTH * Math.log2(excess + padded);
    return score > limit ? undefined : { slices, score };
  };

  let best: Scored = { slices: before, score: Infinity };
  for (const slice of CHOICES) best = scored([...before, slice], best.score) ?? best;

  const random = seededRandom(smaller.length);
  let current = best;
  for (let move = 0; move < MOVES; move++) {
    const slice = CHOICES[random() % CHOICES.length]!;
    const swapped = current.slices.with(random() % current.slices.length, slice);
    if (new Set(swapped.map(({ name }) => name)).size < swapped.length) continue;
    current = scored(swapped, current.score + ALLOWANCE * (1 - move / MOVES)) ?? current;
    if (current.score < best.score && tailEntry(testsIn(current.slices)) <= rateBefore)
      best = current;
  }
  return best.slices.map(({ tests }) => tests);
}

export const SLICE_PACKING: Packing = {
  lanes: SLICE_LANES,
  next: nextSlices,
  place: (tests) =>
    range(SLICE_LANES).map((lane) => tests.find((test) => laneOf(test) === lane) ?? null),
  name: (tests) => sliceOf(tests).name,
  parse: (name) => SLICES.get(name)!.tests,
};
