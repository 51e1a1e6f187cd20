/** The kernels that the view offers. */
import { compiledBudgets, KERNEL_PAIRS, type KernelPair, widthOf } from '../../solver/index.ts';
import { useMachine } from '../shell/index.ts';
import type { Mode } from './settings.ts';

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
