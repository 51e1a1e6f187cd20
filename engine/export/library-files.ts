/** The text of every file of an export: the core as it is, the emitted kernels, and templates. */
import { readFileSync } from 'node:fs';
import { packageFile } from '../../native/package-root.ts';
import { architectureOf, shaOf, vectorsOf } from '../../solver/emit/code.ts';
import { emitLibrary, type Preferences } from '../../solver/emit/library.ts';
import { emitSamples } from '../../solver/emit/samples.ts';
import { kernelId, type KernelRecipe, type KernelSpec, planOfKernel } from '../../solver/index.ts';
import { preferencesAmong } from './kernel-choice.ts';
import { filesIn, fillTemplate, forVariant, percentInTail, readPackageFile } from './templates.ts';

const TEMPLATES = [
  'Makefile',
  'README.md',
  'sha1dc-fast.pc.in',
  'sha1dc/sha1.h',
  'symbols.map',
  'test/self-test.c',
];

/** The C files below a folder of the package, by their paths from there. */
function sourcesIn(folder: string): [string, string][] {
  return filesIn(folder)
    .filter((path) => /\.[ch]$/.test(path))
    .map((path) => [path, readPackageFile(folder, path)]);
}

/** Whether these kernels need a file of the core. Those for WebAssembly are seldom among them. */
function isNeeded(path: string, kernels: readonly KernelRecipe[], minimal: boolean): boolean {
  if (path === 'pacing.h') return false;
  if (path.startsWith('wasm/') && !kernels.some((spec) => architectureOf(spec) === 'wasm'))
    return false;
  if (!minimal) return true;
  const compressor = /\/compress-(\w+)\.c$/.exec(path)?.[1];
  if (compressor) return kernels.some((spec) => (shaOf(spec) ?? vectorsOf(spec)) === compressor);
  return !/^many\/|\/wide-/.test(path);
}

function sourceFiles(
  kernels: readonly KernelRecipe[],
  preferred: Preferences,
  minimal: boolean,
): Map<string, string> {
  const forOne = { ...preferred, many: [], manyWithoutFullAvx2: [] };
  const sources = [
    ...sourcesIn('native/export/src'),
    ...sourcesIn('native/hash').filter(([path]) => isNeeded(path, kernels, minimal)),
    ...emitLibrary(preferred.many, minimal ? forOne : preferred),
  ];
  return new Map(sources.map(([path, text]) => [`src/${path}`, text]));
}

function describeKernel(kernel: KernelRecipe): string {
  const plan = planOfKernel(kernel);
  const origin = kernel.groups ? 'a plan of your own' : 'the shipped plan';
  return [
    `${kernelId(kernel)}, from ${origin}. Its prefix has ${plan.groups.length} groups of`,
    `  up to ${plan.lanes} conditions, and ${percentInTail(plan)} of random blocks enter its tail.`,
  ].join('\n');
}

/** File contents by relative path. The kernels come best first. */
export function libraryFiles(
  kernels: readonly KernelRecipe[],
  chosen: readonly KernelRecipe[] = kernels.slice(0, 1),
  minimal = false,
): Map<string, string> {
  const preferred = preferencesAmong(kernels, chosen);
  const sources = sourceFiles(kernels, preferred, minimal);
  const paths = [...sources.keys()].sort();
  const bullets = (specs: readonly KernelSpec[]): string =>
    specs.map((spec) => `- \`${kernelId(spec)}\``).join('\n');
  const makeList = (items: string[]): string => items.join(' \\\n');
  const values = {
    kernel: kernelId(chosen[0]!),
    chosenInFull: chosen.map((kernel) => `- ${describeKernel(kernel)}`).join('\n'),
    kernelsForOne: bullets(preferred.one),
    kernelsForMany: bullets(preferred.many),
    objects: makeList(
      paths.filter((path) => path.endsWith('.c')).map((path) => path.replace(/c$/, 'o')),
    ),
    headers: makeList(['sha1dc/sha1.h', ...paths.filter((path) => !path.endsWith('.c'))]),
  };
  return new Map([
    ...TEMPLATES.map((path) => [path, forVariant(fillTemplate(path, values), minimal)] as const),
    ['LICENSE', readPackageFile('LICENSE')],
    ['test/samples.h', emitSamples(readFileSync(packageFile('assets/collisions/sha-mbles-1.bin')))],
    ...sources,
  ]);
}
