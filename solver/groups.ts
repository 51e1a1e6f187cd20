/**
 * A group is one pair of vector loads from the schedule, some fixed gap apart. Lane n sees words
 * `start + n` and `start + n + gap`, and can make one test between them.
 */
import { range, splitBy } from './bits.ts';
import { type Test, TESTS } from './conditions.ts';
import { Coverage } from './coverage.ts';
import type { Group } from './packing.ts';
import type { Random } from './random.ts';

/** Whether all lanes of a group must test the same two bit positions. */
export type Shape = 'shared-bits' | 'per-lane-bits';

/** One position of a group's two loads, given as the tests that each lane could make there. */
export type Window = readonly (readonly Test[])[];

/** Kernels keep these schedule words of each block. They are the words with conditions, 35 to 64, rounded out to vectors of four. */
export const KEPT_WORDS = { first: 32, last: 67 } as const;

/** Puts tests whose two words are equally far apart into their lanes, so that neither load leaves the kept words. */
export function placeInLanes(tests: readonly Test[], lanes: number): Group {
  const { a, b } = tests[0]!;
  const lastStart = KEPT_WORDS.last + 1 - lanes - (b[0] - a[0]);
  const start = Math.min(lastStart, ...tests.map((test) => test.a[0]));
  return range(lanes, start).map((word) => tests.find((test) => test.a[0] === word) ?? null);
}

/** Every window of a shape that is not just a part of another. */
export function windowsOf(lanes: number, shape: Shape): Window[] {
  const kindOf = ({ a, b }: Test): string =>
    shape === 'shared-bits' ? `${b[0] - a[0]} ${a[1]} ${b[1]}` : `${b[0] - a[0]}`;
  return splitBy(TESTS, kindOf).flatMap((tests) => {
    const words = [...new Set(tests.map(({ a }) => a[0]))].sort((one, other) => one - other);
    const spans = words.map((start) =>
      words.filter((word) => word >= start && word < start + lanes),
    );
    return spans
      .filter((span, index) => span.at(-1) !== spans[index - 1]?.at(-1))
      .map((span) => span.map((word) => tests.filter(({ a }) => a[0] === word)));
  });
}

/** The search runs these functions millions of times, so they reuse their working memory. */
const scratch = new Coverage();
const gains = new Float64Array(TESTS.length);

/** Fills a window lane by lane, each with the test that gains most after those before it. */
export function fillWindow(window: Window, coverage: Coverage): { tests: Test[]; gain: number } {
  scratch.copyFrom(coverage);
  const filled = { tests: [] as Test[], gain: 0 };
  for (const choices of window) {
    let best: Test | undefined;
    let bestGain = 0;
    for (const test of choices) {
      const gain = scratch.gain(test);
      if (gain <= bestGain) continue;
      best = test;
      bestGain = gain;
    }
    if (!best) continue;
    scratch.add(best);
    filled.tests.push(best);
    filled.gain += bestGain;
  }
  return filled;
}

/** With `random`, a window's gain is marked down by up to this share, to vary the choice. */
const NOISE = 0.3;

/** The tests of the group that lowers the expected survivors most. Empty if none does. */
export function bestGroup(windows: readonly Window[], coverage: Coverage, random?: Random): Test[] {
  for (const test of TESTS) gains[test.id] = coverage.gain(test);
  let best = { tests: [] as Test[], gain: 0 };
  for (const window of windows) {
    // A test only loses value as others are added, so this bounds what the window can gain.
    let bound = 0;
    for (const choices of window) {
      let most = 0;
      for (const { id } of choices) if (gains[id]! > most) most = gains[id]!;
      bound += most;
    }
    if (bound <= best.gain) continue;
    const weight = random ? 1 - (NOISE * random()) / 2 ** 32 : 1;
    if (bound * weight <= best.gain) continue;
    const { tests, gain } = fillWindow(window, coverage);
    if (gain * weight > best.gain) best = { tests, gain: gain * weight };
  }
  return best.tests;
}
