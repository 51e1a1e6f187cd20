/** The selected kernel: the one that the slider sets, the charts mark and the inspector opens. */
import { useShallow } from 'zustand/shallow';
import type { Run } from '../../engine/runs/schema.ts';
import {
  compiledBudgets,
  KERNEL_PAIRS,
  type KernelPair,
  type KernelSpec,
  pairId,
  widthOf,
} from '../../solver/index.ts';
import { specOf } from '../measurement/index.ts';
import { useMachine } from '../shell/index.ts';
import { bestOf, pairsOf } from './points.ts';
import { type Mode, type Settings, setForMode, useSettings } from './settings.ts';
import { standInFor, useSaved } from './shown.ts';

/** In order of preference. A wide kernel does nothing for a lone message. */
export function pairsFor(mode: Mode): (typeof KERNEL_PAIRS)[number][] {
  return KERNEL_PAIRS.filter(({ compress }) => mode === 'many' || widthOf(compress) === 1);
}

function builtKernels(pair: KernelPair) {
  const kernels = useMachine.getState().list?.kernels ?? [];
  return kernels.filter(({ compress, isa }) => compress === pair.compress && isa === pair.isa);
}

export function canRun(pair: KernelPair): boolean {
  return builtKernels(pair).some(({ supported }) => supported);
}

/** Those of this build, or for another architecture's pair those that its build would have. */
export function budgetsOf(pair: KernelPair): number[] {
  const built = builtKernels(pair).map(({ budget }) => budget);
  return built.length > 0 ? built.sort((a, b) => a - b) : compiledBudgets(pair);
}

/** The nearest kernel that this version has, since a run or a setting may be another's. */
function selectionIn(settings: Settings, recommended: string | undefined): KernelSpec {
  const { list } = useMachine.getState();
  const active = (settings.mode === 'many' ? list?.activeMany : list?.active) ?? '';
  const wanted =
    settings[settings.mode].selection ?? specOf(recommended ?? (active || 'portable+scalar@0'));
  const known = KERNEL_PAIRS.some((pair) => pairId(pair) === pairId(wanted));
  const pair = { compress: known ? wanted.compress : 'portable', isa: wanted.isa } as const;
  const distance = (budget: number): number => Math.abs(budget - wanted.budget);
  return { ...pair, budget: budgetsOf(pair).reduce((a, b) => (distance(b) < distance(a) ? b : a)) };
}

export function useSelection(): KernelSpec {
  const recommended = useSaved()?.run.recommended?.kernel;
  return useSettings(useShallow((settings) => selectionIn(settings, recommended)));
}

/** For a chart, which need not be drawn again when only the budget moves. */
export function useSelectedPair(): KernelPair {
  const recommended = useSaved()?.run.recommended?.kernel;
  return useSettings(
    useShallow((settings) => {
      const { compress, isa } = selectionIn(settings, recommended);
      return { compress, isa };
    }),
  );
}

export function select({ compress, isa, budget }: KernelSpec): void {
  setForMode({ selection: { compress, isa, budget } });
}

/**
 * Selects one of these pairs: the run's fastest, or else the first that this CPU can run. Budgets
 * mean different things for different pairs, so each opens at its best one.
 */
export function selectAmong(pairs: typeof KERNEL_PAIRS, run: Run | undefined): void {
  const timed = pairsOf(run).flatMap((each) =>
    pairs.filter((pair) => pairId(pair) === pairId(each)),
  );
  const pair = timed[0] ?? pairs.find(canRun) ?? pairs[0];
  if (!pair) return;
  const best = bestOf(standInFor(pair)?.run ?? run, pair);
  select({ ...pair, budget: best?.budget ?? pair.defaultBudget });
}
