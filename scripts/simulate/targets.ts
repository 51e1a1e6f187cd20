/** The architectures that can be simulated, and building the driver for one. */
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { replaceFile } from '../../engine/replace-file.ts';

export const ARM64 = {
  triple: 'aarch64-linux-gnu',
  emulator: ['qemu-aarch64', '-cpu', 'neoverse-n1'],
  /** For llvm-mca. */
  options: ['-mattr=+sha2'],
  /** The branches that can go two ways. */
  conditional: /^(b\.|[ct]bn?z)/,
  /** All other branches, with calls and returns. */
  jumps: /^(bl?r?|ret)\b/,
};

export type Target = typeof ARM64;

export const X64: Target = {
  triple: 'x86_64-linux-gnu',
  emulator: ['qemu-x86_64', '-cpu', 'max'],
  options: [],
  conditional: /^j(?!mp)/,
  jumps: /^(jmp|call|ret|notrack)/,
};

export function outputOf([program = '', ...args]: string[], input?: string | Uint8Array): string {
  try {
    return execFileSync(program, args, { maxBuffer: 2 ** 30, input, encoding: 'utf8' });
  } catch (error) {
    throw new Error(
      `${program} failed (${String(error)}); docs/performance.md lists what is needed`,
    );
  }
}

/** Writes the emitted files. Gives all the C files of the driver, and the flags that find their headers. */
export function layOut(emitted: Map<string, string>, work: string) {
  rmSync(work, { recursive: true, force: true });
  for (const [name, text] of emitted) replaceFile(join(work, name), text);
  const written = ['native/hash', 'native/timing', 'scripts/simulate'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => resolve(folder, name)),
  );
  const files = [...written.sort(), ...[...emitted.keys()].map((name) => resolve(work, name))];
  const including = ['native', 'native/hash', work].map((folder) => `-I${resolve(folder)}`);
  return { sources: files.filter((path) => path.endsWith('.c')), including };
}

/** Compiles the core as binding.gyp does, and returns the driver's path. */
export function buildDriver({ triple }: Target, emitted: Map<string, string>): string {
  const driver = `build/simulate/${triple}/driver`;
  const { sources, including } = layOut(emitted, dirname(driver));
  const flags = ['-std=c11', '-O2', '-fPIC', '-fvisibility=hidden', '-static', ...including];
  outputOf([`${triple}-gcc`, ...flags, ...sources, '-o', driver]);
  return driver;
}
