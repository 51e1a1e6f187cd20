/** Sizes and offsets past 2 and 4 GiB, without files of that size. */
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { indexPack } from '../../../engine/repository/index-pack.ts';
import { readerSettings } from '../../../engine/repository/options.ts';
import { createGitReader } from '../../../native/git.ts';
import { scratch } from '../../tools.ts';
import { gitBytes, gitIndex, testWithGit } from './git.ts';
import { appending, copy, delta, insert, writePack } from './pack-writer.ts';

const MIB = 2 ** 20;

/** An index as git reads it: "offset id (crc)" for each object. */
const shownByGit = (index, shift = 0) =>
  gitBytes(scratch(), ['show-index'], index)
    .toString()
    .replaceAll(/^\d+/gm, (offset) => String(Number(offset) + shift));

// Several threads share the index of the longer pack.
for (const [gibibytes, more] of [
  [2, 40_000],
  [4, 0],
]) {
  testWithGit(`offsets on both sides of ${gibibytes} GiB are written and read`, async () => {
    const pack = writePack([
      { data: 'one' },
      { data: 'two' },
      { base: 0, data: appending('one', '!') },
      ...Array.from({ length: more }, (_, n) => ({ data: `${n % 39_000}` })),
    ]);
    // The pack follows a hole in the file, as it would follow a bundle's header.
    const start = gibibytes * 2 ** 30 - pack.offsets[1 + more / 2];
    const [path, index] = [join(scratch(), 'sparse'), join(scratch(), 'sparse.idx')];
    const file = openSync(path, 'w');
    writeSync(file, pack.bytes, 0, pack.bytes.length, start);
    closeSync(file);

    const reader = createGitReader(readerSettings({ threads: 3 }));
    expect((await reader.checkPack({ path, start }, { path: index })).findings).toEqual([]);
    expect(shownByGit(readFileSync(index))).toBe(shownByGit(gitIndex(pack.path), start));
    expect((await reader.checkPack({ path, start, index })).findings).toEqual([]);
    expect(reader.statistics().objects).toBe(2 * (3 + more));
  });
}

test('an object of more than 4 GiB is hashed as it is made, and never held', async () => {
  const copies = Buffer.alloc(8 * 4096, copy(0, MIB));
  const data = delta(MIB, 2 ** 32 + 1, copies, insert('\0'));
  const { path } = writePack([{ data: Buffer.alloc(MIB) }, { base: 0, data }]);
  const index = join(scratch(), 'large.idx');
  const { statistics } = await indexPack(path, index);
  // From `truncate -s 4294967297 zeros && git hash-object zeros`.
  expect(readFileSync(index, 'hex')).toContain('3eb7feb1413c757f0d8181deb28d1dab03d64846');
  expect(statistics.bytesSpilled).toBe(0);
});
