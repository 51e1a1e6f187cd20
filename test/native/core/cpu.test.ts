import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { FEATURES } from '../../../native/binding.ts';
import { scratch, testWith } from '../../tools.ts';
import { BUILDS, CC, CORE } from './builds.ts';

const MAIN = `#include <stdio.h>
#include "cpu.c"
int main(void) { printf("%u", sha1scope_detect_features()); }`;

const programs = new Map();

function featuresOn(cpu, cc = CC, emulator = 'qemu-x86_64') {
  if (!programs.has(cc)) {
    programs.set(cc, join(scratch(), 'features'));
    execFileSync(cc, ['-I', CORE, '-static', '-xc', '-', '-o', programs.get(cc)], { input: MAIN });
  }
  const { stdout } = spawnSync(emulator, ['-cpu', cpu, programs.get(cc)]);
  return FEATURES.filter((_, bit) => Number(stdout) & (1 << bit));
}

describe.runIf(process.arch === 'x64' && process.platform === 'linux').each([
  ['Nehalem', []],
  ['Haswell', ['avx2', 'full-avx2']],
  ['EPYC', ['avx2']],
  ['EPYC,model=32', ['avx2']],
  ['Dhyana', ['avx2']],
  ['EPYC-Rome', ['avx2', 'full-avx2']],
  ['EPYC-Milan', ['avx2', 'full-avx2']],
])('an emulated %s', (cpu, expected) => {
  testWith(CC, 'qemu-x86_64')('has AVX2 at the width of the real one', () => {
    expect(featuresOn(cpu).filter((name) => name.endsWith('avx2'))).toEqual(expected);
  });
});

describe.runIf(process.arch === 'x64' && process.platform === 'linux').each([
  ['EPYC-Milan', false],
  ['EPYC-Milan,family=26', true],
  ['Haswell', false],
])('an emulated %s', (cpu, expected) => {
  testWith(CC, 'qemu-x86_64')(
    `${expected ? 'gives' : 'keeps'} short messages ${expected ? 'to' : 'from'} eight lanes`,
    () => {
      expect(featuresOn(cpu).includes('fast-lanes')).toBe(expected);
    },
  );
});

/** Stands in for macOS's kernel, on a thread that has not yet used AVX-512. */
const ON_A_MAC = `#include <string.h>
#include "cpu.c"
static char **words;
int sysctlbyname(const char *name, void *value, size_t *size, void *new_value, size_t new_size) {
  if (!strcmp(name, "kern.osrelease")) strncpy(value, words[1], *size);
  else if (!strcmp(name, "hw.optional.avx512f")) *(int *)value = atoi(words[2]);
  else return -1;
  return 0;
}
int main(int count, char **arguments) { words = arguments; return saves_zmm(7); }`;

describe.runIf(process.arch === 'x64')('on macOS', () => {
  testWith(CC)('AVX-512 is used where the kernel offers it, from 12.2 on', () => {
    const program = join(scratch(), 'mac');
    execFileSync(CC, ['-w', '-D__APPLE__', '-I', CORE, '-xc', '-', '-o', program], {
      input: ON_A_MAC,
    });
    const releases = ['', '20.6.0', '21.2.0', '21.3.0', '22.0.0', '24.1.0'];
    const using = (offered) =>
      releases.filter((it) => spawnSync(program, [it, offered]).status === 1);
    expect([using('1'), using('0')]).toEqual([['21.3.0', '22.0.0', '24.1.0'], []]);
  });
});

// The first is a Neoverse N1, and the last has V2's part number from another maker.
describe.each([
  ['0x414fd0c1', false],
  ['0x411fd401', true],
  ['0x410fd490', false],
  ['0x410fd4f1', true],
  ['0x410fd840', true],
  ['0x610fd4f0', false],
])('an emulated ARM core with the identity %s', (midr, expected) => {
  testWith(BUILDS.aarch64.cc, 'qemu-aarch64')(`is ${expected ? 'a' : 'no'} Neoverse V`, () => {
    const features = featuresOn(`max,midr=${midr}`, BUILDS.aarch64.cc, 'qemu-aarch64');
    expect(features).toEqual(['neon', 'armv8-sha1', ...(expected ? ['neoverse-v'] : [])]);
  });
});
