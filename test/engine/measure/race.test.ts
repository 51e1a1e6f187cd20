import { readdirSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { compiledKernels, resolveKernel } from '../../../engine/kernels.ts';
import { race } from '../../../engine/measure/repository/race.ts';
import { scratch } from '../../tools.ts';
import { makeRepository, objectIds, repack, testWithGitOnUnix } from '../repository/git.ts';
import { writePack } from '../repository/pack-writer.ts';

afterEach(() => vi.unstubAllEnvs());

// The git behind Wine waits for the end of an input that the race leaves open.
testWithGitOnUnix('git and a kernel of each width get equal turns, and leave no file', async () => {
  const [folder, temporary] = [makeRepository(), scratch()];
  await expect(race(folder)).rejects.toThrow(/no pack file.*git gc/);
  const { pack } = repack(folder);
  const files = () => [folder, temporary].map((each) => readdirSync(each, { recursive: true }));
  const before = files();
  vi.stubEnv('TMPDIR', temporary);
  const { racers, ...subject } = await race(folder, { threads: 1 });
  expect(subject).toEqual({ pack, objects: objectIds(folder).length, threads: 1 });
  const [ours, git, ...others] = racers;
  expect(ours.name).toBe(resolveKernel(undefined, 'many').id);
  expect(git.name).toMatch(/^git \d/);
  const widths = (kernels) => new Set(kernels.map(({ width }) => width));
  expect(widths([ours, ...others])).toEqual(widths(compiledKernels().filter((it) => it.supported)));
  expect(others.at(-1).name).toMatch(/^portable/);
  expect(new Set(racers.map(({ samples }) => samples.length)).size).toBe(1);
  expect(files()).toEqual(before);
});

testWithGitOnUnix('no kernel is named for a SHA-256 pack, which none of them hashes', async () => {
  const { racers } = await race(repack(makeRepository({ format: 'sha256' })).pack);
  expect(racers.map(({ name }) => name.split(' ')[0])).toEqual(['sha1scope', 'git']);
});

test('without git the kernels race alone, and a stopped race keeps the turns that it had', async () => {
  vi.stubEnv('PATH', scratch());
  const controller = new AbortController();
  const { racers } = await race(writePack([{ data: 'x' }]).path, {
    signal: controller.signal,
    onProgress: (progress) => progress.racers.length === 2 && controller.abort(),
  });
  const kernel = { width: expect.any(Number), samples: [expect.any(Number)] };
  expect(racers).toMatchObject([kernel, kernel]);
});
