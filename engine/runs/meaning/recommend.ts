/**
 * Near its peak the curve is flat, and which kernel has the highest median is a matter of luck.
 * Advice that follows that luck changes with every run, so the choice among near-ties is made by
 * a rule that the noise has no part in.
 */
import { kernelId, type KernelPair, pairId } from '../../../solver/kernel-id.ts';
import { shippedPair } from '../../../solver/shipped.ts';
import type { Point, Run } from '../schema.ts';
import { fastest, pointsOf, specOf } from './points.ts';

/** The loss that counts as a tie. A kernel's relative speed moves this much between runs, however many samples it has. */
export const TIE = 0.015;
/** The largest loss on a plateau. However noisy the machine, a slower kernel is not "equally fast". */
const MOST_ALIKE = 0.05;

/** `choose` in words, for wherever it decides. */
export const tieRule = (usual = 'the built-in default'): string =>
  `Kernels within ${TIE * 100}% of the best count as tied, and the one nearest to ${usual} is chosen.`;

/** The margin for ties. It is 0 for simulated runs, which have no noise. */
export const tieOf = (...runs: Run[]): number =>
  runs.every(({ machine }) => machine.simulated) ? 0 : TIE;

/**
 * The one rule for ties. Of the candidates whose loss is within `tie` of the least, it takes the
 * nearest in budget to the kernel `usual`, or the middle one if none is of that kernel's pair.
 */
export function choose<Candidate extends { kernel: string }>(
  candidates: readonly Candidate[],
  loss: (candidate: Candidate) => number,
  usual: string,
  tie = TIE,
): Candidate | undefined {
  const least = Math.min(...candidates.map(loss));
  const ties = candidates.filter((each) => loss(each) - least <= tie);
  const distance = ({ kernel }: Candidate): number =>
    Math.abs(specOf(kernel).budget - specOf(usual).budget);
  const alike = ties.filter(({ kernel }) => pairId(specOf(kernel)) === pairId(specOf(usual)));
  return alike.sort((a, b) => distance(a) - distance(b))[0] ?? ties[Math.floor(ties.length / 2)];
}

/** The share of the speed of the fastest of `points` that a point gives up. */
export function lossAmong(points: readonly Point[]): (point: Point) => number {
  const leader = fastest(points);
  return ({ mibPerSec }) => 1 - mibPerSec / leader.mibPerSec;
}

/** There is no advice until every kernel has samples enough for an interval. */
export function recommend(points: readonly Point[], usual: string): Run['recommended'] {
  if (points.length === 0 || points.some(({ interval }) => !interval)) return null;
  const leader = fastest(points);
  const loss = lossAmong(points);
  const withinNoise = (point: Point): boolean =>
    loss(point) <= TIE || (loss(point) <= MOST_ALIKE && point.interval![1] >= leader.interval![0]);
  return {
    kernel: choose(points, loss, usual)!.kernel,
    plateau: points.filter(withinNoise).map((point) => point.kernel),
  };
}

/** The run's choice for one pair: the recommended kernel, or else by the same rule within the pair. */
export function bestOf(run: Run | undefined, pair: KernelPair): Point | undefined {
  if (!run?.recommended) return undefined;
  const points = pointsOf(run, pair);
  const usual = kernelId({ ...pair, budget: shippedPair(pair)?.defaultBudget ?? 0 });
  const recommended = points.find(({ kernel }) => kernel === run.recommended?.kernel);
  return recommended ?? choose(points, lossAmong(points), usual, tieOf(run));
}
