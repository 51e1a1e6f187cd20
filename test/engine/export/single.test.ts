// Builds the single file as a maintainer would. SHA1SCOPE_TEST_BUILDS chooses compilers.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { exportLibrary } from '../../../engine/export/export.ts';
import { defaultKernelsIn } from '../../../solver/dispatch.ts';
import { kernelId } from '../../../solver/index.ts';
import { CC, CHOSEN_BUILDS } from '../../native/core/builds.ts';
import { scratch, sha1scope, testWith } from '../../tools.ts';
import { ABC, runUser, SLOW, symbolsOf } from './programs.ts';

/** What git 2.55 turns on with DEVELOPER=1, without what it then turns off. */
const STRICT = `-std=gnu99 -pedantic -Wall -Wextra -Wdeclaration-after-statement -Wformat-security
  -Wold-style-definition -Woverflow -Wpointer-arith -Wstrict-prototypes -Wunused -Wvla
  -Wwrite-strings -fno-common -Wunreachable-code -Wmissing-prototypes`.split(/\s+/);
const strictFor = (cc) => [...STRICT, ...(cc.includes('clang') ? ['-Wcomma'] : [])];

const BUILDS = ['addon', 'clang', 'aarch64', 'nehalem'];

const read = (...path) => readFileSync(join(...path), 'utf8');

function exported(options = {}) {
  const directory = scratch();
  exportLibrary({ ...options, single: true, directory });
  return directory;
}

function compile(cc, cwd, args) {
  const compiled = spawnSync(cc, [...args, 'sha1dc-fast.c'], { cwd, encoding: 'utf8' });
  expect(compiled).toMatchObject({ status: 0, stderr: '' });
}

describe.each(CHOSEN_BUILDS.filter(({ name }) => BUILDS.includes(name)))(
  'the single file in the $name build',
  (build) => {
    const { name, cc, flags = [], emulator = [] } = build;
    const run = testWith(cc, 'nm', ...emulator.slice(0, 1));

    for (const minimal of [false, true])
      run(
        `builds with no warnings under git's flags, and passes its self-test${minimal ? ', if minimal' : ''}`,
        () => {
          const cwd = exported({
            kernel: [...(minimal ? [] : ['shani+avx2@9']), 'armv8+neon@30'],
            minimal,
          });
          compile(cc, cwd, [...strictFor(cc), '-O2', '-DSHA1DC_SELF_TEST', '-c']);
          const foreign = symbolsOf(join(cwd, 'sha1dc-fast.o')).filter(
            (it) => !it.startsWith('SHA1DC'),
          );
          expect(foreign).toEqual(['main']);

          execFileSync(cc, [...flags, 'sha1dc-fast.o', '-o', 'self-test'], { cwd });
          const [command, ...args] = [...emulator, join(cwd, 'self-test')];
          const output = execFileSync(command, args, { encoding: 'utf8' });
          expect(output).toMatch(/^\d{2,} passed, 0 failed$/m);
          if (name === 'aarch64') expect(output).toContain('This CPU runs armv8+neon@30.');
        },
        SLOW,
      );

    run(
      'has no clash among the kernels of all pairs',
      () => {
        const cwd = exported({ kernel: defaultKernelsIn('c').map(kernelId) });
        compile(cc, cwd, [...strictFor(cc), '-fsyntax-only']);
      },
      SLOW,
    );
  },
);

testWith(CC, 'nm')(
  'with a prefix and no flags, all its symbols begin with that, and a C90 program needs no change',
  () => {
    const cwd = exported({ kernel: 'portable+scalar', prefix: 'vendored_' });
    compile(CC, cwd, ['-c']);
    const object = join(cwd, 'sha1dc-fast.o');
    const symbols = symbolsOf(object);
    expect(symbols).toContain('vendored_Many');
    expect(symbols.filter((symbol) => !symbol.startsWith('vendored_'))).toEqual([]);
    const build = { cc: CC, flags: ['-std=c90', '-pedantic-errors'] };
    expect(runUser(build, join(cwd, 'sha1dc-fast.h'), object)).toBe(ABC);
  },
  SLOW,
);

testWith(CC)(
  'as a shared library it serves a program that has its header',
  () => {
    const cwd = exported({ minimal: true });
    const library = join(cwd, 'libfast.so');
    compile(CC, cwd, ['-shared', '-fPIC', '-o', library]);
    expect(runUser({ cc: CC }, join(cwd, 'sha1dc-fast.h'), library)).toBe(ABC);
  },
  SLOW,
);

test("it holds every line of a folder's sources, but for includes and guards", () => {
  const folder = scratch();
  const { files } = exportLibrary({ directory: folder });
  const single = read(exported(), 'sha1dc-fast.c');
  const lines = new Set(single.split('\n'));
  const missing = files
    .filter((path) => path.startsWith('src/'))
    .flatMap((path) => read(folder, path).replaceAll('sha1scope_', 'SHA1DC_').split('\n'))
    .filter(
      (line) =>
        !lines.has(line) && !/^#include "|^#pragma once|^#.* SHA1SCOPE_(\w*H|MINIMAL)\b/.test(line),
    );
  expect(missing).toEqual([]);
});

for (const kernel of ['shani+bitslice', 'portable+avx2'])
  testWith(CC)(
    `a minimal file of ${kernel} has three kernels, no SHA1DCMany, and at most 3,500 lines`,
    () => {
      const cwd = exported({ kernel, minimal: true });
      const text = read(cwd, 'sha1dc-fast.c') + read(cwd, 'sha1dc-fast.h');
      const pairs = text.match(/(?<=^\/\* Kernel )[^@]+/gm);
      expect(pairs).toEqual(['portable+scalar', kernel, 'armv8+bitslice']);
      expect(text).not.toMatch(/SHA1DC(Fast)?Many/);
      expect(text.split('\n').length).toBeLessThanOrEqual(3500);
      compile(CC, cwd, [...strictFor(CC), '-fsyntax-only']);
    },
  );

test.each([
  { kernel: ['shani+sse2', 'neonx4+bitslice@44'], prefix: 'Mine' },
  { kernel: 'shani+sse2', minimal: true },
])('the command at its top makes it again, byte for byte: %j', (options) => {
  const first = exported(options);
  const source = read(first, 'sha1dc-fast.c');
  const args = /^ \* +sha1scope (export .*)$/m.exec(source)[1].split(' ');
  const cwd = scratch();
  const { files } = JSON.parse(sha1scope([...args, '--json'], { cwd }).stdout);
  expect(files).toEqual(['.sha1scope-export.json', 'sha1dc-fast.c', 'sha1dc-fast.h']);
  for (const name of files) expect(read(cwd, name)).toBe(read(first, name));
});
