/** Writes all the C that native/hash needs beside it, for a chosen set of kernels. */
import { range } from '../bits.ts';
import { familyBitOf } from '../bitslice/slices.ts';
import { existsIn, kernelId, type KernelSpec, type Language, widthOf } from '../kernel-id.ts';
import { compiledBudgets, KERNEL_PAIRS, shippedPair } from '../shipped.ts';
import { zeroTests } from '../zero-tests.ts';
import { DVS } from '../vectors.ts';
import { groupsBody } from './c-prefix.ts';
import { type CodeSpec, codeSymbol, headersKey, homeOf, nameOf, narrowerCodes } from './code.ts';
import { emitKernel } from './kernel.ts';
import { GENERATED_NOTE, hex, indent } from './text.ts';

/** Kernels share a translation unit, since parsing the intrinsics' headers takes longer than compiling a kernel. */
const KERNELS_PER_UNIT = 16;

/** Each pair's default kernel, best first. */
export const DEFAULT_KERNELS: readonly KernelSpec[] = KERNEL_PAIRS.map(
  ({ compress, isa, defaultBudget }) => ({ compress, isa, budget: defaultBudget }),
);

/** The default bit-sliced budget in Go and Rust. They recompress one block at a time, so a longer prefix pays there. */
const BITSLICE_BUDGET_IN_MODULES = 44;

export function defaultKernelsIn(lang: Language): KernelSpec[] {
  return DEFAULT_KERNELS.filter((spec) => existsIn(lang, spec)).map((spec) =>
    lang !== 'c' && spec.isa === 'bitslice'
      ? { ...spec, budget: BITSLICE_BUDGET_IN_MODULES }
      : spec,
  );
}

/**
 * The kernels to compile. `all` takes every budget of each native pair, and `few` only its default, lowest and highest.
 * `wasm` takes every budget of the WebAssembly pairs and only the default of the others, since the module must stay small.
 */
export function kernelsToBuild(budgets: 'all' | 'few' | 'wasm'): KernelSpec[] {
  return KERNEL_PAIRS.flatMap(({ compress, isa, architecture, defaultBudget }) => {
    const all = compiledBudgets({ compress, isa });
    const whole = budgets === (architecture === 'wasm' ? 'wasm' : 'all');
    const ends = budgets === 'wasm' ? [] : [all[0]!, all.at(-1)!];
    const chosen = all.filter(
      (budget) => whole || budget === defaultBudget || ends.includes(budget),
    );
    return chosen.map((budget) => ({ compress, isa, budget }));
  });
}

/** One line for each kernel, seen only by compilers for its architecture. */
function guardedLines(kernels: readonly CodeSpec[], line: (spec: CodeSpec) => string): string[] {
  const guards = kernels.map((spec) => homeOf(spec)?.guard);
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
    return [`  {{${downFrom(67)}},`, `   {${downFrom(15)}}, ${pivot}}, /* ${name} */`];
  });
  return cFile(
    'The message difference and pivot of each disturbance vector.',
    'recompress/recompress.h',
    [
      'const sha1scope_dv sha1scope_dvs[SHA1SCOPE_DV_COUNT] = {',
      ...rows,
      '};',
      '',
      "/* The DV of each bit of a bit-sliced prefix's result: sixteen bits a family. */",
      'const uint8_t sha1scope_family_dvs[64] = {',
      ...DVS.map((dv) => `  [${familyBitOf(dv)}] = ${dv.index}, /* ${dv.name} */`),
      '};',
    ],
  );
}

function zeroTestsFile(): string {
  const groups = zeroTests().map((test) => [test]);
  return cFile('Tests that rule out every DV on a block of zeros.', 'kernel.h', [
    'uint32_t sha1scope_zero_tests(const sha1scope_slot *slot) {',
    ...groupsBody(groups, 'scalar', false).map(({ text }) => indent(text)),
    '}',
  ]);
}

function kernelRecord(spec: CodeSpec): string {
  const { compress, isa, budget } = spec;
  const isDefault = shippedPair(spec)?.defaultBudget === budget;
  const names = [kernelId(spec), compress, isa].map((name) => `"${name}"`);
  const fields = [...names, budget, widthOf(compress), isDefault, `&${codeSymbol(spec)}`];
  return `static const sha1scope_kernel ${nameOf(spec)} = {${fields.join(', ')}};`;
}

/** The kernels that dispatch tries for one message and for many, best first. */
export interface Preferences {
  readonly one: readonly CodeSpec[];
  readonly many: readonly CodeSpec[];
  readonly manyWithoutFullAvx2: readonly CodeSpec[];
}

/**
 * The order for CPUs with narrow vector units. Where AVX2 runs in halves, `shanix2` is faster than `avx2x8`, so it moves
 * ahead. On an ARM core with few vector pipes, two chains are slower than one, so `armv8x2` is dropped.
 */
export function twoChainsBeforeAvx2<Spec extends CodeSpec>(kernels: readonly Spec[]): Spec[] {
  const chains = kernels.filter(({ compress }) => compress === 'shanix2');
  const moved = kernels.flatMap((spec) =>
    spec.compress === 'avx2x8' ? [...chains, spec] : [spec],
  );
  return [...new Set(moved)].filter(({ compress }) => compress !== 'armv8x2');
}

export const DEFAULT_PREFERENCES: Preferences = {
  one: DEFAULT_KERNELS.filter(({ compress }) => widthOf(compress) === 1),
  many: DEFAULT_KERNELS,
  manyWithoutFullAvx2: twoChainsBeforeAvx2(DEFAULT_KERNELS),
};

function kernelList(kernels: readonly CodeSpec[], preferred: Preferences): string {
  const list = (name: string, members: readonly CodeSpec[]): string[] => {
    const entries = guardedLines(members, (spec) => `  &${nameOf(spec)},`);
    const opening = `const sha1scope_kernel *const sha1scope_${name}[] = {`;
    return members.length > 0 ? ['', opening, ...entries, '};'] : [];
  };
  return cFile('The kernels of this build.', 'kernel.h', [
    ...guardedLines(kernels, (spec) => `extern const sha1scope_code ${codeSymbol(spec)};`),
    '',
    ...guardedLines(kernels, kernelRecord),
    ...list('kernels', kernels),
    'const size_t sha1scope_kernels_length = sizeof sha1scope_kernels / sizeof *sha1scope_kernels;',
    ...list('preferred_for_one', preferred.one),
    ...list('preferred_for_many', preferred.many),
    ...list('preferred_without_full_avx2', preferred.manyWithoutFullAvx2),
  ]);
}

const fileName = (name: string): string => name.replaceAll('_', '-');
const codePath = (spec: CodeSpec): string => `kernels/${fileName(nameOf(spec))}.inc`;

/** File contents by relative path. Every `.c` among them is to be compiled, for any architecture. */
export function emitLibrary(
  kernels: readonly CodeSpec[],
  preferred: Preferences = DEFAULT_PREFERENCES,
): Map<string, string> {
  const needed = kernels.flatMap((spec) => [spec, ...narrowerCodes(spec)]);
  const codes = [...new Map(needed.map((spec) => [nameOf(spec), spec])).values()];
  const files = new Map([
    ['vectors.c', vectorTable()],
    ['zero-tests.c', zeroTestsFile()],
    ['kernel-list.c', kernelList(kernels, preferred)],
    ...codes.map((spec) => [codePath(spec), emitKernel(spec).source] as const),
  ]);
  for (const key of new Set(codes.map(headersKey))) {
    const members = codes.filter((spec) => headersKey(spec) === key);
    const home = homeOf(members[0]!);
    members.sort((one, other) => one.budget - other.budget);
    for (const unit of range(Math.ceil(members.length / KERNELS_PER_UNIT))) {
      const ofUnit = members.slice(unit * KERNELS_PER_UNIT, (unit + 1) * KERNELS_PER_UNIT);
      const includes = guardedLines(ofUnit, (spec) => `#include "${codePath(spec)}"`);
      files.set(
        `${home ? `${home.folder}/` : ''}kernels-${fileName(key)}-${unit}.c`,
        cFile('Compiles kernels that share their headers.', 'compiler.h', includes),
      );
    }
  }
  return files;
}
