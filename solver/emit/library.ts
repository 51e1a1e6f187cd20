/** Writes all the C that native/hash needs beside it, for a chosen set of kernels. */
import { splitBy } from '../bits.ts';
import { familyBitOf } from '../bitslice/slices.ts';
import { defaultKernelsIn, preferencesAmong } from '../dispatch.ts';
import { KEPT_WORDS } from '../groups.ts';
import { type KernelSpec, widthOf } from '../kernel-id.ts';
import { compiledBudgets, KERNEL_PAIRS, shippedPair } from '../shipped.ts';
import { DVS } from '../vectors.ts';
import { zeroTests } from '../zero-tests.ts';
import { prefixInC } from './c-prefix.ts';
import { type Code, codeOf, type CodeSpec, narrowerCodes } from './code.ts';
import { emitKernel } from './kernel.ts';
import { asFile, GENERATED_NOTE, hex, source, type Text } from './text.ts';

/** Kernels share a translation unit, since parsing the intrinsics' headers takes longer than compiling a kernel. */
const KERNELS_PER_UNIT = 16;

export const DEFAULT_PREFERENCES = preferencesAmong(defaultKernelsIn('c'));

/**
 * The kernels to compile. `all` takes every budget of each native pair, and `few` only its default, lowest and highest.
 * `wasm` takes every budget of the WebAssembly pairs and only the default of the others, since the module must stay small.
 */
export function kernelsToBuild(budgets: 'all' | 'few' | 'wasm'): KernelSpec[] {
  return KERNEL_PAIRS.flatMap(({ compress, isa, architecture, defaultBudget }) => {
    const all = compiledBudgets({ compress, isa });
    const whole = budgets === (architecture === 'wasm' ? 'wasm' : 'all');
    const least = budgets === 'wasm' ? [defaultBudget] : [all[0], defaultBudget, all.at(-1)];
    return all.flatMap((budget) =>
      whole || least.includes(budget) ? { compress, isa, budget } : [],
    );
  });
}

/** One line for each kernel, seen only by compilers for its architecture. */
function guardedLines(codes: readonly Code[], line: (code: Code) => string): Text {
  return codes.map((code, at) => [
    code.guard && code.guard !== codes[at - 1]?.guard && `#ifdef ${code.guard}`,
    line(code),
    code.guard && code.guard !== codes[at + 1]?.guard && '#endif',
  ]);
}

function cFile(purpose: string, header: string, body: Text): string {
  return asFile(source`
    /* ${purpose}
     * ${GENERATED_NOTE} */
    #include "${header}"

    ${body}`);
}

function vectorTable(): string {
  const rows = DVS.map(({ name, difference, pivot }) => {
    const downFrom = (t: number): string[] =>
      Array.from(difference.slice(t - 15, t + 1).reverse(), hex);
    return source`
      {{${downFrom(KEPT_WORDS.last)}},
       {${downFrom(15)}}, ${pivot}}, /* ${name} */`;
  });
  const purpose = 'The message difference and pivot of each disturbance vector.';
  const tables = source`
    const sha1scope_dv sha1scope_dvs[SHA1SCOPE_DV_COUNT] = {
      ${rows}
    };

    /* The DV of each bit of a bit-sliced prefix's result: sixteen bits a family. */
    const uint8_t sha1scope_family_dvs[64] = {
      ${DVS.map((dv) => `[${familyBitOf(dv)}] = ${dv.index}, /* ${dv.name} */`)}
    };`;
  return cFile(purpose, 'recompress/recompress.h', tables);
}

function zeroTestsFile(): string {
  const prefix = zeroTests().map((test) => [test]);
  const code = { ...codeOf({ compress: 'portable', isa: 'scalar', budget: 0 }), prefix };
  const definition = source`
    uint32_t sha1scope_zero_tests(const sha1scope_slot *slot) {
      ${prefixInC(code).map(({ text }) => text)}
    }`;
  return cFile('Tests that rule out every DV on a block of zeros.', 'kernel.h', definition);
}

function kernelRecord(code: Code): string {
  const { id, name, compress, isa, budget } = code;
  const isDefault = shippedPair(code)?.defaultBudget === budget;
  const fields = `"${id}", "${compress}", "${isa}", ${budget}, ${widthOf(compress)}`;
  return `static const sha1scope_kernel ${name} = {${fields}, ${isDefault}, &sha1scope_${name}};`;
}

function kernelList(kernels: readonly Code[], preferred: typeof DEFAULT_PREFERENCES): string {
  const list = (name: string, members: readonly CodeSpec[]): Text =>
    members.length > 0 && [
      '',
      `const sha1scope_kernel *const sha1scope_${name}[] = {`,
      guardedLines(members.map(codeOf), (code) => `  &${code.name},`),
      '};',
    ];
  return cFile('The kernels of this build.', 'kernel.h', [
    guardedLines(kernels, ({ name }) => `extern const sha1scope_code sha1scope_${name};`),
    '',
    guardedLines(kernels, kernelRecord),
    list('kernels', kernels),
    'const size_t sha1scope_kernels_length = sizeof sha1scope_kernels / sizeof *sha1scope_kernels;',
    list('preferred_for_one', preferred.one),
    list('preferred_for_many', preferred.many),
    list('preferred_without_full_avx2', preferred.manyWithoutFullAvx2),
  ]);
}

const pathOf = ({ name }: Code): string => `kernels/${name.replaceAll('_', '-')}.inc`;

/** File contents by relative path. Every `.c` among them is to be compiled, for any architecture. */
export function emitLibrary(specs: readonly CodeSpec[], preferred = DEFAULT_PREFERENCES) {
  const kernels = specs.map(codeOf);
  const needed = kernels.flatMap((code) => [code, ...narrowerCodes(code)]);
  const codes = [...new Map(needed.map((code) => [code.name, code])).values()];
  const files = new Map(codes.map((code) => [pathOf(code), emitKernel(code).source]))
    .set('vectors.c', vectorTable())
    .set('zero-tests.c', zeroTestsFile())
    .set('kernel-list.c', kernelList(kernels, preferred));
  for (const alike of splitBy(codes, ({ stem }) => stem)) {
    const { folder, stem } = alike.sort((one, other) => one.budget - other.budget)[0];
    const units = splitBy(alike, (_, at) => Math.floor(at / KERNELS_PER_UNIT));
    for (const [number, unit] of units.entries()) {
      const path = `${folder ? `${folder}/` : ''}kernels-${stem.replaceAll('_', '-')}-${number}.c`;
      const includes = guardedLines(unit, (code) => `#include "${pathOf(code)}"`);
      files.set(path, cFile('Compiles kernels that share their headers.', 'compiler.h', includes));
    }
  }
  return files;
}
