/** The kernels that the view offers. */
import { compiledBudgets, KERNEL_PAIRS, type KernelPair, widthOf } from '../../solver/index.ts';
import { useMachine } from '../shell/index.ts';
import type { Mode } from './settings.ts';

/** A mode's pairs, in order of preference. Wide kernels are left out for one message, which cannot fill their lanes. */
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

/** A pair's budgets in this build. For a pair of another architecture, they are those that its build would have. */
export function budgetsOf(pair: KernelPair): number[] {
  const built = builtKernels(pair).map(({ budget }) => budget);
  return built.length > 0 ? built.sort((a, b) => a - b) : compiledBudgets(pair);
}
