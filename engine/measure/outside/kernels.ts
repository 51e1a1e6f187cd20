/** Kernels that the app does not ship: an export, built as a shared library and self-tested. */
import { basename, dirname, join } from 'node:path';
import type { KernelRecipe } from '../../../solver/index.ts';
import { libraryFiles } from '../../export/library-files.ts';
import { mkdir, mkdtemp, writeFile } from '../../file-system.ts';
import type { Builder } from './compiler.ts';
import { complaintOf, runProgram } from './program.ts';

/** A library to time, or why its kernels cannot be trusted. */
export type Built = { library: string } | { fault: string };

const SELF_TEST_SECONDS = 60;

/** Writes files into a new folder within `folder`, and returns that. */
export async function layOut(folder: string, files: ReadonlyMap<string, string>): Promise<string> {
  const root = await mkdtemp(join(folder, 'kernels-'));
  for (const [path, text] of files) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), text);
  }
  return root;
}

/** Builds libraries in C. The core's own files are compiled once for all of them. */
export function kernelBuilder(builder: Builder) {
  const { folder, watch } = builder;
  const coreObjects = new Map<string, string>();

  return async (what: string, kernels: readonly KernelRecipe[]): Promise<Built> => {
    const files = libraryFiles(kernels);
    const root = await layOut(folder, files);
    const flags = ['-std=c11', `-I${join(root, 'src')}`];
    const compilations: string[][] = [];
    const sources = [...files.keys()].filter((path) => /^src\/.*\.c$/.test(path));
    const objects = sources.map((path) => {
      if (coreObjects.has(path)) return coreObjects.get(path)!;
      const object = join(root, path.replace(/c$/, 'o'));
      const args = [...flags, '-c', join(root, path), '-o', object];
      if (basename(path).startsWith('kernel')) {
        compilations.unshift(args); // These take longest, so they start first.
      } else {
        compilations.push(args);
        coreObjects.set(path, object);
      }
      return object;
    });
    await builder.runAll(what, compilations);

    const selfTest = join(root, 'self-test.exe');
    await builder.run(what, [...flags, join(root, 'test/self-test.c'), ...objects, '-o', selfTest]);
    const verdict = await runProgram([selfTest], { ...watch, seconds: SELF_TEST_SECONDS });
    if (verdict.failure) {
      const cause = verdict.output.includes('FAILED') ? complaintOf(verdict) : verdict.failure;
      return { fault: `its self-test failed: ${cause.replaceAll(folder, '')}` };
    }
    const library = join(root, 'kernels.so');
    await builder.link(what, objects, library);
    return { library };
  };
}
