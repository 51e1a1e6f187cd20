/** The kernels that the view offers. */
import { compiledBudgets, KERNEL_PAIRS, type KernelPair, widthOf } from '../../solver/index.ts';
import { useMachine } from '../shell/index.ts';
import { useSettings } from './settings.ts';

/** This mode's pairs, in order of preference. Wide kernels are left out for one message, which cannot fill their lanes. */
export function modePairs(): typeof KERNEL_PAIRS {
  const { mode } = useSettings.getState();
  return KERNEL_PAIRS.filter(({ compress }) => mode === 'many' || widthOf(compress) === 1);
}

/** The pair to run a plan of this ISA on: with the wanted compression, or else the best that there is. */
export function pairFor(isa: KernelPair['isa'], wanted: KernelPair['compress']): KernelPair {
  const pairs = modePairs().filter((pair) => pair.isa === isa);
  return pairs.find(({ compress }) => compress === wanted) ?? pairs.find(canRun) ?? pairs[0]!;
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
