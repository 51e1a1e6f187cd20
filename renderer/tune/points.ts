/** Questions that the view asks of a run. A user's own plan is on no curve, and no kernel's point. */
import type { Point, Run } from '../../engine/runs/schema.ts';
import { type KernelPair, type KernelSpec, kernelId, pairId } from '../../solver/index.ts';
import { specOf } from '../measurement/index.ts';

function shippedPoints(run: Run | undefined): Point[] {
  return run?.points.filter(({ plan }) => !plan) ?? [];
}

export function ownPoints(run: Run | undefined): Point[] {
  return run?.points.filter(({ plan }) => plan) ?? [];
}

/** The pairs that the run has timed, the fastest first. */
export function pairsOf(run: Run | undefined): KernelPair[] {
  const points = shippedPoints(run).sort((a, b) => b.mibPerSec - a.mibPerSec);
  const pairs = points.map(({ kernel }) => specOf(kernel));
  return [...new Map(pairs.map((spec) => [pairId(spec), spec])).values()].map(
    ({ compress, isa }) => ({ compress, isa }),
  );
}

/** In order of budget. */
export function pointsOf(run: Run | undefined, pair: KernelPair): Point[] {
  const prefix = `${pairId(pair)}@`;
  const points = shippedPoints(run).filter(({ kernel }) => kernel.startsWith(prefix));
  return points.sort((a, b) => a.budget - b.budget);
}

export function pointOf(run: Run | undefined, spec: KernelSpec): Point | undefined {
  const id = kernelId(spec);
  return run?.points.find(({ kernel, plan }) => kernel === id && !plan);
}

export function recommendedPoint(run: Run | undefined): Point | undefined {
  return run?.recommended ? pointOf(run, specOf(run.recommended.kernel)) : undefined;
}

/** The recommended kernel if it is of this pair, or else the pair's fastest. None on few samples. */
export function bestOf(run: Run | undefined, pair: KernelPair): Point | undefined {
  if (!run?.recommended) return undefined;
  const points = pointsOf(run, pair).filter(({ interval }) => interval ?? run.machine.simulated);
  const recommended = points.find(({ kernel }) => kernel === run.recommended?.kernel);
  return recommended ?? points.sort((a, b) => b.mibPerSec - a.mibPerSec)[0];
}

/** The share of the fastest kernel's speed that the plateau's slowest one gives up. */
export function plateauLoss(run: Run): number {
  const speeds = (points: Point[]): number[] => points.map(({ mibPerSec }) => mibPerSec);
  const all = shippedPoints(run);
  const tied = all.filter(({ kernel }) => run.recommended?.plateau.includes(kernel));
  return 1 - Math.min(...speeds(tied)) / Math.max(...speeds(all));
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
