/**
 * The solver, in reading order:
 *
 *   condition-table, vectors   the published conditions, and the DVs that they belong to
 *   conditions, coverage       the tests that a filter could make, and what each is worth
 *   packing, groups, search    packing tests into vector loads, and searching for the best prefix
 *   bitslice/, terms           packing tests into bit planes instead, and the operations that this takes
 *   tail-entry, padding        how often a prefix lets a block through
 *   plan, plan-file, shipped   the results, and how they are kept
 *   plan-check, own-plan       plans that a user changes or writes
 *   predictions                what a plan should do on whole messages
 *   witness, witness-set       blocks that meet the conditions of chosen DVs, for tests
 *   recompression              a block and its partner step by step, for the lesson to draw
 *   dispatch, zero-tests       the order in which a build tries its kernels, and its shortcut for zeros
 *   emit/                      code, operations, prefix and tables describe a kernel; the rest print it
 */
export { formatCondition } from './conditions.ts';
export { FULL_RANKS } from './coverage.ts';
export { emitKernel } from './emit/kernel.ts';
export * from './kernel-id.ts';
export * from './own-plan.ts';
export { PlanError } from './plan-check.ts';
export * from './predictions.ts';
export { type Condition, FLOOR, type ModelPoint, type Plan, type Survival } from './plan.ts';
export { type Random, seededRandom, shuffled } from './random.ts';
export { MAX_LANES, type SearchOptions } from './search.ts';
export { compiledBudgets, KERNEL_PAIRS, shippedCurve, shippedPlan } from './shipped.ts';
export { dvNames, DVS } from './vectors.ts';
export { crowdedBlocks, witnessBlock } from './witness.ts';
