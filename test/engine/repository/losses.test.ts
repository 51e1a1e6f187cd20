/** What a repository can lose while `git fsck` stays content, and what a crash leaves behind. */
import { execSync } from 'node:child_process';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { verify, verifyAll } from '../../../engine/repository/verify.ts';
import { classify } from '../../../engine/shell/classify.ts';
import { scratch, sha1scope, write } from '../../tools.ts';
import {
  copyOf,
  git,
  gitAccepts,
  gitBytes,
  lazily,
  testWithGit,
  testWithGitOnUnix,
} from './git.ts';
import { count, expectVerified, original } from './sound-repository.ts';

const noticesOf = ({ notices }) => notices.map(({ message }) => message);
const follow = (advice) =>
  execSync(/"(git .*?)"/.exec(advice)[1], { encoding: 'utf8', stdio: 'pipe' });

function cloned(...flags) {
  const folder = scratch();
  git(folder, 'clone', '--template=', '--no-local', ...flags, original(), '.');
  return folder;
}

/** A clone with a commit that nobody else has, on `main` and on `topic`. */
const working = lazily(() => {
  const folder = cloned();
  git(folder, 'commit', '--allow-empty', '-m', 'Unpushed');
  git(folder, 'branch', 'topic');
  return folder;
});

describe('a branch whose reflog remains', () => {
  for (const [what, packs, lost] of [
    ['its file', false, 'refs/heads/main'],
    ['its folder', false, 'refs/heads'],
    ['packed-refs', true, 'packed-refs'],
  ]) {
    testWithGitOnUnix(`is corrupt if HEAD names it and ${what} is gone`, async () => {
      const folder = copyOf(working());
      const id = git(folder, 'rev-parse', 'main');
      if (packs) git(folder, 'pack-refs', '--all');
      rmSync(join(folder, '.git', lost), { recursive: true });
      expect(gitAccepts(folder, 'log')).toBe(false);
      const { verdict, problems } = await verify(folder);
      const problem = problems.find(({ ref }) => ref === 'refs/heads/main');
      expect([verdict, problem.message]).toEqual(['corrupt', expect.stringContaining(id)]);
      follow(problem.remedy);
      expect(git(folder, 'rev-parse', 'HEAD')).toBe(id);
    });
  }

  testWithGit(
    "is corrupt if a linked worktree's HEAD names it, even once the reflog has expired",
    async () => {
      const folder = copyOf(working());
      git(folder, 'worktree', 'add', '--no-checkout', join(scratch(), 'linked'), 'topic');
      git(folder, 'reflog', 'expire', '--expire=all', '--all');
      rmSync(join(folder, '.git/refs/heads/topic'));
      expect((await verify(folder)).problems).toMatchObject([
        { kind: 'corrupt', ref: 'refs/heads/topic' },
      ]);
    },
  );

  testWithGit('is a notice with the id if it is another, and is gone or behind', async () => {
    const folder = copyOf(working());
    const file = join(folder, '.git/refs/heads/topic');
    const [id, older] = git(folder, 'rev-parse', 'topic', 'topic~2').split('\n');
    const newer = git(folder, 'commit-tree', '-p', id, '-m', 'Ahead', 'topic^{tree}');
    for (const [now, isTold] of [
      [older, true],
      [newer, false],
      [id, false],
      [undefined, true],
    ]) {
      if (now) write(file, `${now}\n`);
      else rmSync(file);
      const expected = isTold ? [expect.stringMatching(`^refs/heads/topic .* ends at ${id}`)] : [];
      expect(noticesOf(await expectVerified(folder)), now).toEqual(expected);
    }
  });

  testWithGit('gets no word where git itself moved, renamed or deleted it', async () => {
    const folder = copyOf(working());
    for (const command of [
      'branch -f topic main~2',
      'branch -m topic renamed',
      'branch -D renamed',
      'commit --amend --allow-empty -m Again',
      'reflog expire --expire-unreachable=all --all',
      'remote rename origin other',
      'checkout --orphan fresh',
    ]) {
      git(folder, ...command.split(' '));
      expect(noticesOf(await expectVerified(folder)), command).toEqual([]);
    }
  });
});

describe('stored commits to which nothing leads', () => {
  testWithGitOnUnix(
    'are incomplete, since gc would delete them, and the advice finds them',
    async () => {
      for (const lose of [rmSync, (file) => write(file, '')]) {
        const folder = cloned('--bare');
        const tip = git(folder, 'rev-parse', 'v1');
        lose(join(folder, 'packed-refs'));
        const { repositories } = await verifyAll({ folders: [folder] });
        const [{ verdict, problems }] = repositories;
        expect([verdict, problems]).toMatchObject([
          'incomplete',
          [{ message: expect.stringMatching(/gc" would delete everything/) }],
        ]);
        expect(follow(problems[0].remedy)).toContain(tip);
        const collected = copyOf(folder);
        git(collected, 'gc', '--prune=now');
        expect(gitAccepts(collected, 'cat-file', '-e', tip)).toBe(false);
        git(folder, 'branch', 'main', tip);
        expect((await expectVerified(folder)).notices).toEqual([]);
      }
    },
  );

  testWithGit('are a notice in a pool whose objects are precious', async () => {
    const folder = cloned('--bare');
    git(folder, 'config', 'extensions.preciousObjects', 'true');
    rmSync(join(folder, 'packed-refs'));
    git(folder, 'gc', '--prune=now');
    expect(noticesOf(await expectVerified(folder, count()))).toEqual([
      expect.stringMatching(/holds objects but no ref/),
    ]);
  });
});

testWithGit('a repository without objects/ is corrupt, however it is named', async () => {
  for (const flags of [[], ['--bare']]) {
    // Another repository lies around it.
    const folder = copyOf(cloned(...flags), join(copyOf(original()), 'inner'));
    const gitDir = flags[0] ? folder : join(folder, '.git');
    rmSync(join(gitDir, 'objects'), { recursive: true });
    const problems = [{ kind: 'corrupt', cause: 'objects-folder', file: join(gitDir, 'objects') }];
    const beside = await verifyAll({ paths: [folder, original()] });
    const below = await verifyAll({ folders: [folder] });
    const here = sha1scope(['verify', '--json'], { cwd: folder });
    for (const report of [
      await verify(folder),
      await verify(join(gitDir, 'refs')),
      beside.repositories[0],
      below.repositories[0],
      JSON.parse(here.stdout),
    ]) {
      expect(report).toMatchObject({ verdict: 'corrupt', problems });
    }
    expect((await classify(folder)).kind).toBe('repository');
  }
});

testWithGit('an object that git cannot parse is corrupt, though no ref needs it', async () => {
  for (const type of ['commit', 'tree', 'tag']) {
    const folder = copyOf(original());
    const args = ['hash-object', '-t', type, '--literally', '-w', '--stdin'];
    const oid = gitBytes(folder, args, 'not what its type says\n').toString().trim();
    for (const isPacked of [false, true]) {
      if (isPacked) gitBytes(folder, ['pack-objects', '.git/objects/pack/pack'], `${oid}\n`);
      if (isPacked) git(folder, 'prune-packed');
      expect(gitAccepts(folder, 'fsck')).toBe(false);
      expect((await verify(folder)).problems).toMatchObject([{ kind: 'corrupt', oid }]);
    }
  }
});

testWithGit('a lock is a notice once it is a day old', async () => {
  const folder = copyOf(original());
  for (const name of [
    'packed-refs.lock',
    'index.lock',
    'refs/heads/main.lock',
    'objects/info/commit-graph.lock',
    'objects/info/commit-graphs/commit-graph-chain.lock',
    'objects/pack/multi-pack-index.lock',
  ]) {
    const file = join(folder, '.git', name);
    write(file, '');
    expect(noticesOf(await expectVerified(folder, count()))).toEqual([]);
    utimesSync(file, 0, Date.now() / 1000 - 25 * 3600);
    expect(noticesOf(await expectVerified(folder, count()))).toEqual([
      expect.stringContaining(file),
    ]);
    rmSync(file);
  }
});

testWithGit('LFS content is a notice', async () => {
  const folder = copyOf(original());
  write(join(folder, '.git/lfs/objects/ab/cd', 'abcd'.repeat(16)), 'large');
  expect(noticesOf(await expectVerified(folder))).toEqual([
    expect.stringMatching(/LFS .* not checked/),
  ]);
});
