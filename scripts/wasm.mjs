// npm run wasm [-- --check]: builds native/wasm/core.wasm, or fails if that would change it. The
// module is committed, so that using it takes no compiler. Its bytes are those of Debian 12's clang 16.
import { readFileSync, writeFileSync } from 'node:fs';
import { filesIn } from './build/files.mjs';
import { build } from './build/index.mjs';
import { emitKernels } from './build/native.mjs';
import { fail, run } from './build/run.mjs';
import { WASM_CC, WASM_FLAGS } from './build/wasm-compiler.mjs';

const WORK = 'build/wasm';
const MODULE = 'native/wasm/core.wasm';
const MOST_BYTES = 300_000;
const COMPILING = ['-std=c11', '-O2', '-Wall', '-Wextra', '-Werror', '-Inative', '-Inative/hash'];
const SOURCE = readFileSync('native/wasm/instance.ts', 'utf8');
/** The module exports the functions that the interface in instance.ts declares, so linking fails if the C lacks one. */
const [INTERFACE] = /^interface Exports[^]*?^}/m.exec(SOURCE) ?? fail('instance.ts has no Exports');
const FUNCTIONS = INTERFACE.match(/(?<=^ {2})\w+(?=\()/gm) ?? [];

await build('typescript');
await emitKernels('wasm', WORK);
const files = filesIn('native/hash', 'native/timing', 'native/wasm', WORK).sort();
run(WASM_CC, [
  ...WASM_FLAGS,
  ...COMPILING,
  `-I${WORK}`,
  '-nostartfiles',
  '-Wl,--no-entry,--strip-all,--compress-relocations,--stack-first',
  ...['__stack_pointer', '__heap_base', ...FUNCTIONS].map((name) => `-Wl,--export=${name}`),
  ...files.filter((path) => path.endsWith('.c')),
  `--output=${WORK}/core.wasm`,
]);

const built = readFileSync(`${WORK}/core.wasm`);
if (built.length > MOST_BYTES)
  fail(`the module has ${built.length} bytes; keep it under ${MOST_BYTES}`);
if (!process.argv.includes('--check')) writeFileSync(MODULE, built);
else if (!built.equals(readFileSync(MODULE)))
  fail(`${MODULE} is not what its sources give; run "npm run wasm"`);
