/** The text of every file of an export in C: the core as it is, the emitted kernels, and templates. */
import { preferencesAmong } from '../../solver/dispatch.ts';
import type { Code } from '../../solver/emit/code.ts';
import { emitLibrary } from '../../solver/emit/library.ts';
import { emitSamples } from '../../solver/emit/samples.ts';
import { percentInTail } from '../../solver/emit/tables.ts';
import { asFile } from '../../solver/emit/text.ts';
import { LANES } from '../../solver/index.ts';
import { filesIn, ownFiles, shambles } from './templates.ts';

/** Whether an export of these kernels needs this file of the core. Only sha1scope itself uses pacing.h. */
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

function describeKernel(code: Code): string[] {
  const origin = code.groups ? 'a plan of your own' : 'the shipped plan';
  return [
    `- ${code.id}, from ${origin}. Its prefix has ${code.prefix.length} groups of`,
    `  up to ${LANES[code.isa]} conditions, and ${percentInTail(code)} of random blocks enter its tail.`,
  ];
}

/** File contents by relative path. The kernels come best first. */
export function libraryFiles(kernels: Code[], chosen = kernels.slice(0, 1), minimal = false) {
  const preferred = preferencesAmong(kernels, chosen);
  const forOne = { ...preferred, many: [], manyWithoutFullAvx2: [] };
  const core = [
    ...filesIn('native/hash', /\.[ch]$/).filter(([path]) => isNeeded(path, kernels, minimal)),
    ...emitLibrary(preferred.many, minimal ? forOne : preferred),
  ];
  const paths = [...filesIn('native/export/c/src'), ...core].map(([path]) => `src/${path}`).sort();
  const units = paths.filter((path) => path.endsWith('.c'));
  const files = ownFiles('c', {
    kernel: chosen[0]!.id,
    chosenInFull: chosen.map(describeKernel),
    kernelsForOne: preferred.one.map(({ id }) => `- \`${id}\``),
    kernelsForMany: preferred.many.map(({ id }) => `- \`${id}\``),
    objects: units.map((path) => path.replace(/c$/, 'o')).join(' \\\n'),
    headers: ['sha1dc/sha1.h', ...paths.filter((path) => !units.includes(path))].join(' \\\n'),
  });
  for (const [path, text] of files) files.set(path, forVariant(text, minimal));
  for (const [path, text] of core) files.set(`src/${path}`, text);
  return files.set('test/samples.h', emitSamples(shambles(1)));
}
