// The whole product on CPUs that lack what this one has.
import { spawnSync } from 'node:child_process';
import { describe, expect } from 'vitest';
import { makeRepository, objectIds } from '../engine/repository/git.ts';
import { CHOSEN_BUILDS } from '../native/core/builds.ts';
import { CLI, collisionFile, testWith } from '../tools.ts';

// Node is slow under emulation, so these run only where SHA1SCOPE_TEST_BUILDS names both CPUs.
const isChosen = (build) => CHOSEN_BUILDS.some(({ name }) => name === build);

describe.runIf(isChosen('nehalem') && isChosen('haswell')).each([
  ['Nehalem', /^portable\+sse2@/, 'portable+avx2'],
  ['Haswell', /^portable\+avx2@/, 'shani+sse2'],
])('on an emulated %s', (cpu, expectedDefault, lacking) => {
  const sha1scope = (...args) =>
    spawnSync('qemu-x86_64', ['-cpu', cpu, process.execPath, CLI, ...args], { encoding: 'utf8' });

  testWith('qemu-x86_64')(
    'the default kernel finds an attack, and one that cannot run is an error',
    () => {
      const { kernels } = JSON.parse(sha1scope('kernels', '--json').stdout);
      expect(kernels.filter((kernel) => kernel.default).map(({ id }) => id)).toEqual([
        expect.stringMatching(expectedDefault),
      ]);
      expect(sha1scope('hash', collisionFile('shattered-1.pdf')).status).toBe(3);
      const refused = sha1scope('hash', '--kernel', lacking, collisionFile('shattered-1.pdf'));
      expect(refused.stderr).toContain(`this CPU cannot run kernel ${lacking}`);
      expect(refused.status).toBe(1);
    },
  );

  testWith('qemu-x86_64', 'git')('a SHA-256 repository verifies', () => {
    const repository = makeRepository({ format: 'sha256' });
    const { status, signal, stdout } = sha1scope('verify', '--json', repository);
    expect([status, signal]).toEqual([0, null]);
    expect(JSON.parse(stdout)).toMatchObject({
      verdict: 'verified',
      objectFormat: 'sha256',
      objects: objectIds(repository).length,
    });
  });
});
