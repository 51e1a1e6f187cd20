/**
 * Splits a block's time into stages. They overlap in the CPU, so none can be timed alone. Instead the kernel is
 * cut off after each stage, and a stage's cost is the difference between the times of two neighbouring cuts.
 */
import { splitBy } from '../../solver/bits.ts';
import { pairId, parseKernelId } from '../../solver/kernel-id.ts';
import type { Point, Stages, WorkloadSummary } from '../runs/schema.ts';
import { MIB } from './options.ts';
import { median, medianInterval, medianSlope, rounded } from './statistics.ts';

/** The modes that stop after compression, after the prefix and after the tail. */
export const CUTS = ['plain', 'to-prefix', 'to-tail'] as const;

/** Each cut's time as a share of the whole kernel's in the same moment, so that drift cancels. */
export type CutShares = readonly number[];

/** A slope is taken over the budgets this near, and at least the next timed one on each side. */
const NEAR_GROUPS = 6;

export function nanosecondsABlock(mibPerSec: number, { bytes, blocks }: WorkloadSummary): number {
  return (1e9 * bytes) / blocks / (mibPerSec * MIB);
}

/** Splits `total` nanoseconds. Nothing, if the cuts were timed too seldom to have intervals. */
export function splitStages(
  cuts: readonly CutShares[],
  total: number,
): Pick<Point, 'stages' | 'stageNoise'> {
  const ends = [0];
  let noise = 0;
  for (const cut of CUTS.keys()) {
    const times = cuts.map((shares) => shares[cut]! * total);
    const interval = medianInterval(times);
    if (!interval) return {};
    noise = Math.max(noise, (interval[1] - interval[0]) / 2);
    // The times are clamped to rise, because a stage that overlaps the SHA instructions can measure slightly negative.
    ends.push(Math.min(Math.max(median(times), ends.at(-1)!), total));
  }
  const stage = (at: number): number => rounded((ends[at + 1] ?? total) - ends[at]!);
  return {
    stages: { compress: stage(0), prefix: stage(1), tail: stage(2), recompress: stage(3) },
    stageNoise: rounded(noise),
  };
}

/** Gives each shipped kernel the slopes of its pair's stages around it. Budgets must be rising. */
export function withNextGroups(points: readonly Point[]): Point[] {
  const staged = points.filter(({ stages, plan }) => stages && !plan);
  const curves = splitBy(staged, ({ kernel }) => pairId(parseKernelId(kernel)!));
  return points.map((point) => {
    const curve: Point[] = curves.find((each) => each.includes(point)) ?? [];
    if (curve.length < 3) return point;
    const at = curve.indexOf(point);
    const near = curve.filter(
      ({ budget }, other) =>
        Math.abs(other - at) <= 1 || Math.abs(budget - point.budget) <= NEAR_GROUPS,
    );
    const rise = (time: (stages: Stages) => number): number =>
      rounded(Math.max(medianSlope(near.map(({ budget, stages }) => [budget, time(stages!)])), 0));
    const nextGroup = {
      costs: rise(({ prefix }) => prefix),
      saves: rise(({ tail, recompress }) => -tail - recompress),
    };
    return { ...point, nextGroup };
  });
}
