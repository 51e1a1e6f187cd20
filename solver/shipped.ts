/** The plans that are compiled into kernels. `npm run plans` writes them. */
import { range } from './bits.ts';
import { SLICE_PACKING } from './bitslice/search.ts';
import { type Isa, type KernelPair, LANES, pairId, widthOf } from './kernel-id.ts';
import { type Group, inLoadOrder } from './packing.ts';
import { type PlanStep, prefixAfter } from './plan-file.ts';
import { type ModelPoint, type Plan, planOf } from './plan.ts';
import slices from './plans/bitslice.json' with { type: 'json' };
import oneLane from './plans/lanes-1.json' with { type: 'json' };
import fourLanes from './plans/lanes-4.json' with { type: 'json' };
import eightLanes from './plans/lanes-8.json' with { type: 'json' };
import { vectorPacking } from './search.ts';

/** The results of a search, with the name of their file in plans/. */
function vectorPlans(lanes: number, steps: readonly PlanStep[]) {
  const packing = vectorPacking({ lanes, shape: 'per-lane-bits', effort: 'thorough' });
  return { file: `lanes-${lanes}.json`, packing, steps };
}

export const PLAN_SETS: Record<Isa, ReturnType<typeof vectorPlans>> = {
  scalar: vectorPlans(LANES.scalar, oneLane),
  sse2: vectorPlans(LANES.sse2, fourLanes),
  avx2: vectorPlans(LANES.avx2, eightLanes),
  neon: vectorPlans(LANES.neon, fourLanes),
  bitslice: { file: 'bitslice.json', packing: SLICE_PACKING, steps: slices },
  simd128: vectorPlans(LANES.simd128, fourLanes),
};

interface ShippedPair extends KernelPair {
  readonly architecture: 'any' | 'x64' | 'arm64' | 'wasm';
  /** Chosen from sweeps of real and simulated CPUs: see docs/performance.md. */
  readonly defaultBudget: number;
}

/** The shipped pairs, best first. Dispatch takes the first that the CPU supports; for a lone message, the first of width 1. */
export const KERNEL_PAIRS: readonly ShippedPair[] = [
  { compress: 'avx512x16', isa: 'bitslice', architecture: 'x64', defaultBudget: 52 },
  { compress: 'avx2x8', isa: 'bitslice', architecture: 'x64', defaultBudget: 44 },
  { compress: 'shanix2', isa: 'bitslice', architecture: 'x64', defaultBudget: 36 },
  { compress: 'shani', isa: 'bitslice', architecture: 'x64', defaultBudget: 36 },
  { compress: 'shani', isa: 'avx2', architecture: 'x64', defaultBudget: 14 },
  { compress: 'shani', isa: 'sse2', architecture: 'x64', defaultBudget: 26 },
  { compress: 'shani', isa: 'scalar', architecture: 'x64', defaultBudget: 60 },
  { compress: 'sse2x4', isa: 'bitslice', architecture: 'x64', defaultBudget: 36 },
  { compress: 'portable', isa: 'avx2', architecture: 'x64', defaultBudget: 16 },
  { compress: 'portable', isa: 'bitslice', architecture: 'x64', defaultBudget: 36 },
  { compress: 'portable', isa: 'sse2', architecture: 'x64', defaultBudget: 20 },
  { compress: 'armv8x2', isa: 'bitslice', architecture: 'arm64', defaultBudget: 36 },
  { compress: 'armv8', isa: 'bitslice', architecture: 'arm64', defaultBudget: 32 },
  { compress: 'armv8', isa: 'neon', architecture: 'arm64', defaultBudget: 19 },
  { compress: 'armv8', isa: 'scalar', architecture: 'arm64', defaultBudget: 60 },
  { compress: 'neonx4', isa: 'bitslice', architecture: 'arm64', defaultBudget: 36 },
  { compress: 'portable', isa: 'neon', architecture: 'arm64', defaultBudget: 20 },
  { compress: 'simd128x4', isa: 'bitslice', architecture: 'wasm', defaultBudget: 36 },
  { compress: 'portable', isa: 'simd128', architecture: 'wasm', defaultBudget: 16 },
  { compress: 'portable', isa: 'scalar', architecture: 'any', defaultBudget: 70 },
];

export function shippedPair(pair: KernelPair): ShippedPair | undefined {
  return KERNEL_PAIRS.find((candidate) => pairId(candidate) === pairId(pair));
}

/** A scalar group is a single test, so scalar kernels are compiled at only every tenth budget. */
const SCALAR_STEP = 10;

/** Wide kernels are compiled at only these budgets and the full one, since each takes the compiler several times as long. */
const WIDE_BUDGETS = [20, 28, 36, 44, 52, 58];

export function compiledBudgets({ compress, isa }: KernelPair): number[] {
  const full = PLAN_SETS[isa].steps.length - 1;
  if (widthOf(compress) > 1) return [...WIDE_BUDGETS, full];
  return range(full + 1).filter(
    (budget) => isa !== 'scalar' || budget % SCALAR_STEP === 0 || budget === full,
  );
}

/** The model's figures for each budget, from 0 to the first at which the prefix holds all conditions. */
export function shippedCurve(isa: Isa): ModelPoint[] {
  return PLAN_SETS[isa].steps.map(({ drop: _drop, add: _add, ...point }) => point);
}

/** The shipped prefix of a budget. A budget larger than all conditions need gets the complete prefix. */
export function shippedGroups(isa: Isa, budget: number): Group[] {
  if (!Number.isInteger(budget) || budget < 0) {
    throw new RangeError(`a budget is a whole number of 0 or more, not ${budget}`);
  }
  const { steps, packing } = PLAN_SETS[isa];
  return inLoadOrder(prefixAfter(steps.slice(0, budget + 1), packing));
}

export function shippedPlan(isa: Isa, budget: number): Plan {
  const prefix = shippedGroups(isa, budget);
  return { ...planOf(prefix, LANES[isa], PLAN_SETS[isa].steps[prefix.length]), budget };
}
