/** Each way in which a repair might lose, rewind or publish a ref, on the steps that would lead to it. */
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { repair } from '../../../../engine/repository/repair/repair.ts';
import { scratch, write } from '../../../tools.ts';
import {
  copyOf,
  flipped,
  git,
  gitRun,
  loosePath,
  objectIds,
  testWithGitOnUnix as test,
} from '../git.ts';
import {
  change,
  cloneOf,
  commit,
  flipIn,
  idOf,
  mend,
  migrateIfPossible,
  original,
  outlastsGc,
  packManyRefs,
  packOf,
  refsOf,
  server,
  working,
} from './fixtures.ts';
import { stopping } from './stops.ts';
import { filesIn, putBack } from './world.ts';

vi.mock('../../../../engine/file-system.ts', async (real) =>
  (await import('./stops.ts')).stoppable(await real()),
);

test("neither a secret that was pushed away nor a pool's commit is published", async () => {
  const pool = server();
  const fork = cloneOf(pool, '--bare', '--shared');
  const secret = git(fork, 'commit-tree', '-p', 'main', '-m', 'Secret', 'main^{tree}');
  git(
    pool,
    'branch',
    'only-here',
    git(pool, 'commit-tree', '-p', 'main', '-m', 'Pool', 'main^{tree}'),
  );
  const [refs, from] = [refsOf(fork), [cloneOf(fork)]];
  write(join(fork, 'refs/heads/main'), '');
  const { steps } = await mend(fork, { from });
  expect(refsOf(fork)).toBe(refs);
  expect(steps[0].message).toMatch(RegExp(`^hold .* 1 object .* under ${secret}$`));
  expect(outlastsGc(fork, secret)).toBe(true);
});

test('a branch does not go back to what was pushed away, though an old clone has it', async () => {
  const folder = working();
  const from = [cloneOf(folder)];
  git(folder, 'reset', '-q', '--hard', 'HEAD~');
  const refs = refsOf(folder);
  write(join(folder, '.git/refs/heads/main'), '');
  await mend(folder, { from });
  expect(refsOf(folder)).toBe(refs);
});

test("junk in packed-refs brings in no private branch or deleted tag of a developer's clone", async () => {
  const folder = server();
  const clone = cloneOf(folder);
  git(clone, 'branch', 'private', 'main~');
  git(folder, 'tag', '-d', 'v1');
  const refs = refsOf(folder);
  appendFileSync(join(folder, 'packed-refs'), 'some junk\n');
  await mend(folder, { from: [clone] });
  expect(refsOf(folder)).toBe(refs);
});

test('lost names are listed until --take-refs makes them, and a private branch is not among them', async () => {
  const folder = server();
  git(folder, 'branch', 'topic', 'main~2');
  git(folder, 'pack-refs', '--all');
  const [refs, clone] = [refsOf(folder), cloneOf(folder)];
  git(clone, 'branch', 'private', 'main~');
  git(clone, 'tag', '-am', 'Private', 'mine');
  change(join(folder, 'packed-refs'), (bytes) => bytes.subarray(0, bytes.indexOf('topic') + 3));
  for (const _ of ['first', 'again']) {
    const { left } = await repair([folder], { from: [clone] });
    expect(left).toMatchObject([
      { message: expect.stringContaining(': refs/heads/topic, refs/tags/v1;') },
    ]);
    expect(git(folder, 'for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
  }
  await mend(folder, { from: [clone], takeRefs: true });
  expect(refsOf(folder)).toBe(refs);
});

test('a ref that is mended or pushed to while the repair runs stays as it is then', async () => {
  const folder = server();
  const [file, newer] = [
    join(folder, 'refs/heads/main'),
    git(folder, 'commit-tree', '-m', 'New', 'main^{tree}'),
  ];
  write(file, '');
  const { left } = await repair([folder], { onStep: () => write(file, `${newer}\n`) });
  expect(left[0].message).toContain('has just been changed');
  expect([idOf(folder, 'main'), existsSync(`${file}.lock`)]).toEqual([newer, false]);
});

test("an emptied branch gets the clone's value and not an older packed one", async () => {
  const folder = server();
  const clone = cloneOf(folder);
  const pushed = commit(clone, 'pushed');
  git(clone, 'push', '-q');
  commit(clone, 'unpushed');
  write(join(folder, 'refs/heads/main'), '');
  await mend(folder, { from: [clone] });
  expect(idOf(folder, 'main')).toBe(pushed);
});

test('with no clone, an emptied branch does not go back to a packed value that it has left', async () => {
  const folder = server();
  const [clone, packed] = [cloneOf(folder), idOf(folder, 'main')];
  const pushed = commit(clone, 'pushed');
  git(clone, 'push', '-q');
  write(join(folder, 'refs/heads/main'), '');
  const { steps, left } = await repair([folder]);
  expect(steps[0].message).toContain(pushed);
  expect(left[0].message).toContain(packed);
  expect(readFileSync(join(folder, 'refs/heads/main'), 'utf8')).toBe('');
  await mend(folder, { from: [clone] });
  expect(idOf(folder, 'main')).toBe(pushed);
});

test('a branch is seen to be behind its clone, though a commit between the two is lost', async () => {
  const folder = server();
  const clone = cloneOf(folder);
  const [between, pushed] = ['between', 'pushed'].map((name) => commit(clone, name));
  git(clone, 'push', '-q');
  rmSync(join(folder, 'refs/heads/main'));
  rmSync(join(folder, 'objects', between.slice(0, 2), between.slice(2)));
  const { left } = await repair([folder], { from: [clone] });
  expect(left).toMatchObject([{ message: expect.stringContaining(`is behind ${pushed}`) }]);
});

test("a cut id is completed from a clone's objects, where no ref names it", async () => {
  const folder = working();
  git(folder, 'checkout', '-q', '--detach');
  const [id, from] = [commit(folder, 'detached'), [copyOf(folder)]];
  git(from[0], 'checkout', '-q', 'main');
  rmSync(join(folder, '.git/logs'), { recursive: true });
  rmSync(loosePath(folder, id));
  write(join(folder, '.git/HEAD'), id.slice(0, 10));
  await mend(folder, { from });
  expect(idOf(folder, 'HEAD')).toBe(id);
});

test('values that have parted ways are listed, and the advice sets one', async () => {
  const folder = server();
  const clone = cloneOf(folder);
  git(clone, 'commit', '-q', '--amend', '-m', 'Amended');
  git(clone, 'push', '-qf');
  const ids = [idOf(clone, 'main'), idOf(original(), 'main')];
  write(join(folder, 'refs/heads/main'), '');
  const { left } = await repair([folder], { from: [clone] });
  expect(left[0].message).toContain(ids.join(' or '));
  expect(readFileSync(join(folder, 'refs/heads/main'), 'utf8')).toBe('');
  git(clone, '-c', `alias.follow=!${left[0].command}`, 'follow');
  await mend(folder, { from: [clone] });
});

test("the advice for a worktree's lost HEAD does not put it on another worktree's branch", async () => {
  const [folder, linked] = [working(), join(scratch(), 'linked')];
  git(folder, 'worktree', 'add', '-q', '--detach', linked);
  const before = git(folder, 'worktree', 'list');
  for (const name of ['HEAD', 'logs/HEAD']) rmSync(join(folder, '.git/worktrees/linked', name));
  const { left } = await repair([folder]);
  git(folder, '-c', `alias.follow=!${left[0].command}`, 'follow');
  await mend(folder);
  expect(git(folder, 'worktree', 'list')).toBe(before);
});

test('on a server, each of two forks is mended from its own clone', async () => {
  const top = scratch();
  const made = ['ann/app.git', 'bob/app.git'].map((name) => {
    const folder = copyOf(server(), join(top, name));
    const clone = cloneOf(folder);
    commit(clone, name.slice(0, 3));
    git(clone, 'push', '-q');
    const refs = refsOf(folder);
    write(join(folder, 'refs/heads/main'), '');
    flipIn(packOf(folder), idOf(original(), 'main~'));
    return { folder, clone, refs };
  });
  const { left, report } = await repair([top], { all: true, from: made.map(({ clone }) => clone) });
  expect([left, report.verdict]).toEqual([[], 'verified']);
  for (const { folder, refs } of made) expect(refsOf(folder)).toBe(refs);
});

test('a branch that went with packed-refs comes back from its reflog, with its unpushed commit', async () => {
  const folder = working();
  const from = [cloneOf(folder, '--bare')];
  const unpushed = commit(folder, 'unpushed');
  git(folder, 'gc', '-q');
  rmSync(join(folder, '.git/packed-refs'));
  const { left } = await repair([folder], { from });
  expect(idOf(folder, 'main')).toBe(unpushed);
  expect(left[0].message).toContain('refs/tags/v1');
});

test('wherever the mending of packed-refs is killed, gc can delete nothing', async () => {
  const folder = server();
  const [ids, refs] = [objectIds(folder), refsOf(folder)];
  appendFileSync(join(folder, 'packed-refs'), 'some junk\n');
  const damaged = copyOf(folder);
  const { writes } = await stopping('none', Infinity, () => repair([folder]));
  expect(writes).toBeGreaterThan(5);
  for (let at = 0; at < writes; at++) {
    putBack(damaged, folder);
    await stopping('kill', at, () => repair([folder]));
    gitRun(folder, ['prune', '--expire=now']);
    gitRun(folder, ['repack', '-qad']);
    await mend(folder);
    expect([objectIds(folder), refsOf(folder)]).toEqual([ids, refs]);
  }
});

test('after a power loss, giving up the newest commit leaves the branch on the one before', async () => {
  const folder = working();
  const [sound, newest] = [idOf(folder, 'main'), commit(folder, 'newest')];
  for (const id of [newest, idOf(folder, 'main^{tree}'), idOf(folder, 'main:newest')])
    change(loosePath(folder, id), () => '');
  await repair([folder]);
  expect(readFileSync(join(folder, '.git/refs/heads/main'), 'utf8')).toBe(`${newest}\n`);
  await mend(folder, { giveUp: true });
  expect(idOf(folder, 'main')).toBe(sound);
  expect(git(folder, 'status', '--porcelain')).toBe('A  newest');
});

// In packed-refs and in a reftable, a tag's peeled id follows its own. Today's git tests the latter.
for (const [name, ref, skip, isCurrent] of [
  ["a tag's peeled id", 'old', 1, false],
  ["a branch's id", 'spare', 0, false],
  ["the id of HEAD's branch", 'spare', 0, true],
]) {
  test(`${name} is set right if a bit of it has flipped`, async () => {
    const folder = working();
    git(folder, 'tag', '-am', 'Old', 'old', 'HEAD^');
    git(folder, 'branch', 'spare', git(folder, 'commit-tree', '-m', 'Spare', 'HEAD^{tree}'));
    const isReftable = migrateIfPossible(folder);
    if (isCurrent) git(folder, 'switch', '-q', 'spare');
    git(folder, 'pack-refs', '--all');
    const [refs, id] = [git(folder, 'show-ref', '-d'), idOf(folder, ref)];
    const [tables, reflogs] = [join(folder, '.git/reftable'), git(folder, 'reflog', '--all')];
    const file = isReftable
      ? join(tables, readFileSync(join(tables, 'tables.list'), 'utf8').trim())
      : join(folder, '.git/packed-refs');
    change(file, (bytes) => {
      if (isReftable) return flipped(bytes, bytes.indexOf(id, 'hex') + 20 * skip + 15, 1);
      const at = skip ? bytes.indexOf('^', bytes.indexOf(id)) + 30 : bytes.indexOf(id) + 30;
      return bytes.fill(bytes[at] === 0x30 ? '1' : '0', at, at + 1);
    });
    expect((await repair([folder], { dryRun: true })).report.verdict).toBe('corrupt');
    await mend(folder);
    expect([git(folder, 'show-ref', '-d'), git(folder, 'reflog', '--all')]).toEqual([
      refs,
      reflogs,
    ]);
  });
}

test('a misspelt id is set right though the older refs, and HEAD with them, are damaged too', async () => {
  const folder = working();
  const isReftable = migrateIfPossible(folder);
  packManyRefs(folder);
  const id = commit(folder, 'newer');
  const [refs, clone] = [refsOf(folder), cloneOf(folder)];
  const [older, newer] = filesIn(join(folder, '.git'))
    .filter((each) => /(\.ref|packed-refs|git\/refs\/heads\/main)$/.test(each))
    .sort();
  change(older, (bytes) => bytes.fill(0, 0, 40));
  change(newer, (bytes) =>
    isReftable
      ? flipped(bytes, bytes.indexOf(id, 'hex') + 5, 1)
      : bytes.fill(bytes[10] === 0x30 ? '1' : '0', 10, 11),
  );
  await mend(folder, { from: [clone], takeRefs: true });
  expect(refsOf(folder)).toBe(refs);
});

test('a branch does not go back to the old value that refs out of order make git list', async () => {
  const folder = working();
  migrateIfPossible(folder);
  git(folder, 'branch', 'first');
  packManyRefs(folder);
  const [file] = filesIn(join(folder, '.git')).filter((each) => /(\.ref|packed-refs)$/.test(each));
  const newer = commit(folder, 'newer');
  change(file, (bytes) => flipped(bytes, bytes.indexOf('first'), 0x10));
  await repair([folder], { takeRefs: true });
  expect(git(folder, 'show-ref', 'main')).toBe(`${newer} refs/heads/main`);
});

test('a symbolic ref that points nowhere is removed, and no other ref', async () => {
  const folder = working();
  migrateIfPossible(folder);
  git(folder, 'symbolic-ref', 'refs/heads/alias', 'refs/heads/main');
  const refs = git(folder, 'show-ref');
  git(folder, 'symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/gone');
  const { left, report } = await repair([folder]);
  expect([left, report.verdict]).toEqual([[], 'verified']);
  expect(gitRun(folder, ['symbolic-ref', 'refs/remotes/origin/HEAD']).status).not.toBe(0);
  expect(git(folder, 'show-ref')).toBe(refs);
});

test("a clone's ref to an object that nobody can read does not keep the others from being made", async () => {
  const folder = working();
  const sound = git(folder, 'rev-parse', 'main');
  const newer = commit(folder, 'newer');
  const clone = cloneOf(folder, '--bare', '--local', '--no-hardlinks');
  git(clone, 'branch', 'unreadable', newer);
  git(clone, 'branch', 'readable', sound);
  // The flip is in zlib's checksum, so git still reads the object's type.
  const file = loosePath(folder, newer);
  for (const each of [file, file.replace(join(folder, '.git'), clone)])
    change(each, (bytes) => flipped(bytes, bytes.length - 1, 1));
  const { left } = await repair([folder], { from: [clone], takeRefs: true });
  expect(left.map(({ message }) => message).join()).not.toContain('the repair stopped');
  expect(git(folder, 'rev-parse', 'readable')).toBe(sound);
});
