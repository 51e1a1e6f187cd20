import { readdirSync, readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { compareKernels } from '../../../engine/measure/repository/compare.ts';
import { indexPack } from '../../../engine/repository/index-pack.ts';
import { raceGit } from '../../../engine/measure/repository/race.ts';
import { isRepository, sampleObjects } from '../../../engine/measure/repository/sample.ts';
import { resolveKernel } from '../../../engine/kernels.ts';
import { compiledKernels } from '../../../native/kernels.ts';
import { scratch } from '../../tools.ts';
import { seededBytes } from '../known-answers.ts';
import { makeRepository, objectIds, repack, testWithGit, testWithGitOnUnix } from './git.ts';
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

test('a comparison times plain SHA-1, the kernel in use, every width and portable code equally often', async () => {
  const { timings } = await compareKernels(writePack([{ data: seededBytes(1000) }]).path, {});
  const { id } = resolveKernel(undefined, 'many');
  expect(timings.slice(0, 2)).toMatchObject([
    { kernel: id, detect: false },
    { kernel: id, detect: true },
  ]);
  const widths = compiledKernels()
    .filter(({ supported }) => supported)
    .map(({ width }) => width);
  expect(new Set(timings.map(({ width }) => width))).toEqual(new Set(widths));
  expect(timings.at(-1).kernel).toMatch(/^portable/);
  expect(new Set(timings.map(({ samples }) => samples.length)).size).toBe(1);
});

test('a cancelled comparison keeps the timings that it has', async () => {
  const controller = new AbortController();
  const { timings } = await compareKernels(writePack([{ data: 'x' }]).path, {
    signal: controller.signal,
    onProgress: (progress) => progress.timings.length === 1 && controller.abort(),
  });
  expect(timings).toMatchObject([{ detect: false, samples: [expect.any(Number)] }]);
});

testWithGit('there are no kernels to compare on a SHA-256 repository', async () => {
  await expect(compareKernels(makeRepository({ format: 'sha256' }), {})).rejects.toThrow(/SHA-256/);
});

// The git behind Wine waits for the end of an input that the race leaves open.
testWithGitOnUnix(
  'a race times a clone both ways, or the index of a lone pack, and leaves no file anywhere',
  async () => {
    const [folder, temporary] = [makeRepository(), scratch()];
    await expect(raceGit(folder, {})).rejects.toThrow(/no pack file.*git gc/);
    const { pack } = repack(folder);
    const files = () => [folder, temporary].map((each) => readdirSync(each, { recursive: true }));
    const before = files();
    vi.stubEnv('TMPDIR', temporary);
    try {
      const { seconds, ...race } = await raceGit(folder, { threads: 1 });
      expect(race).toMatchObject({ pack, objects: objectIds(folder).length, threads: 1 });
      expect(race.work).toBe('clone');
      expect(await raceGit(pack, {})).toMatchObject({ work: 'index-pack', objects: race.objects });
      expect(Math.min(seconds.ours, seconds.git)).toBeGreaterThan(0);

      const controller = new AbortController();
      const onProgress = ({ step }) => step.includes('git') && controller.abort();
      await expect(raceGit(folder, { signal: controller.signal, onProgress })).rejects.toThrow(
        /abort/,
      );
      vi.stubEnv('PATH', temporary);
      await expect(raceGit(folder, {})).rejects.toThrow(/git is not installed/);
    } finally {
      vi.unstubAllEnvs();
    }
    expect(files()).toEqual(before);
  },
);
