/** Questions that the view asks of a run. */
import type { Point, Run } from '../../engine/runs/schema.ts';
import {
  type KernelPair,
  type KernelSpec,
  kernelId,
  pairId,
  parseKernelId,
} from '../../solver/index.ts';

/** Every id in a run, and in the engine's list, is a whole one. */
export function specOf(kernel: string): KernelSpec {
  return parseKernelId(kernel) as KernelSpec;
}

/** In order of budget. */
export function pointsOf(run: Run | undefined, pair: KernelPair): Point[] {
  const prefix = `${pairId(pair)}@`;
  const points = run?.points.filter(({ kernel }) => kernel.startsWith(prefix)) ?? [];
  return points.sort((a, b) => a.budget - b.budget);
}

export function pointOf(run: Run | undefined, spec: KernelSpec): Point | undefined {
  const id = kernelId(spec);
  return run?.points.find(({ kernel }) => kernel === id);
}

/** The recommended kernel if it is of this pair, or else the pair's fastest. */
export function bestOf(run: Run | undefined, pair: KernelPair): Point | undefined {
  const points = pointsOf(run, pair);
  const recommended = points.find(({ kernel }) => kernel === run?.recommended.kernel);
  return recommended ?? points.sort((a, b) => b.mibPerSec - a.mibPerSec)[0];
}

/** The plateau's budgets for one pair, as stretches in which no timed budget is left out. */
export function plateauRanges(run: Run, pair: KernelPair): [from: number, to: number][] {
  const ranges: [number, number][] = [];
  let open: [number, number] | undefined;
  for (const { kernel, budget } of pointsOf(run, pair)) {
    if (!run.recommended.plateau.includes(kernel)) open = undefined;
    else if (open) open[1] = budget;
    else ranges.push((open = [budget, budget]));
  }
  return ranges;
}
