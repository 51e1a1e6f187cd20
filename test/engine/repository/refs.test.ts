import { appendFileSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RefCheck } from '../../../engine/repository/check/refs.ts';
import { Notes } from '../../../engine/repository/faults.ts';
import { parsePackedRefs } from '../../../engine/repository/formats/packed-refs.ts';
import { isRefName } from '../../../engine/repository/formats/ref.ts';
import { parseReflog } from '../../../engine/repository/formats/reflog.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { scratch, write } from '../../tools.ts';
import {
  copyOf,
  fsck,
  git,
  gitAccepts,
  gitIsAtLeast,
  gitRun,
  loosePath,
  rewrite,
  testWithGit,
  testWithGitOnUnix,
} from './git.ts';
import { expectVerified, original } from './sound-repository.ts';

const fresh = () => copyOf(original());
const asFile = (bytes) => ({
  size: bytes.length,
  read: (at, length) => bytes.subarray(at, at + length),
});

testWithGit('a ref is corrupt just where git fsck objects to it', async () => {
  const folder = fresh();
  const id = git(folder, 'rev-parse', 'main');
  for (const [name, text, sound] of [
    ['refs/heads/crlf', `${id.toUpperCase()}\r\n`, true],
    ['refs/heads/main.lock', 'junk', true],
    ['refs/remotes/origin/HEAD', 'ref: refs/heads/main\n', true],
    ['refs/remotes/origin/HEAD', 'ref: refs/remotes/origin/gone\n', false],
    ['refs/heads/loop', 'ref: refs/heads/loop\n', false],
    ['refs/heads/empty', '', false],
    ['refs/heads/zeroed', '\0'.repeat(41), false],
    ['refs/heads/long', `${id}0\n`, false],
    ['refs/heads/null', `${'0'.repeat(40)}\n`, false],
    ['refs/heads/wide', `${id}${'0'.repeat(24)}\n`, false],
    ['refs/heads/main (1)', `${id}\n`, false],
    ['packed-refs', `${'ab'.repeat(20)} refs/heads/main\n`, true],
    ['packed-refs', `${id} refs/heads/cut`, false],
    ['packed-refs', `^${id}\n`, false],
    ['shallow', 'junk\n', false],
    ['shallow', '\n', false],
  ]) {
    const file = join(folder, '.git', name);
    write(file, text);
    expect(fsck(folder).content, name).toBe(sound);
    expect((await verify(folder)).problems, name).toMatchObject(
      sound ? [] : [{ kind: 'corrupt', file }],
    );
    rmSync(file);
  }
});

// Every git passes over such a file when it reads refs. Only the fsck of newer ones objects to its name.
testWithGit("the Finder's refs/.DS_Store is no ref", async () => {
  const folder = fresh();
  const refs = git(folder, 'for-each-ref');
  write(join(folder, '.git/refs/.DS_Store'), 'junk');
  expect(git(folder, 'for-each-ref')).toBe(refs);
  await expectVerified(folder);
});

testWithGitOnUnix('HEAD may be unborn or a symbolic link, but not lost', async () => {
  const folder = fresh();
  const head = join(folder, '.git/HEAD');
  rmSync(head);
  expect((await verify(folder)).problems).toMatchObject([{ kind: 'corrupt', file: head }]);
  symlinkSync('refs/heads/unborn', head);
  expect((await expectVerified(folder)).refs).toBe(2);
});

testWithGit('a name is allowed just where git check-ref-format allows it', () => {
  const pieces = ['a', 'é', '/', '/', '.', '.lock', '@', '{', '-', ' ', '~', '*', '\\', '\x7f'];
  const parts = fc.array(fc.constantFrom(...pieces), { maxLength: 3 });
  const property = (each) => {
    const name = `refs/${each.join('')}`;
    expect(isRefName(name), name).toBe(gitAccepts('.', 'check-ref-format', name));
  };
  fc.assert(fc.property(parts, property), { seed: 1, numRuns: 40 });
});

describe('symbolic refs', () => {
  testWithGit('are followed for as many hops as git follows them', async () => {
    const folder = fresh();
    const verdicts = [];
    for (let hops = 1; hops <= 5; hops++) {
      const target = hops === 1 ? 'main' : `hop${hops - 1}`;
      write(join(folder, `.git/refs/heads/hop${hops}`), `ref: refs/heads/${target}\n`);
      const { verdict } = await verify(folder);
      const resolves = gitAccepts(folder, 'rev-parse', '--verify', `hop${hops}`);
      expect(verdict).toBe(resolves ? 'verified' : 'corrupt');
      verdicts.push(verdict);
    }
    expect(verdicts.slice(3)).toEqual(['verified', 'corrupt']);
  });

  testWithGit('may point into a worktree, or to a file beside HEAD', async () => {
    const folder = fresh();
    git(folder, 'worktree', 'add', '--no-checkout', '--detach', join(scratch(), 'x'));
    git(folder, 'update-ref', 'ORIG_HEAD', 'main');
    for (const [target, verdict] of [
      ['worktrees/x/HEAD', 'verified'],
      ['main-worktree/HEAD', 'verified'],
      ['ORIG_HEAD', 'verified'],
      ['worktrees/y/HEAD', 'corrupt'],
      ['REVERT_HEAD', 'corrupt'],
    ]) {
      write(join(folder, '.git/refs/heads/there'), `ref: ${target}\n`);
      expect(fsck(folder).content, target).toBe(verdict === 'verified');
      expect((await verify(folder)).verdict, target).toBe(verdict);
    }
  });

  testWithGit("HEAD may name any ref that exists, as Gerrit's does", async () => {
    const folder = fresh();
    for (const [target, exists, verdict] of [
      ['refs/meta/config', false, 'verified'],
      ['refs/meta/config', true, 'verified'],
      ['refs/users/01/1', true, 'verified'],
      ['refs/headr/main', false, 'corrupt'],
    ]) {
      if (exists) git(folder, 'update-ref', target, 'main');
      write(join(folder, '.git/HEAD'), `ref: ${target}\n`);
      expect(gitAccepts(folder, 'clone', '--bare', '--no-local', '.', scratch())).toBe(true);
      expect((await verify(folder)).verdict, target).toBe(verdict);
    }
  });
});

describe('packed-refs', () => {
  function packed() {
    const folder = fresh();
    for (const name of ['a', 'ab', 'z']) git(folder, 'branch', name);
    git(folder, 'pack-refs', '--all');
    const file = join(folder, '.git/packed-refs');
    return { folder, file, sound: readFileSync(file, 'latin1') };
  }

  testWithGit('is corrupt where git can no longer find or clone a ref in it', async () => {
    const { folder, file, sound } = packed();
    const swapped = sound.replaceAll(
      /heads\/([az])$/gm,
      (_, x) => `heads/${x === 'a' ? 'z' : 'a'}`,
    );
    for (const [text, fails] of [
      [swapped, 'rev-parse a z'],
      [sound.replace('refs/heads/z', 'rdfs/heads/z'), 'rev-parse z'],
      [sound.replace('heads/ab', 'heads/a/b'), 'fetch . refs/heads/*:refs/copy/*'],
    ]) {
      write(file, text);
      expect((await verify(folder)).problems).toMatchObject([
        { kind: 'corrupt', file, cause: 'packed-refs' },
      ]);
      expect(gitAccepts(folder, ...fails.split(' ')), text).toBe(false);
    }
  });

  testWithGit('is corrupt where git would tell clients of a wrong peeled id', async () => {
    const { folder, file, sound } = packed();
    const wrong = git(folder, 'rev-parse', 'main~1');
    write(file, sound.replace(/^\^.*/m, `^${wrong}`));
    expect(git(folder, 'ls-remote', '.', 'v1^{}')).toContain(wrong);
    expect((await verify(folder)).problems).toMatchObject([
      { kind: 'corrupt', file, ref: 'refs/tags/v1' },
    ]);
  });

  testWithGit('may be in any order if it does not say "sorted"', async () => {
    const { folder, file, sound } = packed();
    const lines = sound.match(/^\w+ .*\n/gm);
    write(file, lines.toReversed().join(''));
    expect(gitAccepts(folder, 'rev-parse', 'a', 'z')).toBe(true);
    expect((await expectVerified(folder)).refs).toBe(lines.length);
  });

  testWithGit('has the refs that git lists, or a fault, after any change of a byte', () => {
    const { folder, file, sound } = packed();
    const change = fc.tuple(
      fc.noBias(fc.nat(sound.length - 1)),
      fc.constantFrom('\n', ' ', '^', '#', '0', 'g'),
    );
    const outcomes = new Set();
    const property = ([at, character]) => {
      const bytes = Buffer.from(sound).fill(character, at, at + 1);
      write(file, bytes);
      const { refs, damage } = parsePackedRefs(asFile(bytes), file, 'sha1');
      const lines = [...refs].map(({ id, name }) => `${id} ${name}\n`).join('');
      const { stdout, stderr } = gitRun(folder, [
        'for-each-ref',
        '--format=%(objectname) %(refname)',
      ]);
      const isSound = damage === undefined;
      if (isSound) expect([stdout, stderr]).toEqual([lines, '']);
      // Only a recent git has a check of this file as a whole.
      if (gitIsAtLeast(2, 50) && !/ (?!refs\/)\S+\//.test(bytes.toString())) {
        expect(isSound).toBe(gitAccepts(folder, 'refs', 'verify'));
      }
      outcomes.add(isSound);
    };
    fc.assert(fc.property(change, property), { seed: 1, numRuns: 40 });
    expect(outcomes.size).toBe(2);
  });

  test('gives the same faults and count whether or not its refs repeat an id', () => {
    const ends = ['/a', '/a-', '/a-b', '/a/b', '/a/c', '/b', '/c', '/d', '/d/e', '/e', '/f'];
    const id = (digit) => digit.repeat(40);
    const names = ['refs/heads', 'refs/pull', 'refs/tags']
      .flatMap((top) => [top, ...ends.map((end) => top + end)])
      .concat(['1', '2', '3', '4'].map((digit) => `refs/replace/${id(digit)}`))
      .sort();
    const judge = (refs) => {
      const [notes, worktree] = [new Notes(), { prefix: '', refs }];
      const check = new RefCheck([worktree], { objects: 'sha1' }, notes);
      const roots = [...check.rootsOf(worktree)];
      check.checkReplacements();
      return { roots, count: check.count, faults: notes.faults };
    };
    let repeats = 0;
    const property = (packedNames, looseNames, digits) => {
      const text = packedNames.map((name, at) => `${id(digits[at >> 3])} ${name}\n`).join('');
      const loose = looseNames.map((name) => ({ name, source: 'ref', id: id('c') }));
      const { refs } = parsePackedRefs(asFile(Buffer.from(text)), 'file', 'sha1', loose);
      repeats += Math.max(0, ...refs.repeats.values());
      expect(judge(refs)).toEqual(judge([...refs]));
    };
    const digits = fc.array(fc.constantFrom('0', '2', '2', '2'), { minLength: 5 });
    const packedNames = fc.noBias(fc.subarray(names));
    const all = fc.property(packedNames, fc.subarray(names, { maxLength: 3 }), digits, property);
    fc.assert(all, { seed: 1, numRuns: 500 });
    expect(repeats).toBeGreaterThan(500);
  });

  test('is read whole where it is longer than one piece', () => {
    const [id, peeled] = ['a', 'b'].map((digit) => digit.repeat(40));
    const name = (i) => `refs/tags/${'x'.repeat(1000)}${1e6 + i}`;
    const lines = Array.from({ length: 16_000 }, (_, i) => `${id} ${name(i)}\n^${peeled}\n`);
    const { refs, damage } = parsePackedRefs(asFile(Buffer.from(lines.join(''))), 'file', 'sha1');
    expect([damage, [...refs].filter((ref) => ref.peeled).length]).toEqual([
      undefined,
      lines.length,
    ]);
  });

  test('gives way to loose refs, in whatever order its lines are', () => {
    const names = ['a', 'a-', 'b', 'c', '\ufb01', '\u{1f600}'].map((name) => `refs/tags/${name}`);
    const idOf = (name, digit) => digit + String(names.indexOf(name)).repeat(39);
    const peeledOf = (name) => (names.indexOf(name) % 2 ? idOf(name, 'b') : undefined);
    const linesOf = (name) =>
      `${idOf(name, 'a')} ${name}\n${peeledOf(name) ? `^${peeledOf(name)}\n` : ''}`;
    const property = (packedNames, looseNames) => {
      const text = packedNames.map(linesOf);
      const loose = looseNames.map((name) => ({ name, id: idOf(name, 'c') }));
      const { refs } = parsePackedRefs(asFile(Buffer.from(text.join(''))), 'file', 'sha1', loose);
      const expected = names
        .toSorted()
        .filter((name) => [...packedNames, ...looseNames].includes(name))
        .map((name) =>
          looseNames.includes(name)
            ? [name, idOf(name, 'c'), undefined]
            : [name, idOf(name, 'a'), peeledOf(name)],
        );
      expect([...refs].map(({ name, id, peeled }) => [name, id, peeled])).toEqual(expected);
    };
    const packedNames = fc.oneof(fc.subarray(names), fc.shuffledSubarray(names));
    fc.assert(fc.property(packedNames, fc.subarray(names.toSorted()), property), {
      seed: 1,
      numRuns: 500,
    });
  });

  testWithGit('gives up the refs on its sound lines', () => {
    const { folder, file, sound } = packed();
    const listed = git(folder, 'for-each-ref', '--format=%(refname) %(objectname)').split('\n');
    const damaged = Buffer.from(sound.replace(' refs/heads/ab', '\0\0'));
    const { refs } = parsePackedRefs(asFile(damaged), file, 'sha1');
    expect([...refs].filter(({ id }) => id).map(({ name, id }) => `${name} ${id}`)).toEqual(
      listed.filter((line) => !line.includes('heads/ab')),
    );
  });
});

describe('reflogs', () => {
  function stashed() {
    const folder = fresh();
    git(folder, 'reset', '--hard');
    for (const text of ['older', 'newer']) {
      write(join(folder, 'docs/story'), text);
      git(folder, 'stash');
    }
    return folder;
  }

  testWithGit('an older stash needs its objects', async () => {
    const folder = stashed();
    const oid = git(folder, 'rev-parse', 'stash@{1}:docs/story');
    rmSync(loosePath(folder, oid));
    expect(gitAccepts(folder, 'fsck')).toBe(false);
    expect((await verify(folder)).problems).toMatchObject([
      { kind: 'corrupt', oid, ref: 'refs/stash@{1}', path: 'docs/story' },
    ]);
  });

  testWithGit('a line counts just where it does for git, after any change of a byte', () => {
    const folder = stashed();
    const file = join(folder, '.git/logs/refs/stash');
    const sound = readFileSync(file);
    const change = fc.tuple(
      fc.noBias(fc.nat(sound.length - 1)),
      fc.constantFrom('\n', ' ', '>', '\t', '\0', 'g'),
    );
    const counts = new Set();
    const property = ([at, character]) => {
      const bytes = Buffer.from(sound).fill(character, at, at + 1);
      write(file, bytes);
      const entries = [];
      parseReflog(asFile(bytes), 'sha1', { file, add: (entry) => entries.unshift(entry) });
      expect(entries.map(({ to }) => to).join('\n')).toBe(git(folder, 'rev-list', '-g', 'stash'));
      counts.add(entries.length);
    };
    fc.assert(fc.property(change, property), { seed: 1, numRuns: 40 });
    expect([...counts]).toEqual(expect.arrayContaining([1, 2]));
  });

  testWithGit('a line that git passes over is a notice', async () => {
    const folder = stashed();
    appendFileSync(join(folder, '.git/logs/HEAD'), '\0'.repeat(100));
    expect(gitAccepts(folder, 'fsck')).toBe(true);
    expect((await expectVerified(folder)).notices).toMatchObject([
      { message: expect.stringMatching(/passes over a line/) },
    ]);
  });
});

describe('a linked worktree', () => {
  function withLinked() {
    const [folder, linked] = [fresh(), join(scratch(), 'x')];
    git(folder, 'worktree', 'add', '--no-checkout', '--detach', linked);
    return { folder, linked, own: join(folder, '.git/worktrees/x') };
  }

  testWithGit('must lead back to its repository', async () => {
    const { folder, linked, own } = withLinked();
    const file = join(own, 'commondir');
    write(join(own, 'refs/worktree/mark'), git(folder, 'rev-parse', 'main'));
    rewrite(file, (bytes) => bytes.subarray(0, 1));
    expect(gitAccepts(linked, 'status')).toBe(false);
    expect((await verify(folder)).problems).toMatchObject([{ file, cause: 'worktree' }]);
  });

  testWithGit('is waited for while git is adding it', async () => {
    const { folder, own } = withLinked();
    write(join(own, 'locked'), 'initializing');
    renameSync(join(own, 'HEAD'), join(own, 'HEAD.lock'));
    setTimeout(() => renameSync(join(own, 'HEAD.lock'), join(own, 'HEAD')), 150);
    await expectVerified(folder);
  });
});

testWithGit('replacements are corrupt just where git cannot follow them', async () => {
  const folder = fresh();
  const ids = git(folder, 'rev-list', 'main').split('\n');
  const replace = (from, to, place = '') =>
    write(join(folder, '.git/refs/replace', place, ids[from]), `${ids[to]}\n`);
  const chain = (length) => () => ids.slice(0, length).forEach((_, at) => replace(at, at + 1));
  const verdicts = [];
  for (const arrange of [
    chain(4),
    chain(5),
    () => replace(0, 0),
    () => [replace(0, 1), replace(1, 0)],
    () => [replace(0, 1), replace(0, 2, 'again')],
  ]) {
    rmSync(join(folder, '.git/refs/replace'), { recursive: true, force: true });
    arrange();
    verdicts.push((await verify(folder)).verdict);
    expect(verdicts.at(-1)).toBe(
      gitAccepts(folder, 'cat-file', '-p', 'main') ? 'verified' : 'corrupt',
    );
  }
  expect(new Set(verdicts).size).toBe(2);
});
