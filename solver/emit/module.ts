/** What the emitters for Go and Rust share: a kernel's prefix and tables, in neither language yet. */
import { range } from '../bits.ts';
import { familyBitOf } from '../bitslice/slices.ts';
import { kernelId } from '../kernel-id.ts';
import { groupsOfKernel, type KernelRecipe, planOfKernel } from '../own-plan.ts';
import { tailOf } from '../plan.ts';
import type { Term } from '../terms.ts';
import { type DisturbanceVector, DVS } from '../vectors.ts';
import { loopOf } from './code.ts';
import { neon, scalar, x86 } from './operations.ts';
import { ALL_ROUNDS, groupSteps, LAST_ROUNDS, sliceSteps, type Step } from './steps.ts';
import { hex } from './text.ts';

export const describeKernel = (spec: KernelRecipe): string =>
  `Kernel ${kernelId(spec)}: ${(100 * planOfKernel(spec).tailEntry).toFixed(2)}% of random blocks enter its tail.`;

export interface Prefix {
  readonly steps: readonly Step[];
  /** The variables that hold the result: a vector of `dead` DVs, or two halves of the living ones. */
  readonly results: readonly ['dead'] | readonly ['low', 'high'];
}

const declare = (variable: string, term: Term): Step => ({
  assignment: { variable, term, declares: true },
});

/** A kernel's prefix as steps. With `rounds`, the SHA-1 rounds of the kernel's loop run among the groups. */
export function prefixOf(spec: KernelRecipe, rounds: boolean): Prefix {
  const groups = groupsOfKernel(spec);
  const halves = (steps: Step[], low: Term, high: Term): Prefix => ({
    steps: [...steps, declare('low', low), declare('high', high)],
    results: ['low', 'high'],
  });
  if (spec.isa === 'bitslice') {
    const { steps, families } = sliceSteps(groups, LAST_ROUNDS);
    return halves(steps, ['or', ...families.slice(0, 2)], ['or', ...families.slice(2)]);
  }
  const among = rounds && loopOf(spec) ? ALL_ROUNDS : [];
  if (spec.isa === 'scalar') {
    const opening = [declare('dead', ['mask', 0]), declare('alive', ['mask', -1])];
    const steps = [...opening, ...groupSteps(groups, scalar, among)];
    return halves(steps, ['not', ['or', 'dead', ['not', 'alive']]], ['mask', 0]);
  }
  const steps = groupSteps(groups, spec.isa === 'neon' ? neon : x86, among);
  return { steps: [declare('dead', ['zero']), ...steps], results: ['dead'] };
}

/** A comment in Go, Rust or Go's assembly. */
export const commentLines = (comment: readonly string[]): string[] =>
  comment.length > 0 ? comment.map((line) => `// ${line}`) : [''];

/**
 * A kernel's table of tails, with a row for each bit of its prefix's result. `row` gets a DV's
 * number, and its tests as word, bit, word, bit and XOR.
 */
export function tailRows(
  spec: KernelRecipe,
  row: (dv: number, tests: string[]) => string,
): string[] {
  const tail = tailOf(groupsOfKernel(spec));
  const bitOf = (dv: DisturbanceVector): number =>
    spec.isa === 'bitslice' ? familyBitOf(dv) : dv.index;
  return range(Math.max(...DVS.map(bitOf)) + 1).flatMap((bit) => {
    const dv = DVS.find((each) => bitOf(each) === bit);
    if (!dv) return [row(0, [])];
    const tests = tail.filter(({ mask }) => (mask >>> dv.index) & 1);
    const texts = tests.map(({ a, b, xor }) => [...a, ...b, xor].join(', '));
    return [`/* ${dv.name} */ ${row(dv.index, texts)}`];
  });
}

/** A row for each DV. `row` gets its pivot, and the first sixteen words of its difference. */
export function dvRows(row: (pivot: number, words: string) => string): string[] {
  return DVS.map(
    ({ name, pivot, difference }) =>
      `/* ${name} */ ${row(pivot, Array.from(difference.subarray(0, 16), hex).join(', '))}`,
  );
}
