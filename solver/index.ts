/**
 * The solver, in reading order:
 *
 *   vectors, condition-table   the two things that come from the literature
 *   conditions, coverage       the tests that a filter could make, and what each is worth
 *   packing, groups, search    packing them into vector loads
 *   bitslice/                  packing them into bit planes instead
 *   tail-entry, padding        how often a prefix lets a block through
 *   plan, plan-file, shipped   the results, and how they are kept
 *   plan-check, own-plan       plans that a user changes or writes
 *   dispatch                   the order in which a build tries its kernels
 *   predictions                what a plan should do on whole messages
 *   witness, witness-set       blocks that exercise them
 *   recompression              a block and its partner step by step, for the lesson to draw
 *   terms, emit/               a group's operations, and their text in each language
 */
export { formatCondition } from './conditions.ts';
export { FULL_RANKS } from './coverage.ts';
export { emitKernel } from './emit/kernel.ts';
export type { Shape } from './groups.ts';
export * from './kernel-id.ts';
export * from './own-plan.ts';
export { PlanError } from './plan-check.ts';
export * from './predictions.ts';
export { type Condition, FLOOR, type ModelPoint, type Plan, type Survival } from './plan.ts';
export { type Random, seededRandom, shuffled } from './random.ts';
export { type Effort, MAX_LANES, type SearchOptions } from './search.ts';
export { compiledBudgets, KERNEL_PAIRS, shippedCurve, shippedPlan } from './shipped.ts';
export { dvNames, DVS } from './vectors.ts';
export { crowdedBlocks, witnessBlock } from './witness.ts';
