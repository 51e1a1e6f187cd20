import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { indexPack } from '../../../engine/repository/index-pack.ts';
import { isRepository, sampleObjects } from '../../../engine/measure/repository/sample.ts';
import { scratch } from '../../tools.ts';
import { seededBytes } from '../known-answers.ts';
import { makeRepository, objectIds, repack, testWithGit } from './git.ts';
import { saved, sha1, writePack } from './pack-writer.ts';

function idsOf({ data, lengths }) {
  let offset = 0;
  return lengths.map((length) => sha1(data.subarray(offset, (offset += length))).toString('hex'));
}

testWithGit("a large enough sample is just git's objects, wherever they are stored", async () => {
  const folder = makeRepository();
  const sampled = async (path) => idsOf(await sampleObjects(path, { bytes: 2 ** 20 })).sort();
  const expected = objectIds(folder);
  expect(await sampled(folder)).toEqual(expected);
  expect(await sampled(saved(readFileSync(repack(folder).pack)))).toEqual(expected);
  repack(folder, 'repack.useDeltaBaseOffset=false');
  expect(await sampled(folder)).toEqual(expected);
});

test('a small sample has the mix of the whole pack, and is the same each time', async () => {
  const sizes = [...Array(3000).fill(60), ...Array(1000).fill(600)];
  const { path } = writePack(sizes.map((size, seed) => ({ data: seededBytes(size, seed) })));
  for (const indexed of [false, true]) {
    if (indexed) await indexPack(path, path.replace(/pack$/, 'idx'));
    const sample = await sampleObjects(path, { bytes: 100_000 });
    expect(sample.data.length / 100_000).toBeCloseTo(1, 1);
    expect(
      sample.lengths.filter((length) => length < 100).length / sample.lengths.length,
    ).toBeCloseTo(0.75, 1);
    expect(idsOf(await sampleObjects(path, { bytes: 100_000 }))).toEqual(idsOf(sample));
  }
});

test('a pack is a repository to tune on; another file or folder is not', async () => {
  const paths = [writePack([]).path, saved('text', 'notes'), scratch(), '/dev/zero', 'missing'];
  expect(paths.map(isRepository)).toEqual([true, false, false, false, false]);
});
