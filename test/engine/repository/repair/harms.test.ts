/** Each harm that a repair might do to objects, stashes, staged files and the config, on the steps that would lead to it. */
import { appendFileSync, chmodSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { deflateSync } from 'node:zlib';
import { expect, vi } from 'vitest';
import * as fs from '../../../../engine/file-system.ts';
import { repair } from '../../../../engine/repository/repair/repair.ts';
import { write } from '../../../tools.ts';
import { flipped, git, loosePath, objectIds, testWithGitOnUnix as test } from '../git.ts';
import {
  change,
  contentsOf,
  flipIn,
  idOf,
  lose,
  mend,
  migrateIfPossible,
  original,
  outlastsGc,
  packOf,
  server,
  stash,
  stashesOf,
  unrelated,
  working,
} from './fixtures.ts';

vi.mock('../../../../engine/file-system.ts', async (real) =>
  (await import('./stops.ts')).stoppable(await real()),
);

/** A repository with two stashes in its one pack, a damaged commit, and a clone that has that commit. */
function withDamagedPack() {
  const folder = working();
  const stashes = [stash(folder, 'older'), stash(folder, 'newer')].reverse();
  git(folder, 'gc', '-q');
  flipIn(packOf(folder), idOf(folder, 'main~4'));
  return { folder, stashes, from: [original()] };
}

test('a damaged pack is salvaged on its own disk, and keeps the stashes that only it has', async () => {
  const { folder, stashes, from } = withDamagedPack();
  const written = [vi.spyOn(fs, 'writeFile'), vi.spyOn(fs, 'writeFileSync')];
  await mend(folder, { from });
  const outside = written
    .flatMap(({ mock }) => mock.calls)
    .filter(([file]) => !file.startsWith(folder));
  expect(outside.every(([, text]) => text.length < 100)).toBe(true);
  expect(stashesOf(folder)).toEqual(stashes);
});

test('a slow disk, which opens a file after git has ended, loses no object', async () => {
  const { folder, stashes, from } = withDamagedPack();
  const slow = vi.spyOn(fs, 'writeFile').mockImplementation(async (...args) => {
    await setTimeout(100);
    return writeFile(...args);
  });
  await mend(folder, { from }).finally(() => slow.mockRestore());
  expect(stashesOf(folder)).toEqual(stashes);
});

test('with too little room nothing is touched', async () => {
  const { folder, from } = withDamagedPack();
  const before = contentsOf(folder);
  const room = vi.spyOn(fs, 'statfsSync').mockReturnValue({ bavail: 64, bsize: 4096 });
  const { steps, left } = await repair([folder], { from });
  room.mockRestore();
  expect([steps, left.map(({ message }) => message)]).toEqual([
    [],
    [expect.stringContaining('too little room')],
  ]);
  expect(contentsOf(folder)).toEqual(before);
});

test('an unrelated clone is refused, even with --give-up, and the right one then mends all', async () => {
  const { folder, stashes, from } = withDamagedPack();
  const before = contentsOf(folder);
  const { left } = await repair([folder], { from: [unrelated()], giveUp: true });
  expect(left[0].message).toContain('no clone that was given shares its history');
  expect(contentsOf(folder)).toEqual(before);
  await mend(folder, { from });
  expect(stashesOf(folder)).toEqual(stashes);
});

test('a lost stash is dropped only when asked, and alone', async () => {
  const folder = working();
  const stashes = ['oldest', 'middle', 'newest'].map((text) => stash(folder, text)).reverse();
  const texts = git(folder, 'stash', 'list').split('\n');
  lose(folder, 'stash@{2}:seven');
  const { left } = await repair([folder]);
  expect(left.at(-1).command).toMatch(/ --give-up$/);
  expect(stashesOf(folder)).toEqual(stashes);
  await mend(folder, { giveUp: true });
  expect(stashesOf(folder)).toEqual(stashes.slice(0, 2));
  expect(git(folder, 'stash', 'list').split('\n')).toEqual(texts.slice(0, 2));
});

for (const [count, lost] of [
  [1, 0],
  [3, 0],
  [3, 1],
  [3, 2],
]) {
  test(`giving up the commit of stash ${lost} of ${count} leaves the others`, async () => {
    const folder = working();
    migrateIfPossible(folder);
    const stashes = Array.from({ length: count }, (_, at) => stash(folder, `${at}`)).reverse();
    lose(folder, `stash@{${lost}}`);
    await mend(folder, { giveUp: true });
    expect(stashesOf(folder).filter(Boolean)).toEqual(stashes.toSpliced(lost, 1));
  });
}

test('a lost staged file is unstaged only when asked, and alone', async () => {
  const folder = working();
  for (const name of ['seven', 'new']) write(join(folder, name), `staged ${name}`);
  git(folder, 'add', '.');
  for (const name of ['seven', 'new']) write(join(folder, name), 'edited again');
  lose(folder, ':seven');
  const staged = git(folder, 'ls-files', '-s');
  await repair([folder]);
  expect(git(folder, 'ls-files', '-s')).toBe(staged);
  await mend(folder, { giveUp: true });
  git(folder, 'gc', '-q', '--prune=now');
  expect(git(folder, 'diff', '--cached', '--name-status')).toBe('A\tnew');
  expect(git(folder, 'show', ':new')).toBe('staged new');
});

test('a mended config keeps its settings and its mode, and its secrets are not printed', async () => {
  const folder = server();
  const file = join(folder, 'config');
  git(folder, 'read-tree', 'main');
  git(folder, 'config', 'http.extraHeader', 'token 123');
  const settings = git(folder, 'config', '--list', '--local');
  appendFileSync(file, '!junk token 456\n');
  chmodSync(file, 0o600);
  expect(JSON.stringify(await mend(folder))).not.toContain('token');
  expect(git(folder, 'config', '--list', '--local')).toBe(settings);
  const copies = contentsOf(folder)
    .map((line) => line.split(' ')[0])
    .filter((each) => each.endsWith('config'));
  expect(copies.map((each) => statSync(each).mode & 0o777)).toEqual([0o600, 0o600]);
});

test("another user's repository is refused", async () => {
  const { folder, from } = withDamagedPack();
  const [before, { uid }] = [contentsOf(folder), statSync(folder)];
  const user = vi.spyOn(process, 'getuid').mockReturnValue(uid === 0 ? 1000 : 0);
  const { left } = await repair([folder], { from });
  user.mockRestore();
  expect(left).toMatchObject([
    { command: expect.stringMatching(`^sudo -u '#${uid}' sha1scope repair `) },
  ]);
  expect(contentsOf(folder)).toEqual(before);
});

test("a clone's object with the wrong content is not taken, and the next clone's is", async () => {
  const folder = working();
  const [bad, id] = [working(), idOf(folder, 'main~4:docs/story')];
  lose(folder, id);
  change(loosePath(bad, id), () => deflateSync('blob 5\0wrong'));
  const ids = objectIds(folder);
  const { left } = await repair([folder], { from: [bad] });
  expect(left[0].message).toContain(id);
  expect(objectIds(folder)).toEqual(ids);
  await mend(folder, { from: [bad, original()] });
});

for (const [name, edit] of Object.entries({
  emptied: () => '',
  'with a bad checksum': (bytes) => flipped(bytes, bytes.length - 1),
})) {
  for (const flag of ['--sparse-index', '--no-sparse-index']) {
    test(`a staging index ${name} leaves a checkout sparse (${flag})`, async () => {
      const folder = working();
      git(folder, 'sparse-checkout', 'set', '--cone', flag, 'docs');
      write(join(folder, 'docs/new'), 'staged');
      git(folder, 'add', 'docs/new');
      const staged = idOf(folder, ':docs/new');
      change(join(folder, '.git/index'), edit);
      await mend(folder);
      expect(git(folder, 'status', '--porcelain')).toBe(
        `${name === 'emptied' ? '??' : 'A '} docs/new`,
      );
      expect(outlastsGc(folder, staged)).toBe(true);
    });
  }
}

test('what is staged in a closed folder of a sparse index stays, though HEAD has something else', async () => {
  const folder = working();
  write(join(folder, 'closed/file'), 'staged');
  git(folder, 'add', 'closed');
  git(folder, 'commit', '-m', 'Taken back');
  git(folder, 'sparse-checkout', 'set', '--cone', '--sparse-index', 'docs');
  git(folder, 'reset', '--soft', 'HEAD^');
  const staged = git(folder, 'ls-files', '-st');
  expect(git(folder, 'ls-files', '--sparse').split('\n')).toContain('closed/');
  change(join(folder, '.git/index'), (bytes) => flipped(bytes, bytes.length - 1));
  await mend(folder);
  expect(git(folder, 'ls-files', '-st')).toBe(staged);
});
