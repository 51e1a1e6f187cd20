/** Loads the core on first use: the addon, or WebAssembly where that is missing or cannot load. */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { type Binding, type Core, FEATURES } from './binding.ts';
import { buildFolder, wasmModule } from './core-files.ts';
import { wasmBinding } from './wasm/binding.ts';

const REMEDY =
  'install Python 3, make, a C++20 compiler and zlib\'s headers, and run "npm rebuild"';
const FORCED_WASM = 'SHA1SCOPE_CORE is wasm; unset it for the native core';
const OUT_OF_REACH =
  'the native core is out of reach of this bundle; mark sha1scope as external, and install it beside the bundle';

/** Reads an environment variable. Deno throws unless the program has permission to. */
function variable(name: string): string | undefined {
  try {
    return process.env[name];
  } catch {
    return undefined;
  }
}

function hiddenFeatures(): number {
  const names = (variable('SHA1SCOPE_WITHOUT') ?? '').split(',').filter(Boolean);
  const unknown = names.find((name) => !FEATURES.includes(name));
  if (unknown) {
    throw new Error(
      `SHA1SCOPE_WITHOUT names ${JSON.stringify(unknown)}; it takes ${FEATURES.join(', ')}`,
    );
  }
  return FEATURES.reduce((bits, name, bit) => bits | (Number(names.includes(name)) << bit), 0);
}

/** The addon; or why there is none, and the remedy. */
function loadAddon(): Binding | string {
  try {
    const folder = buildFolder();
    if (folder === undefined) return OUT_OF_REACH;
    const path = join(folder, 'Release', 'sha1scope.node');
    if (existsSync(path)) return createRequire(import.meta.url)(path) as Binding;
    const failure = join(folder, 'failure.txt');
    if (!existsSync(failure)) return `the native core is not built; ${REMEDY}`;
    return `the native core did not build: ${readFileSync(failure, 'utf8')}; then run "npm rebuild"`;
  } catch (error) {
    const { name, code, message } = error as NodeJS.ErrnoException;
    // These errors are transient, so they must not leave the process on WebAssembly for good.
    if (name === 'RangeError' || /too many open files/i.test(message)) throw error;
    const forbidden = /NotCapable|ERR_ACCESS_DENIED|ERR_DLOPEN_DISABLED/.test(`${name} ${code}`);
    const remedy = forbidden ? 'allow the program to read files and to load addons' : REMEDY;
    return `the native core cannot load (${message.split('\n')[0]}); ${remedy}`;
  }
}

function choose(): Core {
  const forced = variable('SHA1SCOPE_CORE');
  if (forced && forced !== 'native' && forced !== 'wasm') {
    throw new Error(
      `SHA1SCOPE_CORE is ${JSON.stringify(forced)}; make it native or wasm, or unset it`,
    );
  }
  const addon = forced === 'wasm' ? FORCED_WASM : loadAddon();
  if (typeof addon !== 'string') return { name: 'native', binding: addon };
  if (forced === 'native') throw new Error(`SHA1SCOPE_CORE is native, but ${addon}`);
  return { name: 'wasm', binding: wasmBinding(wasmModule(), addon), notice: addon };
}

let loaded: Core | undefined;

export function core(): Core {
  if (loaded) return loaded;
  const chosen = choose();
  const bits = chosen.binding.hideCpuFeatures(hiddenFeatures());
  return (loaded = { ...chosen, features: FEATURES.filter((_, bit) => (bits >>> bit) & 1) });
}

/** Returns the addon, or throws an error that says which `task`, such as "verifying", needs it. */
export function addonFor(task: string): unknown {
  const { name, binding, notice } = core();
  if (name !== 'native') throw new Error(`${task} needs the native core, but ${notice}`);
  return binding;
}
