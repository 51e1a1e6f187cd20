// Emits the kernels from the solver's plans, and compiles them with the rest of the addon.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkBuildTools } from './prerequisites.mjs';
import { fail, Failure, ROOT, run, runPackage } from './run.mjs';
import { filesIn, whenChanged } from './stamps.mjs';

const GENERATED = 'build/generated';
/** Why the last build failed. native/core.ts shows it to the user. */
const FAILURE = join(ROOT, 'build/failure.txt');

/** Writes the kernels' C. Unchanged files are left alone, so that make compiles only what it must. */
export async function emitKernels() {
  const { emitLibrary, kernelsToBuild } = await import('../../dist/solver/emit/library.js');
  const budgets = process.env.SHA1SCOPE_BUDGETS || 'all';
  if (budgets !== 'all' && budgets !== 'few') fail('SHA1SCOPE_BUDGETS must be "all" or "few"');
  const files = emitLibrary(kernelsToBuild(budgets));
  for (const path of filesIn(GENERATED)) {
    if (!files.has(path.slice(GENERATED.length + 1))) rmSync(join(ROOT, path));
  }
  for (const [name, text] of files) {
    const path = join(ROOT, GENERATED, name);
    if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}

function compile() {
  const args = ['configure', 'build', '--jobs=max', '--loglevel=error'];
  const options = { env: { ...process.env, MAKEFLAGS: '--silent --no-print-directory' } };
  // Without this, node-gyp downloads the headers even where Node came with them. A Node that shares
  // libuv has uv.h a folder up, as conda-forge's does, or not at all, as Homebrew's.
  const prefix = dirname(dirname(process.execPath));
  /** @param {string} header */
  const has = (header) => existsSync(join(prefix, 'include', header));
  const whole = has('node/common.gypi') && (has('node/uv.h') || has('uv.h'));
  if (whole && !process.env.npm_config_nodedir) {
    args.push(`--nodedir=${prefix}`);
    const CPPFLAGS = `${process.env.CPPFLAGS ?? ''} -idirafter "${join(prefix, 'include')}"`;
    if (!has('node/uv.h')) Object.assign(options.env, { CPPFLAGS });
  }
  // An installed package has no development tools, but npm lends its own node-gyp to scripts.
  if (existsSync(join(ROOT, 'node_modules/node-gyp'))) runPackage('node-gyp', args, options);
  else run('node-gyp', args, { ...options, shell: process.platform === 'win32' });
}

/** @param {{ force?: boolean }} [options] `force` looks for compilers and libraries again. */
export async function buildNative({ force = false } = {}) {
  const { CC, CXX, CFLAGS, CXXFLAGS, LDFLAGS } = process.env;
  const own = Object.entries(process.env).filter(([name]) =>
    /^SHA1SCOPE_(BUDGETS|INFLATE)$/.test(name),
  );
  const inputs = {
    stamp: 'build/Release/.stamp',
    files: filesIn('binding.gyp', 'native', 'dist/solver').filter((file) => !file.endsWith('.ts')),
    settings: [CC, CXX, CFLAGS, CXXFLAGS, LDFLAGS, own],
  };
  if (force) rmSync(join(ROOT, inputs.stamp), { force: true });
  await whenChanged(inputs, async () => {
    // The old addon and launcher are deleted first, so that a failed build leaves none that was made from other sources.
    const products = ['sha1scope.node', 'sha1scope-git'].map((name) =>
      join(ROOT, 'build/Release', name),
    );
    for (const path of [FAILURE, ...products]) rmSync(path, { force: true });
    checkBuildTools();
    console.error('Compiling the native core. The first time takes a minute or two.');
    await emitKernels();
    compile();
  });
}

/**
 * Builds the native core, but only warns if that fails, since the product can run on WebAssembly instead.
 * @param {{ force?: boolean }} [options]
 */
export async function tryBuildingNative(options) {
  try {
    await buildNative(options);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    console.error(`sha1scope: ${error.message}. WebAssembly will run in place of the native core.`);
    mkdirSync(dirname(FAILURE), { recursive: true });
    writeFileSync(
      FAILURE,
      error.message.startsWith('the build needs')
        ? error.message
        : 'the compiler failed; "npm rebuild --foreground-scripts" shows why',
    );
  }
}
