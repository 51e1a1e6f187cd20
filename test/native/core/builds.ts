// Builds the harness around the addon's own core, or around one from another compiler.
import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { WASM_CC, WASM_FLAGS } from '../../../scripts/build/wasm-compiler.mjs';
import { emitLibrary, kernelsToBuild } from '../../../solver/emit/library.ts';
import { REFERENCE } from '../../reference.ts';
import { ROOT, scratch, write } from '../../tools.ts';

export const CORE = join(ROOT, 'native/hash');
export const ADDON_CORE = join(ROOT, 'build/Release/hash.a');
export const CC = process.env.CC ?? 'cc';
const HERE = join(ROOT, 'test/native/core');
const FLAGS = ['-std=c11', '-O2', '-Wall', '-Wextra', '-Werror'];
const SANITIZE = ['-fsanitize=address,undefined', '-fno-sanitize-recover=all', '-O1'];

/** A copy of the core in which an AVX2 CPU passes for one with AVX-512. */
function coreWithoutAvx512() {
  const copy = scratch();
  cpSync(CORE, copy, { recursive: true });
  cpSync(join(HERE, 'lanes-generic.h'), join(copy, 'x86/lanes-avx512.h'));
  edit(join(copy, 'compiler.h'), /#define TARGET_AVX512 .*/, '#define TARGET_AVX512 TARGET_AVX2');
  edit(join(copy, 'x86/screens-x86.c'), /(#define AVX512VL_ROL).*/, '$1 C_ROL');
  edit(join(copy, 'templates/compress-lanes.h'), /sizeof words > 16/, 'sizeof words == 32');
  edit(join(copy, 'cpu.c'), /\|= SHA1SCOPE_CPU_AVX2/, '$& | SHA1SCOPE_CPU_AVX512');
  return copy;
}

export function edit(path, pattern, replacement) {
  const text = readFileSync(path, 'utf8');
  if (!pattern.test(text)) throw new Error(`${path} does not match ${pattern}`);
  writeFileSync(path, text.replace(pattern, replacement));
}

/** `npm test` runs "addon". SHA1SCOPE_TEST_BUILDS names others, with commas between. */
export const BUILDS = {
  addon: { cc: CC },
  // All budgets, since clang's vectorizer could bring wide registers into any one of them.
  clang: { cc: 'clang-16', budgets: 'all' },
  sanitized: { cc: 'clang-16', budgets: 'few', flags: SANITIZE },
  aarch64: {
    cc: 'aarch64-linux-gnu-gcc',
    budgets: 'all',
    flags: ['-static'],
    // With the identity of a Neoverse V2, so that it has every feature.
    emulator: ['qemu-aarch64', '-cpu', 'max,midr=0x410fd4f0'],
  },
  // .ci/windows runs this in a copy whose addon was built for Windows.
  wine: { cc: 'x86_64-w64-mingw32-gcc-posix', emulator: ['wine'] },
  nehalem: { cc: CC, emulator: ['qemu-x86_64', '-cpu', 'Nehalem'] },
  haswell: { cc: CC, emulator: ['qemu-x86_64', '-cpu', 'Haswell'] },
  sixteen: { cc: CC, budgets: 'few', core: coreWithoutAvx512, flags: ['-Wno-psabi', '-O1'] },
  wasm: {
    cc: WASM_CC,
    ar: 'llvm-ar-16',
    budgets: 'wasm',
    flags: WASM_FLAGS,
    emulator: [process.execPath, '--no-warnings', join(HERE, 'run-wasi.mjs')],
  },
};

export const CHOSEN_BUILDS = (process.env.SHA1SCOPE_TEST_BUILDS ?? 'addon')
  .split(',')
  .map((name) => {
    if (!(name in BUILDS)) throw new Error(`there is no build called ${name}`);
    return { name, ...BUILDS[name] };
  });

const sourcesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.c'))
    .map((name) => join(folder, name));

export function fixtureFile(bytes) {
  const path = join(scratch(), 'fixture');
  writeFileSync(path, bytes);
  return path;
}

/** The path of an archive of the core. */
export async function buildCore({ cc, ar = 'ar', budgets, flags = [], core = () => CORE }) {
  if (!budgets) return ADDON_CORE;
  const folder = scratch();
  for (const [name, text] of emitLibrary(kernelsToBuild(budgets))) write(join(folder, name), text);
  const coreFolder = core();
  const sources = [...sourcesIn(coreFolder), ...sourcesIn(folder)];
  const compileFlags = [...FLAGS, ...flags, `-I${coreFolder}`, `-I${folder}`, '-c'];
  await Promise.all(
    [0, 1].map((half) =>
      promisify(execFile)(cc, [...compileFlags, ...sources.filter((_, at) => at % 2 === half)], {
        cwd: folder,
      }),
    ),
  );
  const objects = readdirSync(folder).filter((name) => name.endsWith('.o'));
  execFileSync(ar, ['rcs', 'core.a', ...objects], { cwd: folder });
  return join(folder, 'core.a');
}

const harnessObjects = new Map();

/** Links the harness, and gives a function that runs it. Earlier `inputs` override later ones. */
export function linkHarness(build, ...inputs) {
  const { cc, flags = [], emulator = [] } = build;
  const compile = (args, cwd?) =>
    execFileSync(cc, [...FLAGS, ...flags, `-I${CORE}`, ...args], { cwd });
  if (!harnessObjects.has(build)) {
    const folder = scratch();
    compile(['-c', ...sourcesIn(HERE).filter((path) => !path.includes('reference'))], folder);
    harnessObjects.set(
      build,
      readdirSync(folder).map((name) => join(folder, name)),
    );
  }
  const program = join(scratch(), 'harness.exe');
  compile([...harnessObjects.get(build), ...inputs, '-o', program]);
  return (...args) => {
    const [command, ...rest] = [...emulator, program, ...args.map(String)];
    const { status, signal, stdout, stderr } = spawnSync(command, rest, { encoding: 'utf8' });
    if (status !== 0) throw new Error(`the harness failed (${signal ?? status}): ${stderr}`);
    return stdout.trimEnd().split(/\r?\n/);
  };
}

let oracle;

/** Runs reference-masks.c. */
export function askReference(args, input?) {
  if (!oracle) {
    oracle = join(scratch(), 'reference');
    const sources = [join(HERE, 'reference-masks.c'), join(REFERENCE, 'lib/ubc_check.c')];
    execFileSync(CC, ['-O1', `-I${CORE}`, `-I${REFERENCE}/lib`, ...sources, '-o', oracle]);
  }
  return execFileSync(oracle, args, { input });
}
