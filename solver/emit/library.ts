/** Writes all the C that native/hash needs beside it, for a chosen set of kernels. */
import { range } from '../bits.ts';
import { FAMILIES, familyOf, FIRST_K } from '../bitslice/slices.ts';
import { kernelId, type KernelSpec, pairId } from '../kernel-id.ts';
import { type Architecture, compiledBudgets, KERNEL_PAIRS, shippedPair } from '../shipped.ts';
import { sieveTests } from '../sieve.ts';
import { DVS } from '../vectors.ts';
import { GENERATED_NOTE, hex, indent } from './c-text.ts';
import { groupsBody } from './groups.ts';
import { emitKernel, kernelSymbol } from './kernel.ts';
import { scalar } from './scalar.ts';

const GUARDS: Record<Architecture, string | undefined> = {
  any: undefined,
  x64: 'SHA1SCOPE_X64',
  arm64: 'SHA1SCOPE_ARM64',
};

/** Kernels share a compiler run, since reading the intrinsics' headers costs more than a kernel. */
const KERNELS_PER_UNIT = 16;

/** Each pair's default kernel, best first. */
export const DEFAULT_KERNELS: readonly KernelSpec[] = KERNEL_PAIRS.map(
  ({ compress, isa, defaultBudget }) => ({ compress, isa, budget: defaultBudget }),
);

/** Every budget of every pair, or for secondary builds only each default and the two ends. */
export function kernelsToBuild(budgets: 'all' | 'few'): KernelSpec[] {
  return KERNEL_PAIRS.flatMap(({ compress, isa, defaultBudget }) => {
    const all = compiledBudgets(isa);
    const chosen = budgets === 'all' ? all : [0, defaultBudget, all.at(-1)!];
    return chosen.map((budget) => ({ compress, isa, budget }));
  });
}

/** One line for each kernel, seen only by compilers for its architecture. */
function guardedLines(
  kernels: readonly KernelSpec[],
  line: (spec: KernelSpec) => string,
): string[] {
  const guards = kernels.map((spec) => GUARDS[shippedPair(spec)!.architecture]);
  return kernels.flatMap((spec, at) => [
    ...(guards[at] && guards[at] !== guards[at - 1] ? [`#ifdef ${guards[at]}`] : []),
    line(spec),
    ...(guards[at] && guards[at] !== guards[at + 1] ? ['#endif'] : []),
  ]);
}

function cFile(purpose: string, header: string, lines: readonly string[]): string {
  const top = [`/* ${purpose}`, ` * ${GENERATED_NOTE} */`, `#include "${header}"`, ''];
  return `${[...top, ...lines].join('\n')}\n`;
}

function vectorTable(): string {
  const rows = DVS.flatMap(({ name, difference, pivot }) => {
    const downFrom = (t: number): string =>
      range(16)
        .map((back) => hex(difference[t - back]!))
        .join(', ');
    return [`  /* ${name} */`, `  {{${downFrom(67)}},`, `   {${downFrom(15)}},`, `   ${pivot}},`];
  });
  return cFile('The message difference and pivot of each disturbance vector.', 'recompress.h', [
    'const sha1scope_dv sha1scope_dvs[SHA1SCOPE_DV_COUNT] = {',
    ...rows,
    '};',
    '',
    '/* The DV of each lane of a bit-sliced filter: sixteen lanes a family. */',
    'const uint8_t sha1scope_lane_dvs[64] = {',
    ...DVS.map((dv) => {
      const lane = 16 * FAMILIES.indexOf(familyOf(dv)) + dv.k - FIRST_K;
      return `  [${lane}] = ${dv.index}, /* ${dv.name} */`;
    }),
    '};',
  ]);
}

function sieve(): string {
  const groups = sieveTests().map((test) => [test]);
  return cFile('Tests that rule out every DV on a block of zeros.', 'kernel.h', [
    'uint32_t sha1scope_sieve(const sha1scope_slot *slot) {',
    ...groupsBody(groups, scalar, false).map(({ text }) => indent(text)),
    '}',
  ]);
}

function kernelList(kernels: readonly KernelSpec[], preferred: readonly KernelSpec[]): string {
  const pointer = (spec: KernelSpec): string => `  &${kernelSymbol(spec)},`;
  return cFile('The kernels of this build.', 'kernel.h', [
    ...guardedLines(kernels, (spec) => `extern const sha1scope_kernel ${kernelSymbol(spec)};`),
    '',
    'const sha1scope_kernel *const sha1scope_kernels[] = {',
    ...guardedLines(kernels, pointer),
    '};',
    'const size_t sha1scope_kernels_length = sizeof sha1scope_kernels / sizeof *sha1scope_kernels;',
    '',
    'const sha1scope_kernel *const sha1scope_preferred_kernels[] = {',
    ...guardedLines(preferred, pointer),
    '};',
  ]);
}

function kernelPath(spec: KernelSpec): string {
  return `kernels/${kernelId(spec).replaceAll(/\W/g, '-')}.inc`;
}

/**
 * File contents by relative path. Every `.c` among them is to be compiled, for any architecture.
 * Dispatch takes the first of `preferred` that the CPU can run.
 */
export function emitLibrary(
  kernels: readonly KernelSpec[],
  preferred: readonly KernelSpec[] = DEFAULT_KERNELS,
): Map<string, string> {
  const files = new Map([
    ['vectors.c', vectorTable()],
    ['sieve.c', sieve()],
    ['kernel-list.c', kernelList(kernels, preferred)],
    ...kernels.map((spec) => [kernelPath(spec), emitKernel(spec).source] as const),
  ]);
  for (const pair of KERNEL_PAIRS) {
    const ofPair = kernels.filter((spec) => pairId(spec) === pairId(pair));
    for (const unit of range(Math.ceil(ofPair.length / KERNELS_PER_UNIT))) {
      const members = ofPair.slice(unit * KERNELS_PER_UNIT, (unit + 1) * KERNELS_PER_UNIT);
      const includes = guardedLines(members, (spec) => `#include "${kernelPath(spec)}"`);
      files.set(
        `kernels-${pair.compress}-${pair.isa}-${unit}.c`,
        cFile(`Compiles ${pairId(pair)} kernels.`, 'kernel.h', includes),
      );
    }
  }
  return files;
}
