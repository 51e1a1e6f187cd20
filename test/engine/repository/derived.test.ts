/** The files that git derives from the objects, and then trusts. */
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, sep } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { checkDerived } from '../../../engine/repository/check/derived.ts';
import { listStore } from '../../../engine/repository/snapshot/listing.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { scratch, write } from '../../tools.ts';
import {
  copyOf,
  flipped,
  git,
  gitAccepts,
  gitBytes,
  gitIsAtLeast,
  lazily,
  loosePath,
  objectIds,
  repack,
  rewrite,
  testWithGit,
} from './git.ts';
import { expectVerified, original } from './sound-repository.ts';

const filesIn = (folder, pattern) =>
  readdirSync(join(folder, '.git/objects'), { recursive: true })
    .filter((name) => pattern.test(name.replaceAll(sep, '/')))
    .map((name) => join(folder, '.git/objects', name));

const writeGraph = (folder, commit, ...flags) =>
  gitBytes(
    folder,
    ['commit-graph', 'write', '--stdin-commits', ...flags],
    git(folder, 'rev-parse', commit),
  );

/** Two packs, one of them cruft, with one file of each kind. */
const furnished = lazily(() => {
  const folder = copyOf(original());
  gitBytes(folder, ['hash-object', '-w', '--stdin'], 'unreachable');
  git(folder, '-c', 'pack.writeReverseIndex', 'repack', '--cruft', '-db');
  git(folder, 'multi-pack-index', 'write', '--bitmap');
  writeGraph(folder, 'main');
  return folder;
});

function chained() {
  const folder = copyOf(original());
  for (const commit of ['main~3', 'main~1', 'main']) writeGraph(folder, commit, '--split=no-merge');
  return folder;
}

async function expectMended(folder, message) {
  const { problems } = await verify(folder);
  expect(problems).toMatchObject([
    { kind: 'corrupt', cause: 'derived', message: expect.stringMatching(message) },
  ]);
  const [{ file, remedy }] = problems;
  rmSync(file, { recursive: true });
  const objects = objectIds(folder);
  execSync(/"(.*)"/.exec(remedy)[1], { stdio: 'pipe' });
  expect(gitAccepts(folder, 'fsck')).toBe(true);
  expect((await verify(folder)).problems).toEqual([]);
  expect(objectIds(folder)).toEqual(objects);
}

for (const [words, pattern] of [
  ['commit-graph', /commit-graph$/],
  ['multi-pack index', /multi-pack-index$/],
  ['bitmap', /multi-pack-index-\w+\.bitmap$/],
  ['bitmap', /\/pack-\w+\.bitmap$/],
  ['reverse index', /\/pack-\w+\.rev$/],
  ['table of cruft times', /\.mtimes$/],
]) {
  testWithGit(`a flipped bit in ${pattern} is damage that the remedy ends`, async () => {
    const folder = copyOf(furnished());
    rewrite(filesIn(folder, pattern)[0], (bytes) => flipped(bytes, bytes.length >> 1, 1));
    await expectMended(folder, `this ${words}: its checksum`);
    expect(filesIn(folder, pattern)).not.toEqual([]);
  });
}

testWithGit('a chain of commit-graphs needs each layer, in order', async () => {
  const sound = chained();
  await expectVerified(sound);
  const swap = (file) => rewrite(file, (bytes) => bytes.toString().replace(/(.*\n)(.*\n)/, '$2$1'));
  const capitalize = (file) => rewrite(file, (bytes) => bytes.toString().toUpperCase());
  for (const [pattern, spoil, message] of [
    [/\.graph$/, rmSync, /layer graph-\w+.graph is missing/],
    [/chain$/, swap, /builds on layers/],
    [/chain$/, capitalize, /holds no checksum/],
  ]) {
    const folder = copyOf(sound);
    spoil(filesIn(folder, pattern)[0]);
    // Where the file system ignores case, git finds the layers all the same.
    if (gitIsAtLeast(2, 43) && spoil !== capitalize) expect(gitAccepts(folder, 'fsck')).toBe(false);
    await expectMended(folder, message);
  }
});

testWithGit("a fork's chain may build on its pool's layers and commits", async () => {
  const [pool, fork] = [chained(), scratch()];
  repack(pool, 'pack.indexVersion=1');
  git(fork, 'clone', '--shared', '--template=', pool, '.');
  git(fork, 'commit', '--allow-empty', '-m', 'More');
  writeGraph(fork, 'main', '--split=no-merge');
  expect(filesIn(fork, /\.graph$/)).toHaveLength(1);
  await expectVerified(fork);
  writeGraph(fork, 'main');
  await expectVerified(fork);
});

testWithGit('a commit-graph may name a pruned commit only while git gc runs', async () => {
  const folder = copyOf(original());
  const id = git(folder, 'commit-tree', '-m', 'Abandoned', 'main^{tree}');
  writeGraph(folder, id);
  rmSync(loosePath(folder, id));
  expect(gitAccepts(folder, 'fsck')).toBe(false);
  write(join(folder, '.git/gc.pid'), `${process.pid} ${hostname()}`);
  await expectVerified(folder);
  write(join(folder, '.git/gc.pid'), `999999996 ${hostname()}`);
  await expectMended(folder, `names the commit ${id}`);
});

testWithGit('a multi-pack index needs its packs', async () => {
  const folder = copyOf(furnished());
  const stem = filesIn(folder, /\.mtimes$/)[0].replace(/mtimes$/, '');
  for (const ending of ['pack', 'idx']) rmSync(stem + ending);
  expect(gitAccepts(folder, 'fsck')).toBe(false);
  await expectMended(folder, /names pack-\w+.pack, which is missing/);
});

testWithGit("a reverse index must be its own pack's", async () => {
  const folder = copyOf(furnished());
  const [one, other] = filesIn(folder, /\/pack-\w+\.rev$/);
  rewrite(one, () => readFileSync(other));
  await expectMended(folder, /made for another pack/);
});

for (const [what, place] of Object.entries({
  'an offset': (count) => 1032 + 24 * count + 3,
  'an id': () => 1032 + 19,
})) {
  testWithGit(
    `a multi-pack index must not keep ${what} from a pack index that was damaged`,
    async () => {
      const folder = copyOf(original());
      git(folder, 'repack', '-ad');
      const [index] = filesIn(folder, /\.idx$/);
      const sound = readFileSync(index);
      const damaged = flipped(sound, place(sound.readUInt32BE(1028)), 1);
      git(folder, 'multi-pack-index', 'write');
      rewrite(index, () => damaged);
      expect((await verify(folder)).problems.map(({ cause }) => cause)).not.toContain('derived');
      rmSync(filesIn(folder, /multi-pack-index$/)[0]);
      git(folder, 'multi-pack-index', 'write');
      rewrite(index, () => sound);
      expect(gitAccepts(folder, 'fsck')).toBe(false);
      await expectMended(folder, /disagrees with pack-\w+\.idx/);
    },
  );
}

testWithGit('any change under a matching checksum is either read or refused in words', async () => {
  const folder = copyOf(furnished());
  const files = filesIn(folder, /(graph|index|bitmap|rev|mtimes)$/);
  const store = { path: join(folder, '.git/objects'), format: 'sha1' };
  const where = {
    ...store,
    listings: new Map([[store.path, await listStore(store)]]),
    signal: new AbortController().signal,
  };
  const outcomes = new Set();
  const property = async (file, at, bits, length) => {
    const sound = readFileSync(file);
    const body = flipped(sound, at % sound.length, bits).subarray(0, length);
    rewrite(file, () => Buffer.concat([body, createHash('sha1').update(body).digest()]));
    const faults = await checkDerived(files, where);
    write(file, sound);
    expect(faults.filter(({ type }) => type !== 'derived')).toEqual([]);
    outcomes.add(faults[0]?.flaw[0]);
  };
  const place = fc.oneof(fc.noBias(fc.nat(100)), fc.noBias(fc.nat()));
  const lengths = fc.oneof(fc.constant(-20), fc.nat(100));
  const bits = fc.integer({ min: 1, max: 255 });
  await fc.assert(fc.asyncProperty(fc.constantFrom(...files), place, bits, lengths, property), {
    seed: 1,
    numRuns: 200,
  });
  expect(outcomes.size).toBeGreaterThan(6);
});
