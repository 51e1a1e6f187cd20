/**
 * Near its peak the curve is flat, and which kernel has the highest median is a matter of luck.
 * Advice that follows that luck changes with every run, so the choice among near-ties is made by
 * a rule that the noise has no part in.
 */
import type { Point, TuneRun } from '../runs/schema.ts';

/** A kernel's standing moves by about this much from run to run, however many samples each has. */
export const TIE = 0.015;

export function fastest<Measured extends { mibPerSec: number }>(
  all: readonly Measured[],
): Measured {
  return all.reduce((best, next) => (next.mibPerSec > best.mibPerSec ? next : best));
}

/** `usual` is the id of the kernel to stay closest to when nothing measured says otherwise. */
export function recommend(points: readonly Point[], usual: string): TuneRun['recommended'] {
  const leader = fastest(points);
  const ties = points.filter((point) => point.mibPerSec >= leader.mibPerSec * (1 - TIE));
  // Where two intervals as wide as the leader's would touch. A kernel's own interval would let
  // in slow ones, just for having had few samples.
  const lowestAlike = 2 * leader.interval[0] - leader.mibPerSec;
  const withinNoise = (point: Point): boolean =>
    ties.includes(point) || point.mibPerSec >= lowestAlike;

  const [usualPair, usualBudget] = usual.split('@');
  const distance = (point: Point): number => Math.abs(point.budget - Number(usualBudget));
  const ofUsualPair = ties.filter((point) => point.kernel.startsWith(`${usualPair}@`));
  const [nearestUsual] = ofUsualPair.toSorted((a, b) => distance(a) - distance(b));
  return {
    kernel: (nearestUsual ?? ties[Math.floor(ties.length / 2)]!).kernel,
    plateau: points.filter(withinNoise).map((point) => point.kernel),
  };
}
