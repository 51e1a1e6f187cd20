import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { verify } from '../../../engine/repository/verify.ts';
import { scratch } from '../../tools.ts';
import { git, gitAccepts, makeRepository, testWithGit } from './git.ts';
import { saved } from './pack-writer.ts';
import { count, expectVerified, original } from './sound-repository.ts';

describe('bundles', () => {
  const bundle = (repository, ...args) => {
    const path = join(scratch(), 'backup');
    git(repository, 'bundle', 'create', ...args.map((arg) => (arg === 'FILE' ? path : arg)));
    return path;
  };

  testWithGit('of version 2 and 3, SHA-1 and SHA-256, verify', async () => {
    await expectVerified(bundle(original(), 'FILE', '--all'), count());
    await expectVerified(bundle(original(), '--version=3', 'FILE', '--all'), count());
    const sha256 = bundle(makeRepository({ format: 'sha256' }), 'FILE', '--all');
    expect((await expectVerified(sha256, count())).objectFormat).toBe('sha256');
  });

  testWithGit('an incremental one is incomplete, as it is for git', async () => {
    const path = bundle(original(), 'FILE', 'main~1..main');
    const empty = scratch();
    git(empty, 'init');
    expect(gitAccepts(empty, 'bundle', 'verify', path)).toBe(false);
    const { verdict, problems } = await verify(path);
    expect([verdict, problems[0].message]).toEqual([
      'incomplete',
      expect.stringMatching(/incremental/),
    ]);
  });

  testWithGit('one that is cut anywhere is corrupt', async () => {
    const bytes = readFileSync(bundle(original(), 'FILE', '--all'));
    const headerEnd = bytes.indexOf('\n\n');
    for (const length of [
      0,
      5,
      16,
      30,
      headerEnd + 1,
      headerEnd + 2,
      headerEnd + 99,
      bytes.length - 1,
    ]) {
      expect((await verify(saved(bytes.subarray(0, length), 'cut.bundle'))).verdict).toBe(
        'corrupt',
      );
    }
  });
});
