/** Looks up a run's points by pair and by kernel. The points of a user's own plans are kept apart. */
import {
  kernelId,
  type KernelPair,
  type KernelSpec,
  pairId,
  parseKernelId,
} from '../../../solver/kernel-id.ts';
import type { Point, Run, Throughput } from '../schema.ts';

/** Parses a kernel id that is known to have a budget, as all do in a run and in the engine's list. */
export const specOf = (kernel: string): KernelSpec => parseKernelId(kernel) as KernelSpec;

export const fastestFirst = (a: Throughput, b: Throughput): number => b.mibPerSec - a.mibPerSec;

export const fastest = <Timed extends Throughput>(all: readonly Timed[]): Timed =>
  all.toSorted(fastestFirst)[0]!;

export const shippedPoints = (run: Run | undefined): Point[] =>
  run?.points.filter(({ plan }) => !plan) ?? [];

export const ownPoints = (run: Run | undefined): Point[] =>
  run?.points.filter(({ plan }) => plan) ?? [];

/** The pairs that the run has timed: `first`, if it is one of them, and then from the fastest down. */
export function pairsOf(run: Run | undefined, first?: KernelPair): KernelPair[] {
  const ranked = shippedPoints(run).sort(fastestFirst);
  const ids = new Set(ranked.map(({ kernel }) => pairId(specOf(kernel))));
  const lead = first && ids.delete(pairId(first)) ? [pairId(first)] : [];
  return [...lead, ...ids].map(specOf);
}

/** One pair's curve, in order of budget. */
export function pointsOf(run: Run | undefined, pair: KernelPair): Point[] {
  const points = shippedPoints(run).filter(({ kernel }) => kernel.startsWith(`${pairId(pair)}@`));
  return points.sort((a, b) => a.budget - b.budget);
}

export function pointOf(run: Run | undefined, spec: KernelSpec): Point | undefined {
  const id = kernelId(spec);
  return run?.points.find(({ kernel, plan }) => kernel === id && !plan);
}

export function recommendedPoint(run: Run | undefined): Point | undefined {
  return run?.recommended ? pointOf(run, specOf(run.recommended.kernel)) : undefined;
}

/** The CPU whose simulation gave this kernel its figure, if one did. */
export function simulatedOn(run: Run | undefined, spec: KernelSpec): string | undefined {
  return run?.machine.simulated && pointOf(run, spec) ? run.machine.cpu : undefined;
}

/** The plateau's budgets for one pair, as stretches in which no timed budget is left out. */
export function plateauRanges(run: Run, pair: KernelPair): [from: number, to: number][] {
  const ranges: [number, number][] = [];
  let open: [number, number] | undefined;
  for (const { kernel, budget } of pointsOf(run, pair)) {
    if (!run.recommended?.plateau.includes(kernel)) open = undefined;
    else if (open) open[1] = budget;
    else ranges.push((open = [budget, budget]));
  }
  return ranges;
}
