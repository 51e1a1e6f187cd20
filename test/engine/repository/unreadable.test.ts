/** What cannot be checked: in part, which is incomplete, or at all, which is refused. */
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { verify } from '../../../engine/library/verify.ts';
import { scratch, testWith, write } from '../../tools.ts';
import {
  copyOf,
  gitAccepts,
  gitBytes,
  loosePath,
  objectIds,
  testWithGit,
  testWithGitOnUnix,
} from './git.ts';
import { saved } from './pack-writer.ts';
import { original } from './sound-repository.ts';

describe('incomplete', () => {
  async function expectIncomplete(path, file, message) {
    const { verdict, problems } = await verify(path);
    expect(problems).toMatchObject([
      { kind: 'unchecked', file, message: expect.stringMatching(message) },
    ]);
    expect(verdict).toBe('incomplete');
  }

  testWithGit('a thin pack', async () => {
    const thin = saved(
      gitBytes(original(), ['pack-objects', '--thin', '--revs', '--stdout'], 'main\n^main~1\n'),
    );
    expect(gitAccepts(scratch(), 'index-pack', thin)).toBe(false);
    const { verdict, problems } = await verify(thin);
    expect([verdict, problems[0].message]).toEqual([
      'incomplete',
      expect.stringMatching(/thin pack/),
    ]);
  });

  testWithGit('a missing alternate', async () => {
    const folder = realpathSync(copyOf(original()));
    const file = join(folder, '.git/objects/info/alternates');
    write(file, '../../gone\n');
    await expectIncomplete(folder, file, /gone does not exist/);
  });

  testWith('git', 'mkfifo')(
    'a pipe, a device, a folder or a broken link in place of a file',
    async () => {
      const folder = realpathSync(copyOf(original()));
      const objects = join(folder, '.git/objects');
      const places = [join(objects, 'pack/x.pack'), loosePath(folder, objectIds(folder)[0])];
      for (const file of places) {
        for (const [make, message] of [
          [() => execFileSync('mkfifo', [file]), /not a regular file/],
          [() => symlinkSync('/dev/zero', file), /not a regular file/],
          [() => mkdirSync(file), /not a regular file/],
          [() => symlinkSync('nowhere', file), /No such file/],
          [() => symlinkSync(file, file), /symbolic links/],
        ]) {
          rmSync(file, { force: true });
          make();
          await expectIncomplete(folder, file, message);
          // Node 24's rmSync passes over a broken link.
          await rm(file, { recursive: true });
        }
      }
      cpSync(original(), folder, { recursive: true, force: false });
      execFileSync('mkfifo', [join(objects, 'info/alternates')]);
      await expectIncomplete(folder, join(objects, 'info/alternates'), /not a regular file/);
    },
  );

  testWithGitOnUnix('a pack folder that is a link to somewhere missing', async () => {
    const packs = join(realpathSync(copyOf(original())), '.git/objects/pack');
    rmSync(packs, { recursive: true });
    symlinkSync('unmounted', packs);
    await expectIncomplete(dirname(packs), packs, /no such file/);
  });

  testWithGit('a run that is cancelled before it starts', async () => {
    const report = await verify(original(), { signal: AbortSignal.abort() });
    expect(report).toMatchObject({ verdict: 'incomplete', cancelled: true, objects: 0 });
  });
});

describe('what is no repository is refused', () => {
  test('with the cause', async () => {
    await expect(verify(join(scratch(), 'missing'))).rejects.toThrow(/missing: no such file/);
    await expect(verify(scratch())).rejects.toThrow(/is not a git repository, pack or bundle/);
    await expect(verify(saved('', 'empty'))).rejects.toThrow(/is not a git repository/);
    await expect(verify('/dev/zero')).rejects.toThrow(/not a regular file/);
  });

  testWithGit('even inside another repository, if its own .git is broken', async () => {
    const inner = join(copyOf(original()), 'inner');
    write(join(inner, '.git'), 'gitdir: ../gone\n');
    expect(gitAccepts(inner, 'fsck')).toBe(false);
    await expect(verify(inner)).rejects.toThrow(/its git folder .*gone is missing/);
  });

  testWithGit('and so are wrong arguments', async () => {
    for (const path of [7, undefined, '', 'a\0b'])
      await expect(verify(path)).rejects.toThrow(TypeError);
    await expect(verify(original(), { kernel: 'fast' })).rejects.toThrow(/not a kernel id/);
  });
});
