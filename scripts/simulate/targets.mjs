// The architectures that can be simulated, and building the driver for one.
import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fail, ROOT, run } from '../build/run.mjs';
import { filesIn } from '../build/stamps.mjs';

/**
 * @typedef {object} Target
 * @property {string} triple
 * @property {string[]} emulator
 * @property {string[]} options For llvm-mca.
 * @property {RegExp} conditional The branches that can go two ways.
 * @property {RegExp} jumps All other branches, with calls and returns.
 */

/** @satisfies {Record<string, Target>} */
export const TARGETS = {
  arm64: {
    triple: 'aarch64-linux-gnu',
    emulator: ['qemu-aarch64', '-cpu', 'neoverse-n1'],
    options: ['-mattr=+sha2'],
    conditional: /^(b\.|[ct]bn?z)/,
    jumps: /^(bl?r?|ret)\b/,
  },
  x64: {
    triple: 'x86_64-linux-gnu',
    emulator: ['qemu-x86_64', '-cpu', 'max'],
    options: [],
    conditional: /^j(?!mp)/,
    jumps: /^(jmp|call|ret|notrack)/,
  },
};

/**
 * What a program prints.
 * @param {string[]} command
 * @param {import('node:child_process').ExecFileSyncOptions} [options]
 */
export function outputOf([program = '', ...args], options) {
  try {
    return execFileSync(program, args, { maxBuffer: 2 ** 30, ...options, encoding: 'utf8' });
  } catch (error) {
    return fail(`${program} failed (${String(error)}); docs/performance.md lists what is needed`);
  }
}

/**
 * Writes the emitted files. Gives all the C files of the driver, and the flags that find their
 * headers.
 * @param {Map<string, string>} emitted
 * @param {string} work
 */
export function layOut(emitted, work) {
  rmSync(work, { recursive: true, force: true });
  for (const [name, text] of emitted) {
    mkdirSync(dirname(join(work, name)), { recursive: true });
    writeFileSync(join(work, name), text);
  }
  const written = filesIn('native/hash', 'native/timing', 'scripts/simulate').sort();
  const files = [
    ...written.map((path) => join(ROOT, path)),
    ...[...emitted.keys()].map((name) => join(work, name)),
  ];
  const folders = [join(ROOT, 'native'), join(ROOT, 'native/hash'), work];
  return {
    sources: files.filter((path) => path.endsWith('.c')),
    including: folders.map((folder) => `-I${folder}`),
  };
}

/**
 * Compiles the core as binding.gyp does, and returns the driver's path.
 * @param {Target} target
 * @param {Map<string, string>} emitted
 */
export function buildDriver({ triple }, emitted) {
  const work = join(ROOT, 'build/simulate', triple);
  const { sources, including } = layOut(emitted, work);
  const flags = ['-std=c11', '-O2', '-fPIC', '-fvisibility=hidden', ...including];
  const objects = sources.map((source, at) => {
    const object = join(work, `${at}.o`);
    run(`${triple}-gcc`, [...flags, '-c', source, '-o', object]);
    return object;
  });
  run(`${triple}-gcc`, ['-static', ...objects, '-o', join(work, 'driver')]);
  return join(work, 'driver');
}
