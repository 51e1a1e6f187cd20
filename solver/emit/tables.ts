/** What is written beside a prefix, in no language yet. */
import { range } from '../bits.ts';
import { familyBitOf } from '../bitslice/slices.ts';
import { kernelId } from '../kernel-id.ts';
import { groupsOfKernel, type KernelRecipe, planOfKernel } from '../own-plan.ts';
import { tailOf } from '../plan.ts';
import { type DisturbanceVector, DVS } from '../vectors.ts';
import { hex } from './text.ts';

export const percentInTail = (spec: KernelRecipe): string =>
  `${(100 * planOfKernel(spec).tailEntry).toFixed(2)}%`;

export const describeKernel = (spec: KernelRecipe): string =>
  `Kernel ${kernelId(spec)}: ${percentInTail(spec)} of random blocks enter its tail.`;

/** For each DV, its tests in the tail, each as word, bit, word, bit and XOR. */
export function tailsOf(spec: KernelRecipe): string[][] {
  const tail = tailOf(groupsOfKernel(spec));
  const byDv = DVS.map(({ index }) => tail.filter(({ mask }) => (mask >>> index) & 1));
  return byDv.map((tests) => tests.map(({ a, b, xor }) => [...a, ...b, xor].join(', ')));
}

/** The tails in Go or Rust, which have a row for each bit of the prefix's result. */
export function tailRows(spec: KernelRecipe, row: (dv: number, tests: string[]) => string) {
  const bits = DVS.map((dv) => (spec.isa === 'bitslice' ? familyBitOf(dv) : dv.index));
  const rows = tailsOf(spec).map((tests, dv) => `/* ${DVS[dv]!.name} */ ${row(dv, tests)},`);
  return range(Math.max(...bits) + 1).map((bit) => rows[bits.indexOf(bit)] ?? `${row(0, [])},`);
}

/** The DVs in Go or Rust. `row` gets one's pivot, and the first sixteen words of its difference. */
export function dvRows(row: (pivot: number, words: string) => string): string[] {
  const wordsOf = ({ difference }: DisturbanceVector): string =>
    Array.from(difference.subarray(0, 16), hex).join(', ');
  return DVS.map((dv) => `/* ${dv.name} */ ${row(dv.pivot, wordsOf(dv))},`);
}
