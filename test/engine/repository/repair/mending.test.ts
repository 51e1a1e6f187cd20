/** Damage that the random histories seldom have. */
import { execSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { repair } from '../../../../engine/repository/repair/repair.ts';
import { scratch, write } from '../../../tools.ts';
import {
  copyOf,
  flipped,
  git,
  gitIsAtLeast,
  lazily,
  loosePath,
  objectIds,
  testWithGitOnUnix as test,
} from '../git.ts';
import { saved } from '../pack-writer.ts';
import {
  change,
  cloneOf,
  commit,
  contentsOf,
  entriesOf,
  flipIn,
  idOf,
  lose,
  mend,
  original,
  packOf,
  refsOf,
  server,
  stash,
  stashesOf,
  working,
} from './fixtures.ts';
import { filesIn } from './world.ts';

/** It has the first four commits of the eight. */
const oldClone = lazily(() => {
  const clone = scratch();
  git(clone, 'init', '--bare');
  git(original(), 'push', clone, 'main~4:refs/heads/main');
  return clone;
});

const PACK_DAMAGE = {
  'a bad signature': (bytes) => flipped(bytes, 0),
  'a wrong count': (bytes) => flipped(bytes, 11, 1),
  'a bad trailer': (bytes) => flipped(bytes, bytes.length - 1),
  'no trailer': (bytes) => bytes.subarray(0, -20),
  'junk at its end': (bytes) => Buffer.concat([bytes, Buffer.from('junk')]),
};

for (const [name, harm] of Object.entries(PACK_DAMAGE)) {
  test(`a pack with ${name} needs no clone, and is kept`, async () => {
    const folder = server();
    const [pack, ids] = [packOf(folder), objectIds(folder)];
    write(pack.replace(/pack$/, 'keep'), 'mine');
    change(pack, harm);
    const damaged = readFileSync(pack);
    await mend(folder);
    expect(objectIds(folder)).toEqual(ids);
    expect(readFileSync(packOf(folder).replace(/pack$/, 'keep'), 'utf8')).toBe('mine');
    expect(filesIn(folder).some((file) => readFileSync(file).equals(damaged))).toBe(true);
  });
}

for (const isCut of [false, true]) {
  test(`deltas that only this copy has are built on their base when a clone comes later (cut: ${isCut})`, async () => {
    const folder = server();
    const [pack, ids] = [packOf(folder), objectIds(folder)];
    const base = entriesOf(pack).find(
      ([, type, , , , depth]) => type === 'blob' && depth === '1',
    )[6];
    const clone = cloneOf(oldClone(), '--bare');
    git(folder, 'push', clone, `${base}:refs/tags/base`);
    flipIn(pack, base);
    if (isCut) change(pack, PACK_DAMAGE['no trailer']);
    expect((await repair([folder])).report.verdict).toBe('corrupt');
    // A pack that git opens stays until its replacement is whole.
    expect(existsSync(pack)).toBe(!isCut);
    await mend(folder, { from: [clone] });
    expect(objectIds(folder)).toEqual(ids);
  });
}

test('a pack without its index is mended with a clone that is behind, or with none', async () => {
  for (const [harm, from] of [
    [() => {}, [oldClone()]],
    [(pack) => change(pack, PACK_DAMAGE['a bad trailer']), []],
  ]) {
    const folder = server();
    const [pack, ids] = [packOf(folder), objectIds(folder)];
    rmSync(pack.replace(/pack$/, 'idx'));
    harm(pack);
    await mend(folder, { from });
    expect(objectIds(folder)).toEqual(ids);
  }
});

test('a server that lost both its refs and the index of its pack gets them back from a clone', async () => {
  const folder = server();
  const [refs, from] = [refsOf(folder), [cloneOf(folder)]];
  git(
    folder,
    'hash-object',
    '-w',
    '-t',
    'commit',
    '--literally',
    saved(`tree ${idOf(folder, 'main^{tree}')}\n`),
  );
  rmSync(packOf(folder).replace(/pack$/, 'idx'));
  rmSync(join(folder, 'packed-refs'));
  await repair([folder], { from, takeRefs: true });
  expect(refsOf(folder)).toBe(refs);
});

test('a repository with no commit left to match by takes the clone that is given for it alone', async () => {
  const top = scratch();
  const [refs, from] = [refsOf(server()), [server()]];
  const folders = ['a.git', 'b.git'].map((name) => copyOf(server(), join(top, name)));
  for (const folder of folders) {
    for (const name of ['objects', 'packed-refs']) rmSync(join(folder, name), { recursive: true });
  }
  await repair([top], { all: true, from, takeRefs: true });
  expect(folders.map(refsOf)).toEqual(['', '']);
  await mend(folders[0], { from, takeRefs: true });
  expect(refsOf(folders[0])).toBe(refs);
});

test('an id is not corrected to what the damaged index of a lost pack lists', async () => {
  const folder = working();
  const id = stash(folder, 'older');
  stash(folder, 'newer');
  const [stashes, from] = [stashesOf(folder), [cloneOf(folder, '--mirror', '--no-hardlinks')]];
  git(folder, 'gc', '-q');
  const pack = packOf(folder);
  change(pack.replace(/pack$/, 'idx'), (bytes) => flipped(bytes, bytes.indexOf(id, 'hex') + 15));
  rmSync(pack);
  await repair([folder]);
  await mend(folder, { from });
  expect(stashesOf(folder)).toEqual(stashes);
});

test('an id with a wrong digit in each half is corrected', async () => {
  const folder = server();
  const id = idOf(folder, 'main~2');
  const wrong = id
    .split('')
    .map((digit, at) => (at % 20 === 5 ? (digit === '0' ? '1' : '0') : digit));
  write(join(folder, 'refs/heads/topic'), `${wrong.join('')}\n`);
  await mend(folder);
  expect(idOf(folder, 'topic')).toBe(id);
});

for (const name of ['objects', 'refs', 'HEAD']) {
  test(`a server that lost ${name} gets it back, and its group can write`, async () => {
    const folder = server();
    const [refs, from] = [refsOf(folder), [cloneOf(folder)]];
    chmodSync(folder, 0o2770);
    rmSync(join(folder, name), { recursive: true });
    await mend(folder, { from });
    expect(refsOf(folder)).toBe(refs);
    expect(statSync(join(folder, name)).mode & 0o7777).toBe(name === 'HEAD' ? 0o660 : 0o2770);
  });
}

test('a lost alternate is let go only once its objects are here', async () => {
  const pool = server();
  const fork = cloneOf(pool, '--bare', '--shared');
  const file = join(fork, 'objects/info/alternates');
  rmSync(pool, { recursive: true });
  const before = contentsOf(fork);
  await repair([fork], { giveUp: true });
  expect(contentsOf(fork)).toEqual(before);
  await mend(fork, { from: [original()] });
  expect(readFileSync(file, 'utf8')).toBe('');
});

for (const harm of ['flip', 'delete']) {
  test(`a fork's repair mends the pool, after a ${harm} there`, async () => {
    const pool = server();
    const fork = cloneOf(pool, '--bare', '--shared');
    if (harm === 'flip') flipIn(packOf(pool), idOf(pool, 'main'));
    else for (const file of filesIn(join(pool, 'objects'))) rmSync(file);
    await mend(fork, { from: [original()] });
    git(pool, 'fsck');
    expect(git(fork, 'count-objects', '-v')).toMatch(/^count: 0\n.*\nin-pack: 0\n/);
  });
}

test('checked-out files, the staged trees and a misnamed file make lost objects again', async () => {
  const folder = working();
  const file = loosePath(folder, idOf(folder, 'main~3'));
  for (const name of ['main:docs/story', 'main:docs', 'main^{tree}']) lose(folder, name);
  renameSync(file, `${file} (1)`);
  await mend(folder);
});

test('a branch with the null id, or with a blob, goes back to where its reflog ends', async () => {
  for (const id of ['0'.repeat(40), idOf(original(), 'main:seven')]) {
    const folder = working();
    git(folder, 'branch', 'topic', 'main~1');
    write(join(folder, '.git/refs/heads/topic'), `${id}\n`);
    await mend(folder);
    expect(idOf(folder, 'topic')).toBe(idOf(folder, 'main~1'));
  }
});

test('a branch that git can read is not moved up to its reflog, but the advice does that', async () => {
  const folder = working();
  git(folder, 'pack-refs', '--all');
  const newer = commit(folder, 'newer');
  rmSync(join(folder, '.git/refs/heads/main'));
  const { left } = await repair([folder], { takeRefs: true });
  expect(idOf(folder, 'main')).toBe(idOf(original(), 'main'));
  git(folder, '-c', `alias.follow=!${left[0].command}`, 'follow');
  expect(idOf(folder, 'main')).toBe(newer);
});

test('without a reflog, the advice moves a branch to its newest sound commit', async () => {
  const folder = working();
  rmSync(join(folder, '.git/logs'), { recursive: true });
  git(folder, 'rm', '-q', 'eight');
  const sound = idOf(folder, 'main~');
  lose(folder, 'main:eight');
  const { left } = await repair([folder], { giveUp: true });
  git(folder, '-c', `alias.follow=!${left[0].command}`, 'follow');
  await mend(folder, { giveUp: true });
  expect(idOf(folder, 'main')).toBe(sound);
});

test('a damaged reverse index is set aside, and the pack and its index stay untouched', async () => {
  const folder = server();
  git(folder, 'index-pack', '--rev-index', packOf(folder));
  const [index, reverse] = ['idx', 'rev'].map((ending) => packOf(folder).replace(/pack$/, ending));
  change(reverse, (bytes) => bytes.subarray(0, 30));
  const { ino, mtimeMs } = statSync(index);
  await mend(folder);
  expect(statSync(index)).toMatchObject({ ino, mtimeMs });
});

test('a heading that has run into the next line still heads its settings', async () => {
  const folder = server();
  change(join(folder, 'config'), (bytes) => flipped(bytes, '[core]'.length, 0x20));
  await mend(folder);
  expect(git(folder, 'config', 'core.bare')).toBe('true');
});

test('a flipped bit in the lines of a config that state its format is mended', async () => {
  const folder = scratch();
  const reftable = gitIsAtLeast(2, 45) ? ['--ref-format=reftable'] : [];
  git(folder, 'init', '--template=', '--object-format=sha256', ...reftable);
  const [id, file] = [commit(folder, 'first'), join(folder, '.git/config')];
  const sound = readFileSync(file);
  const key = sound.indexOf('objectformat');
  // The tab before the key, a letter, the space after it, a digit of the value and the end of the line.
  for (const [at, bit] of [
    [-1, 0x40],
    [3, 1],
    [12, 0x10],
    [19, 1],
    [21, 0x08],
  ]) {
    write(file, flipped(sound, key + at, bit));
    await mend(folder);
    expect(idOf(folder, 'HEAD')).toBe(id);
  }
});

test('a flipped bit in a config does not switch off the protection of its objects', async () => {
  const folder = server();
  git(folder, 'config', 'extensions.preciousObjects', 'true');
  const file = join(folder, 'config');
  const sound = readFileSync(file);
  for (const part of [' = true\n', '[extensions]']) {
    write(file, flipped(sound, sound.lastIndexOf(part), 0x20));
    await mend(folder);
    expect(git(folder, 'config', 'extensions.preciousObjects')).toBe('true');
  }
});

test("a newer git's version is left alone, and the advice sets it back", async () => {
  const folder = working();
  git(folder, 'config', 'core.repositoryFormatVersion', '2');
  const before = contentsOf(folder);
  const { left } = await repair([folder]);
  expect(contentsOf(folder)).toEqual(before);
  execSync(left[0].command, { cwd: folder, stdio: 'ignore' });
  await mend(folder);
});

test("another program's lock stops a repair, and is left", async () => {
  const folder = working();
  const file = join(folder, '.git/refs/heads/main');
  write(file, '');
  write(`${file}.lock`, 'theirs');
  expect((await repair([folder])).left[0].message).toContain('main.lock exists');
  expect(readFileSync(`${file}.lock`, 'utf8')).toBe('theirs');
});

test('a shallow clone and a partial one stay so', async () => {
  const source = server();
  git(source, 'config', 'uploadpack.allowFilter', 'true');
  for (const flag of ['--depth=2', '--filter=blob:none']) {
    const folder = cloneOf(`file://${source}`, '--bare', flag);
    const ids = objectIds(folder);
    flipIn(packOf(folder), idOf(folder, 'main'));
    if (flag === '--depth=2') change(join(folder, 'shallow'), (bytes) => flipped(bytes, 3, 0x80));
    await mend(folder, { from: [source] });
    expect(objectIds(folder)).toEqual(ids);
  }
});

test("a submodule is mended from the clone's submodule", async () => {
  const folder = working();
  git(folder, 'submodule', '-q', 'add', server(), 'inner');
  git(folder, 'commit', '-qm', 'Inner');
  const clone = cloneOf(folder, '--recurse-submodules', '--no-hardlinks');
  const inner = join(folder, '.git/modules/inner');
  flipIn(packOf(inner), idOf(inner, 'main~3'));
  await mend(folder, { from: [clone] });
  git(inner, 'fsck');
});

test('a config loses a wrong value and a damaged heading, and keeps an unknown extension', async () => {
  const folder = working();
  const file = join(folder, '.git/config');
  appendFileSync(
    file,
    '[pack]\nthreads = 2\nwindow = big\n[first]\nown = 1\nZsecond]\nother = 2\n',
  );
  await mend(folder);
  expect(git(folder, 'config', '--get-regexp', '^(pack|first)')).toBe(
    'pack.threads 2\nfirst.own 1',
  );
  appendFileSync(file, '[core]\nrepositoryFormatVersion = 1\n[extensions]\nofTheFuture = true\n');
  const before = contentsOf(folder);
  expect((await repair([folder])).report.verdict).toBe('incomplete');
  expect(contentsOf(folder)).toEqual(before);
});
