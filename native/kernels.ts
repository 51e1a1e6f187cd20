import type { Kernel } from './binding.ts';
import { core } from './core.ts';

export type { Kernel };

let listed: readonly Kernel[] | undefined;

/** Every kernel of the core that runs. */
export const compiledKernels = (): readonly Kernel[] => (listed ??= core().binding.listKernels());
