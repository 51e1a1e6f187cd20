/**
 * Finds a prefix of one more slice than the last: adds the best slice, and then tries random swaps.
 * Slices share planes and expressions, so what one costs depends on the others. A prefix's score is
 * therefore the length of its compiled program, plus a penalty for the DVs that it leaves alive.
 */
import { TESTS } from '../conditions.ts';
import { Coverage } from '../coverage.ts';
import { type Packing, type Prefix, testsOf } from '../packing.ts';
import { PADDED_WEIGHT, paddedEntry } from '../padding.ts';
import { seededRandom } from '../random.ts';
import { tailEntry } from '../tail-entry.ts';
import { compileSlices, lengthOf } from './program.ts';
import { type Slice, sliceOf, SLICES } from './slices.ts';

/** How many swaps are tried for each budget. */
const MOVES = 20_000;
/** How many instructions it is worth to halve the survivors that the tail would remove. */
const HALVING_WORTH = 40;
/** A swap may at first be this many instructions worse and still be kept. The allowance falls to zero. */
const ALLOWANCE = 5;

const CHOICES = [...SLICES.values()];

const prefixOf = (slices: readonly Slice[]): Prefix => slices.map(({ group }) => group);

function nextSlices(smaller: Prefix): Prefix {
  const before = smaller.map(sliceOf);
  const excessBefore = new Coverage(testsOf(smaller)).excess;
  const rateBefore = tailEntry(testsOf(smaller));
  const paddedFloor = paddedEntry(TESTS);

  /** Scores a prefix. Undefined if it rules out no more than the smaller prefix does, or scores over `limit`. */
  const scored = (slices: Slice[], limit: number) => {
    const tests = testsOf(prefixOf(slices));
    const { excess } = new Coverage(tests);
    if (excess >= excessBefore) return undefined;
    const length = lengthOf(compileSlices(slices));
    if (length + HALVING_WORTH * Math.log2(excess) > limit) return undefined;
    const padded = PADDED_WEIGHT * (paddedEntry(tests) - paddedFloor);
    const score = length + HALVING_WORTH * Math.log2(excess + padded);
    return score > limit ? undefined : { slices, tests, score };
  };

  let best = { slices: before, tests: testsOf(smaller), score: Infinity };
  for (const slice of CHOICES) best = scored([...before, slice], best.score) ?? best;

  const random = seededRandom(smaller.length);
  let current = best;
  for (let move = 0; move < MOVES; move++) {
    const slice = CHOICES[random() % CHOICES.length]!;
    const swapped = current.slices.with(random() % current.slices.length, slice);
    if (new Set(swapped.map(({ name }) => name)).size < swapped.length) continue;
    current = scored(swapped, current.score + ALLOWANCE * (1 - move / MOVES)) ?? current;
    if (current.score < best.score && tailEntry(current.tests) <= rateBefore) best = current;
  }
  return prefixOf(best.slices);
}

export const SLICE_PACKING: Packing = {
  next: nextSlices,
  name: (group) => sliceOf(group).name,
  parse: (name) => SLICES.get(name)!.group,
};
