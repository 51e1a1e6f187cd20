/** Kernels that the app does not ship: an export, built as a shared library and tested. */
import { availableParallelism } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { LibraryFault } from '../../../native/timing.ts';
import { defaultKernelsIn } from '../../../solver/dispatch.ts';
import { type Code, codeOf } from '../../../solver/emit/code.ts';
import { libraryFiles } from '../../export/library-files.ts';
import { type ModuleLanguage, moduleSources } from '../../export/module-files.ts';
import { filesIn } from '../../export/templates.ts';
import { mkdir, mkdtemp, writeFile } from '../../file-system.ts';
import { build, type Builder, compileC, findCompiler, linkC } from './compiler.ts';
import { complaintOf, runProgram } from './program.ts';
import { detectsShattered } from './rivals.ts';

/** A library to time, or why its kernels cannot be trusted. */
export type Built = { library: string } | { fault: string };

const SELF_TEST_SECONDS = 60;
const GO_LIBRARY = ['-buildmode=c-shared', '-buildvcs=false', '-trimpath'];
const RUST_CRATE = ['--edition=2021', '--crate-type=cdylib', '--cfg=feature="std"'];

/** Writes files into a new folder within the builder's, and returns that. */
async function layOut({ folder }: Builder, files: ReadonlyMap<string, string>): Promise<string> {
  const root = await mkdtemp(join(folder, 'kernels-'));
  for (const [path, text] of files) {
    await mkdir(dirname(join(root, path)), { recursive: true });
    await writeFile(join(root, path), text);
  }
  return root;
}

/** Empties the queue of compilations, one on each core at a time. After an error it waits for those that have started. */
async function compileAll(builder: Builder, what: string, queue: string[][]): Promise<void> {
  const workers = Array.from({ length: availableParallelism() }, async () => {
    try {
      for (let args; (args = queue.shift());) await compileC(builder, what, args);
    } finally {
      queue.length = 0;
    }
  });
  await Promise.allSettled(workers);
  await Promise.all(workers);
}

export async function buildInC(builder: Builder, what: string, kernels: Code[]): Promise<Built> {
  const { coreObjects } = builder;
  const files = libraryFiles(kernels);
  const root = await layOut(builder, files);
  const flags = ['-std=c11', `-I${join(root, 'src')}`];
  const queue: string[][] = [];
  const sources = [...files.keys()].filter((path) => /^src\/.*\.c$/.test(path));
  const objects = sources.map((path) => {
    if (coreObjects.has(path)) return coreObjects.get(path)!;
    const object = join(root, path.replace(/c$/, 'o'));
    const args = [...flags, '-c', join(root, path), '-o', object];
    if (basename(path).startsWith('kernel')) {
      queue.unshift(args); // These take longest, so they start first.
    } else {
      queue.push(args);
      coreObjects.set(path, object);
    }
    return object;
  });
  await compileAll(builder, what, queue);

  const selfTest = join(root, 'self-test.exe');
  const library = join(root, 'kernels.so');
  const inputs = [join(root, 'test/self-test.c'), ...objects];
  await compileC(builder, what, [...flags, ...inputs, '-o', selfTest]);
  const verdict = await runProgram([selfTest], { ...builder, seconds: SELF_TEST_SECONDS });
  if (verdict.failure) {
    const cause = verdict.output.includes('FAILED') ? complaintOf(verdict) : verdict.failure;
    return { fault: `its self-test failed: ${cause.replaceAll(builder.folder, '')}` };
  }
  await linkC(builder, what, objects, library);
  return { library };
}

/**
 * Builds a library in Go or Rust, with the files of native/export/timing.
 * It holds all the kernels, since a process can load only one Go runtime.
 */
export async function buildModule(builder: Builder, lang: ModuleLanguage, kernels: Code[]) {
  // An export always ends in a kernel that runs anywhere.
  const lastResort = codeOf({ ...defaultKernelsIn(lang).at(-1)!, copy: 0 });
  const harness = filesIn(`native/export/timing/${lang}`);
  const files = new Map([...moduleSources(lang, [...kernels, lastResort]), ...harness]);
  if (lang === 'rust') files.set('src/lib.rs', `${files.get('src/lib.rs')}mod timing;\n`);
  const root = await layOut(builder, files);

  const library = join(root, 'kernels.so');
  const options = [...builder.flags, '-o', library];
  if (lang === 'go') {
    const CC = (await findCompiler('c', {}, builder)).command.map((word) => `"${word}"`).join(' ');
    const line = ['build', '-C', root, ...GO_LIBRARY, ...options, './library'];
    await build(builder, 'the kernels', line, { CGO_ENABLED: '1', CC, GOWORK: 'off' });
  } else {
    const line = [...RUST_CRATE, '-Copt-level=3', ...options, join(root, 'src/lib.rs')];
    await build(builder, 'the kernels', line);
  }

  try {
    const ids = kernels.map(({ id }) => id);
    if (await detectsShattered(library, builder.signal, ids)) return { library };
    return { fault: 'it misses SHAttered' };
  } catch (error) {
    if (error instanceof LibraryFault) return { fault: error.message };
    throw error;
  }
}
