/** The text of every file of an export in C: the core as it is, the emitted kernels, and templates. */
import { preferencesAmong } from '../../solver/dispatch.ts';
import { type Code, codeOf } from '../../solver/emit/code.ts';
import { emitLibrary } from '../../solver/emit/library.ts';
import { emitSamples } from '../../solver/emit/samples.ts';
import { percentInTail } from '../../solver/emit/tables.ts';
import { asFile } from '../../solver/emit/text.ts';
import { kernelId, type KernelRecipe, planOfKernel } from '../../solver/index.ts';
import { filesIn, fillTemplate, readPackageFile, shambles } from './templates.ts';

const TEMPLATES = [
  'Makefile',
  'README.md',
  'sha1dc-fast.pc.in',
  'sha1dc/sha1.h',
  'symbols.map',
  'test/self-test.c',
];

/** Whether these kernels need a file of the core. Those for WebAssembly are seldom among them. */
function isNeeded(path: string, codes: readonly Code[], minimal: boolean): boolean {
  if (path === 'pacing.h') return false;
  if (path.startsWith('wasm/') && !codes.some(({ folder }) => folder === 'wasm')) return false;
  if (!minimal) return true;
  const compressor = /\/compress-(\w+)\.c$/.exec(path)?.[1];
  if (compressor) return codes.some(({ sha, vectors }) => (sha ?? vectors) === compressor);
  return !/^many\/|\/wide-/.test(path);
}

/** Removes the `#ifndef SHA1SCOPE_MINIMAL` guards from a source, and for a minimal export the code inside them too. */
export function forVariant(text: string, minimal: boolean): string {
  const marked = /^#ifndef SHA1SCOPE_MINIMAL\n([^]*?)^#endif \/\* SHA1SCOPE_MINIMAL \*\/\n/gm;
  return asFile(text.replaceAll(marked, minimal ? '' : '$1'));
}

function describeKernel(kernel: KernelRecipe): string[] {
  const { groups, lanes } = planOfKernel(kernel);
  const origin = kernel.groups ? 'a plan of your own' : 'the shipped plan';
  return [
    `- ${kernelId(kernel)}, from ${origin}. Its prefix has ${groups.length} groups of`,
    `  up to ${lanes} conditions, and ${percentInTail(kernel)} of random blocks enter its tail.`,
  ];
}

/** File contents by relative path. The kernels come best first. */
export function libraryFiles(
  kernels: readonly KernelRecipe[],
  chosen = kernels.slice(0, 1),
  minimal = false,
) {
  const preferred = preferencesAmong(kernels, chosen);
  const forOne = { ...preferred, many: [], manyWithoutFullAvx2: [] };
  const codes = kernels.map(codeOf);
  const sources = [
    ...filesIn('native/export/src', /\.c$/),
    ...filesIn('native/hash', /\.[ch]$/).filter(([path]) => isNeeded(path, codes, minimal)),
    ...emitLibrary(preferred.many, minimal ? forOne : preferred),
  ].map(([path, text]) => [`src/${path}`, text] as const);
  const paths = sources.map(([path]) => path).sort();
  const bullet = (spec: KernelRecipe): string => `- \`${kernelId(spec)}\``;
  const values = {
    kernel: kernelId(chosen[0]!),
    chosenInFull: chosen.map(describeKernel),
    kernelsForOne: preferred.one.map(bullet),
    kernelsForMany: preferred.many.map(bullet),
    objects: paths
      .filter((path) => path.endsWith('.c'))
      .map((path) => path.replace(/c$/, 'o'))
      .join(' \\\n'),
    headers: ['sha1dc/sha1.h', ...paths.filter((path) => !path.endsWith('.c'))].join(' \\\n'),
  };
  return new Map([
    ...TEMPLATES.map((path) => [path, forVariant(fillTemplate(path, values), minimal)] as const),
    ['LICENSE', readPackageFile('LICENSE')],
    ['test/samples.h', emitSamples(shambles(1))],
    ...sources,
  ]);
}
