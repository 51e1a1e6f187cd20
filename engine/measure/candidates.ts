/**
 * Which kernels a sweep times. The choice never depends on a measurement, so runs from different
 * days and machines hold the same kernels and can be compared point by point.
 */
import { type Kernel, KERNELS } from '../../native/kernels.ts';
import { pairId } from '../../solver/kernel-id.ts';
import { UserError } from '../errors.ts';
import { findKernel } from '../kernels.ts';
import type { SweepOptions } from './options.ts';

/** Steps from a pair's default budget: every one near it, and ever fewer on the slopes. */
const QUICK_STEPS = new Set([0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 23, 29, 36, 45, 56]);

/** Lists of one pair each, by rising budget. */
export function byPair(kernels: readonly Kernel[]): Kernel[][] {
  return [...new Set(kernels.map(pairId))].map((pair) =>
    kernels.filter((kernel) => pairId(kernel) === pair).toSorted((a, b) => a.budget - b.budget),
  );
}

function quickBudgets(pair: readonly Kernel[]): Kernel[] {
  const centre = pair.findIndex((kernel) => kernel.pairDefault);
  return pair.filter(
    (_, index) =>
      index === 0 || index === pair.length - 1 || QUICK_STEPS.has(Math.abs(index - centre)),
  );
}

export function candidates({ effort, isa, compress, kernels }: SweepOptions): Kernel[] {
  const pool = kernels ? [...new Set(kernels.map(findKernel))] : KERNELS;
  const pairs = byPair(
    pool.filter(
      (kernel) =>
        kernel.supported &&
        kernel.isa === (isa ?? kernel.isa) &&
        kernel.compress === (compress ?? kernel.compress),
    ),
  );
  if (pairs.length === 0) {
    const wanted = [compress, isa].filter(Boolean).join('+');
    throw new UserError(
      kernels
        ? `none of the named kernels uses ${wanted}; name kernels or a kind, not both`
        : `this CPU cannot run any ${wanted} kernel; "sha1scope kernels" lists what can run here`,
    );
  }
  // One ISA alone is few enough kernels to time them all.
  return effort === 'quick' && !isa && !kernels ? pairs.flatMap(quickBudgets) : pairs.flat();
}
