// npm run wasm [-- --check]: builds native/wasm/core.wasm, or fails if that would change it. The
// module is committed, so that using it takes no compiler. Its bytes are those of Debian 12's clang 16.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from './build/index.mjs';
import { fail, ROOT, run } from './build/run.mjs';
import { filesIn } from './build/stamps.mjs';
import { WASM_CC, WASM_FLAGS } from './build/wasm-compiler.mjs';

const WORK = 'build/wasm';
const MODULE = 'native/wasm/core.wasm';
const MOST_BYTES = 300_000;
const CORE_EXPORTS = [
  'init',
  'update',
  'final',
  'kernel_at',
  'kernel_supported',
  'kernel_default',
  'kernel_default_many',
  'cpu_features',
  'hide_cpu_features',
];

await build(['typescript']);
const { emitLibrary, kernelsToBuild } = await import('../dist/solver/emit/library.js');

rmSync(join(ROOT, WORK), { recursive: true, force: true });
for (const [name, text] of emitLibrary(kernelsToBuild('wasm'))) {
  mkdirSync(dirname(join(ROOT, WORK, name)), { recursive: true });
  writeFileSync(join(ROOT, WORK, name), text);
}
const sources = filesIn('native/hash', 'native/timing', 'native/wasm', WORK).filter((path) =>
  path.endsWith('.c'),
);
const compiling = ['-std=c11', '-O2', '-Wall', '-Wextra', '-Werror'];
const including = ['-Inative', '-Inative/hash', `-I${WORK}`];
const linking = [
  '-nostartfiles',
  '-Wl,--no-entry,--strip-all,--compress-relocations,--stack-first,--export=__stack_pointer',
];
run(WASM_CC, [
  ...WASM_FLAGS,
  ...compiling,
  ...including,
  ...linking,
  ...CORE_EXPORTS.map((name) => `-Wl,--export=sha1scope_${name}`),
  ...sources.sort(),
  '-o',
  `${WORK}/core.wasm`,
]);

const built = readFileSync(join(ROOT, WORK, 'core.wasm'));
if (built.length > MOST_BYTES)
  fail(`the module has ${built.length} bytes; keep it under ${MOST_BYTES}`);
if (!process.argv.includes('--check')) writeFileSync(join(ROOT, MODULE), built);
else if (!built.equals(readFileSync(join(ROOT, MODULE))))
  fail(`${MODULE} is not what its sources give; run "npm run wasm"`);
