// Emits the kernels from the solver's plans, and compiles them with the rest of the addon.
import { existsSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digestOf, filesIn, whenChanged, write } from './files.mjs';
import { checkBuildTools } from './prerequisites.mjs';
import { fail, Failure, run, runPackage } from './run.mjs';

export const NATIVE_STAMP = 'build/Release/.stamp';
/** Why the last build failed. native/core.ts shows it to the user. */
const FAILURE = 'build/failure.txt';
const PRODUCTS = ['build/Release/sha1scope.node', 'build/Release/sha1scope-git'];

/**
 * Makes a folder hold just the C of these kernels.
 * @type {(kernels: 'all' | 'few' | 'wasm', folder?: string) => Promise<void>}
 */
export async function emitKernels(kernels, folder = 'build/generated') {
  const { emitLibrary, kernelsToBuild } = await import('../../dist/solver/emit/library.js');
  const files = emitLibrary(kernelsToBuild(kernels));
  for (const path of filesIn(folder)) if (!files.has(path.slice(folder.length + 1))) rmSync(path);
  for (const [name, text] of files) write(`${folder}/${name}`, text);
}

function compile() {
  const args = ['configure', 'build', '--jobs=max', '--loglevel=error'];
  /** @type {NodeJS.ProcessEnv} */
  const env = { ...process.env, MAKEFLAGS: '--silent --no-print-directory' };
  // Without this, node-gyp downloads the headers even where Node came with them. A Node that shares
  // libuv has uv.h a folder up, as conda-forge's does, or not at all, as Homebrew's.
  const include = join(process.execPath, '../../include');
  const has = (/** @type {string} */ header) => existsSync(join(include, header));
  if (has('node/common.gypi') && (has('node/uv.h') || has('uv.h')) && !env.npm_config_nodedir) {
    args.push(`--nodedir=${dirname(include)}`);
    if (!has('node/uv.h')) env.CPPFLAGS = `${env.CPPFLAGS ?? ''} -idirafter "${include}"`;
  }
  // An installed package has no development tools, but npm lends its own node-gyp to scripts.
  if (existsSync('node_modules/node-gyp')) runPackage('node-gyp', args, { env });
  else run('node-gyp', args, { env, shell: process.platform === 'win32' });
}

export async function buildNative() {
  const { CC, CXX, CFLAGS, CXXFLAGS, LDFLAGS, SHA1SCOPE_BUDGETS, SHA1SCOPE_INFLATE } = process.env;
  const budgets = SHA1SCOPE_BUDGETS || 'all';
  if (budgets !== 'all' && budgets !== 'few') fail('SHA1SCOPE_BUDGETS must be "all" or "few"');
  const files = filesIn('binding.gyp', 'native', 'dist/solver').filter(
    (file) => !file.endsWith('.ts'),
  );
  const settings = [CC, CXX, CFLAGS, CXXFLAGS, LDFLAGS, budgets, SHA1SCOPE_INFLATE];
  await whenChanged(NATIVE_STAMP, digestOf(files, settings), async () => {
    // The old addon and launcher are deleted first, so that a failed build leaves none that was made from other sources.
    for (const path of [FAILURE, ...PRODUCTS]) rmSync(path, { force: true });
    checkBuildTools();
    console.error('Compiling the native core. The first time takes a minute or two.');
    await emitKernels(budgets);
    compile();
  });
}

/** For an install and `npm start`, which only warn if the build fails, since the product can run on WebAssembly instead. */
export async function tryBuildingNative() {
  await buildNative().catch((error) => {
    if (!(error instanceof Failure)) throw error;
    console.error(`sha1scope: ${error.message}. WebAssembly will run in place of the native core.`);
    const compilerFailed = 'the compiler failed; "npm rebuild --foreground-scripts" shows why';
    write(FAILURE, error.message.startsWith('the build needs') ? error.message : compilerFailed);
  });
}
