/** One DV's conditions as a kernel tests them, and what a block makes of each. */
import type { Bit, Test } from '../../solver/conditions.ts';
import { testsByDv } from '../../solver/coverage.ts';
import { type KernelSpec, parseKernelId } from '../../solver/kernel-id.ts';
import { testsOf } from '../../solver/packing.ts';
import { tailOf } from '../../solver/plan.ts';
import { scheduleOf } from '../../solver/schedule.ts';
import { shippedGroups } from '../../solver/shipped.ts';
import type { DisturbanceVector } from '../../solver/vectors.ts';
import { bytesOf } from '../../solver/recompression.ts';

export interface CheckedCondition extends Test {
  /** The number of the prefix group that tests the condition. Undefined if the tail does. */
  readonly group: number | undefined;
  readonly held: boolean;
}

export interface Checked {
  readonly kernel: KernelSpec;
  /** The block's schedule. */
  readonly words: Uint32Array;
  /** The prefix's conditions, then the tail's. None follows from the others. */
  readonly conditions: readonly CheckedCondition[];
}

/** Plans are cached, since deriving one takes milliseconds and a window meets only a kernel or two. */
const plans = new Map<string, ReturnType<typeof derivePlan>>();

function derivePlan(kernelId: string) {
  const kernel = parseKernelId(kernelId) as KernelSpec;
  const groups = shippedGroups(kernel.isa, kernel.budget);
  return { kernel, groups, prefixByDv: testsByDv(testsOf(groups)), wholeTail: tailOf(groups) };
}

export function checkConditions(data: string, dv: DisturbanceVector, kernelId: string): Checked {
  if (!plans.has(kernelId)) plans.set(kernelId, derivePlan(kernelId));
  const { kernel, groups, prefixByDv, wholeTail } = plans.get(kernelId)!;
  const words = scheduleOf(bytesOf(data));
  const valueOf = ([word, bit]: Bit): number => (words[word]! >>> bit) & 1;
  const check = (test: Test, group?: number): CheckedCondition => {
    return { ...test, group, held: (valueOf(test.a) ^ valueOf(test.b)) === test.xor };
  };
  const groupOf = (test: Test): number => groups.findIndex((group) => group.includes(test));
  const conditions = [
    ...prefixByDv[dv.index]!.map((test) => check(test, groupOf(test))),
    ...wholeTail.filter(({ mask }) => (mask >>> dv.index) & 1).map((test) => check(test)),
  ];
  return { kernel, words, conditions };
}
