/** The selected kernel: the one that the slider sets, the charts mark and the inspector opens. */
import { useShallow } from 'zustand/shallow';
import type { Run } from '../../engine/runs/schema.ts';
import {
  compiledBudgets,
  type Compress,
  type Isa,
  KERNEL_PAIRS,
  type KernelPair,
  type KernelSpec,
  pairId,
} from '../../solver/index.ts';
import { useMachine } from '../shell/index.ts';
import { bestOf, specOf } from './points.ts';
import { useSettings } from './settings.ts';

export function findPair(pair: KernelPair): (typeof KERNEL_PAIRS)[number] | undefined {
  return KERNEL_PAIRS.find((known) => pairId(known) === pairId(pair));
}

export function canRun(pair: Partial<KernelPair>): boolean {
  const matches = ({ isa, compress }: KernelPair): boolean =>
    isa === (pair.isa ?? isa) && compress === (pair.compress ?? compress);
  return useMachine.getState().list?.kernels.some((k) => k.supported && matches(k)) ?? false;
}

/** The nearest kernel that this version has, since a run or a setting may be another's. */
function nearestKernel(wanted: KernelSpec | undefined): KernelSpec {
  const spec = wanted ?? specOf(useMachine.getState().list?.active ?? 'portable+scalar@0');
  const distance = (budget: number): number => Math.abs(budget - spec.budget);
  return {
    compress: findPair(spec) ? spec.compress : 'portable',
    isa: spec.isa,
    budget: compiledBudgets(spec.isa).reduce((a, b) => (distance(b) < distance(a) ? b : a)),
  };
}

export function useSelection(): KernelSpec {
  return useSettings(useShallow(({ selection }) => nearestKernel(selection)));
}

/** For a chart, which need not be drawn again when only the budget moves. */
export function useSelectedPair(): KernelPair {
  return useSettings(
    useShallow(({ selection }) => {
      const { compress, isa } = nearestKernel(selection);
      return { compress, isa };
    }),
  );
}

export function select({ compress, isa, budget }: KernelSpec): void {
  useSettings.setState({ selection: { compress, isa, budget } });
}

/** Budgets mean different things for different pairs, so each opens at its best one. */
export function selectPair(pair: KernelPair, run: Run | undefined): void {
  select({ ...pair, budget: bestOf(run, pair)?.budget ?? findPair(pair)?.defaultBudget ?? 0 });
}

/** The compression to go with another ISA: the same one, or the nearest that exists. */
export function compressFor(isa: Isa, current: Compress): Compress {
  if (findPair({ isa, compress: current })) return current;
  const hardware = KERNEL_PAIRS.find((pair) => pair.isa === isa && pair.compress !== 'portable');
  return hardware && (canRun(hardware) || !canRun({ isa })) ? hardware.compress : 'portable';
}
