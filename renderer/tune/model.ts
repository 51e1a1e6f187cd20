/** The solver's predictions. All that are shown together assume the same data, or basis: the shown run's workload. */
import { useShallow } from 'zustand/shallow';
import type { Run } from '../../engine/runs/schema.ts';
import {
  type Basis,
  type KernelSpec,
  predictFloor,
  predictShipped,
  type Survival,
} from '../../solver/index.ts';
import { formatBytes } from '../kit/index.ts';

/** The basis of a run's predictions. Undefined means whole random blocks, for any workload that the solver cannot model. */
export function basisOf(run: Run | undefined): Basis | undefined {
  if (run?.workload.kind !== 'random') return undefined;
  const { kind, messageBytes, many } = run.workload;
  return { kind, messageBytes, many };
}

export function basisName(run: Run | undefined): string {
  const basis = basisOf(run);
  if (!basis) return 'random blocks';
  return `random messages of ${basis.many ? 'about ' : ''}${formatBytes(basis.messageBytes)}`;
}

/** Predictions are cached, since one takes milliseconds and a chart asks for dozens after every round. */
const solved = new Map<string, Survival>();

function remember(what: string, run: Run | undefined, solve: (basis?: Basis) => Survival) {
  const key = `${what} ${JSON.stringify(basisOf(run))}`;
  if (!solved.has(key)) solved.set(key, solve(basisOf(run)));
  return solved.get(key)!;
}

export function predicted(
  { isa, budget }: Pick<KernelSpec, 'isa' | 'budget'>,
  run: Run | undefined,
): Survival {
  return remember(`${isa}@${budget}`, run, (basis) => predictShipped(isa, budget, basis));
}

export function floorOf(run: Run | undefined): number {
  return remember('floor', run, predictFloor).tailEntry;
}

/** A run's basis. It stays the same object while its value is the same, though a sweep sends a new run each round. */
export function useBasis(run: Run | undefined): Basis | undefined {
  return useShallow(basisOf)(run);
}
