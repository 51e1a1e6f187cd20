import type { Kernel } from '../native/binding.ts';
import { core } from '../native/core.ts';
import { pairId, parseKernelId } from '../solver/kernel-id.ts';
import { UserError } from './errors.ts';
import { readSetting, writeSetting } from './settings.ts';

export type { Kernel };

const REMEDY = '"sha1scope kernels" lists what can run here';

/** A machine has one default kernel for a lone message, and one for many at once. */
export type Use = 'one' | 'many';

const SETTINGS = { one: 'kernel', many: 'kernel-many' } as const;

let listed: readonly Kernel[] | undefined;

/** Every kernel of the core that runs. */
export const compiledKernels = (): readonly Kernel[] => (listed ??= core().binding.listKernels());

/** The kernel that dispatch picks on this CPU. */
export function builtInKernel(use: Use = 'one'): Kernel {
  const kernel = compiledKernels().find((each) =>
    use === 'many' ? each.defaultMany : each.default,
  );
  if (!kernel) throw new Error('the native core names no default kernel');
  return kernel;
}

/** The kernel with this id, which may leave out `@BUDGET`. Throws unless this CPU can run it. */
export function findKernel(id: string): Kernel {
  const wanted = parseKernelId(id);
  if (!wanted) {
    throw new UserError(`${JSON.stringify(id)} is not a kernel id like shani+sse2@32; ${REMEDY}`);
  }
  const pair = compiledKernels().filter((kernel) => pairId(kernel) === pairId(wanted));
  if (!pair.some((kernel) => kernel.supported)) {
    throw new UserError(`this CPU cannot run kernel ${id}; ${REMEDY}`);
  }
  const kernel = pair.find(({ budget, pairDefault }) =>
    wanted.budget === undefined ? pairDefault : budget === wanted.budget,
  );
  if (!kernel) {
    throw new UserError(`${pairId(wanted)} is not compiled for budget ${wanted.budget}; ${REMEDY}`);
  }
  return kernel;
}

/** Sets this machine's default, or with null clears it. Returns a notice if that was not saved. */
export function chooseKernel(id: string | null, use: Use = 'one'): string | undefined {
  return writeSetting(SETTINGS[use], id === null ? null : findKernel(id).id);
}

/** The named kernel, or this machine's default. Without a name it reads a file, so keep the answer. */
export function resolveKernel(id?: string, use: Use = 'one'): Kernel {
  if (id !== undefined) return findKernel(id);
  // The user's choice is ignored if this CPU cannot run it, as when one home folder serves many machines.
  const chosen = readSetting(SETTINGS[use]);
  const kernel = compiledKernels().find((each) => each.id === chosen && each.supported);
  return kernel ?? builtInKernel(use);
}
