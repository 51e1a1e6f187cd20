/** The tails, the DVs' tables and a kernel's description, as far as they are the same in every language. */
import { range } from '../bits.ts';
import { familyBitOf } from '../bitslice/slices.ts';
import { kernelId } from '../kernel-id.ts';
import { testsOf } from '../packing.ts';
import { survivalOf, tailOf } from '../plan.ts';
import { shippedCurve } from '../shipped.ts';
import { DVS } from '../vectors.ts';
import type { Code } from './code.ts';
import { hex } from './text.ts';

export function percentInTail({ isa, groups, prefix }: Code): string {
  const { tailEntry } = groups ? survivalOf(testsOf(prefix)) : shippedCurve(isa)[prefix.length]!;
  return `${(100 * tailEntry).toFixed(2)}%`;
}

export const describeKernel = (code: Code): string =>
  `Kernel ${kernelId(code)}: ${percentInTail(code)} of random blocks enter its tail.`;

/** For each DV, its tests in the tail, each as word, bit, word, bit and XOR. */
export function tailsOf(code: Code): string[][] {
  const tail = tailOf(code.prefix);
  const byDv = DVS.map(({ index }) => tail.filter(({ mask }) => (mask >>> index) & 1));
  return byDv.map((tests) => tests.map(({ a, b, xor }) => [...a, ...b, xor].join(', ')));
}

/** The tails in Go or Rust, which have a row for each bit of the prefix's result. */
export function tailRows(code: Code, row: (dv: number, tests: string[]) => string) {
  const bits = DVS.map((dv) => (code.isa === 'bitslice' ? familyBitOf(dv) : dv.index));
  const rows = tailsOf(code).map((tests, dv) => `/* ${DVS[dv]!.name} */ ${row(dv, tests)},`);
  return range(Math.max(...bits) + 1).map((bit) => rows[bits.indexOf(bit)] ?? `${row(0, [])},`);
}

/** The DVs in Go or Rust. `row` gets one's pivot, and the first sixteen words of its difference. */
export function dvRows(row: (pivot: number, words: string) => string): string[] {
  const listed = (words: Uint32Array): string => Array.from(words.subarray(0, 16), hex).join(', ');
  return DVS.map((dv) => `/* ${dv.name} */ ${row(dv.pivot, listed(dv.difference))},`);
}
