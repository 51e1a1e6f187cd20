/**
 * No public git object holds an attack, because git's header spoils the known ones. These tests run
 * on the built reader, linked again without that header, so that real attacks reach its ids.
 */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { compiledKernels } from '../../../engine/kernels.ts';
import { indexPack } from '../../../engine/repository/index-pack.ts';
import { readerSettings } from '../../../engine/repository/options.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { createGitReader } from '../../../native/git.ts';
import { collisionFile, scratch, write } from '../../tools.ts';
import { seededBytes } from '../known-answers.ts';
import { forGit, git, loosePath, testWithGit } from './git.ts';
import { copy, delta, insert, sha1, writePack } from './pack-writer.ts';

vi.mock('../../../native/core.ts', async (original) => {
  const { addonWithoutHeader } = await import('./no-header.ts');
  const addon = addonWithoutHeader();
  return { ...(await original()), addonFor: () => addon };
});

const pdf = readFileSync(collisionFile('shattered-1.pdf'));
const shambles = readFileSync(collisionFile('sha-mbles-1.bin'));
const idOf = (bytes) => sha1(bytes).toString('hex');
const attacks = ({ problems }) => problems.map(({ kind, offset, oid }) => [kind, offset, oid]);

test('an attack is blamed on its own object, whole or made by a delta, by every kind of kernel', async () => {
  const innocent = Array.from({ length: 150 }, (_, seed) => ({
    data: seededBytes(seed * 61, seed),
  }));
  const shifted = Buffer.concat([Buffer.from('-'), pdf]);
  const unshift = delta(shifted.length, pdf.length, copy(1, pdf.length));
  const entries = innocent.toSpliced(
    70,
    0,
    { data: shambles },
    { data: shifted },
    { base: 71, data: unshift },
    { baseId: idOf(shifted), data: unshift },
  );
  const { path, offsets } = writePack(entries);
  const index = join(scratch(), 'new.idx');
  for (const { id } of compiledKernels().filter(
    (kernel) => kernel.supported && kernel.pairDefault,
  )) {
    // The small budget streams the PDF.
    for (const memory of [2 ** 20, undefined]) {
      expect(attacks(await indexPack(path, index, { kernel: id, memory })), id).toEqual([
        ['collision', offsets[70], idOf(shambles)],
        ['collision', offsets[72], idOf(pdf)],
        ['collision', offsets[73], idOf(pdf)],
      ]);
    }
  }
  expect(existsSync(index)).toBe(false);
});

test("a tree that takes over its base's hash state takes over the attack in it", async () => {
  const size = 20_000;
  const ending = (last) => Buffer.concat([pdf.subarray(0, size - 1), Buffer.from(last)]);
  const change = (last) => delta(size, size, copy(0, size - 1), insert(last));
  const { path, offsets } = writePack([
    { type: 2, data: ending('a') },
    ...['b', 'c', 'd'].map((last, base) => ({ base, data: change(last) })),
  ]);
  const report = await verify(path, { threads: 1 });
  expect(report.statistics.bytesShared).toBeGreaterThan(size);
  expect(attacks(report)).toEqual(
    ['a', 'b', 'c', 'd'].map((last, at) => ['collision', offsets[at], idOf(ending(last))]),
  );
});

testWithGit("a pushed attack cannot pass for a thin pack's base", async () => {
  const twin = readFileSync(collisionFile('sha-mbles-2.bin'));
  const change = { baseId: idOf(shambles), data: delta(shambles.length, 9, copy(1, 9)) };
  const verdictOn = async (entries, held?) => {
    const folder = scratch();
    git(folder, 'init');
    const header = Buffer.from(`blob ${shambles.length}\0`);
    if (held) write(loosePath(folder, idOf(held)), deflateSync(Buffer.concat([header, held])));
    const quarantine = join(folder, '.git/objects/incoming');
    const path = join(quarantine, 'pack/pushed.pack');
    write(path, writePack(entries).bytes);
    const reader = createGitReader({ ...readerSettings({}), detect: false });
    await reader.checkPack({ path, start: 0 }, { path: path.replace(/pack$/, 'idx') });
    vi.stubEnv('GIT_DIR', join(folder, '.git'));
    vi.stubEnv('GIT_QUARANTINE_PATH', quarantine);
    vi.stubEnv('GIT_ALTERNATE_OBJECT_DIRECTORIES', forGit(quarantine));
    return (await verify().finally(() => vi.unstubAllEnvs())).verdict;
  };
  const base = { data: shambles };
  expect(await verdictOn([change, base], shambles)).toBe('verified');
  expect(await verdictOn([change, base])).toBe('collision');
  expect(await verdictOn([change, base], twin)).toBe('collision');
  expect(await verdictOn([base, change], shambles)).toBe('collision');
  expect(await verdictOn([base], shambles)).toBe('collision');
});

testWithGit('an attack in a loose object is named', async () => {
  const folder = scratch();
  git(folder, 'init');
  const object = Buffer.concat([Buffer.from(`blob ${shambles.length}\0`), shambles]);
  write(loosePath(folder, idOf(shambles)), deflateSync(object));
  expect(attacks(await verify(folder))).toEqual([['collision', undefined, idOf(shambles)]]);
});
