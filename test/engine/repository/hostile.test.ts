/** Packs made to exhaust time or memory, and files that change while they are read. */
import { readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { indexPack } from '../../../engine/repository/index-pack.ts';
import { sampleObjects } from '../../../engine/measure/repository/sample.ts';
import { verify } from '../../../engine/repository/verify.ts';
import { ROOT, scratch, WINDOWS } from '../../tools.ts';
import { seededBytes } from '../known-answers.ts';
import { bomb, ENDLESS, MIB, NO_LIMIT, SLOW_TO_READ, zeros } from './bombs.ts';
import { gitIndex, testWithGit } from './git.ts';
import { appending, blobId, copy, delta, insert, writePack } from './pack-writer.ts';

const limitPassed = (flag) => ({
  verdict: 'incomplete',
  problems: expect.arrayContaining([
    expect.objectContaining({ message: expect.stringContaining(`raise it with ${flag}`) }),
  ]),
});

test('a delta that makes 100 GiB is refused before any of it is made', async () => {
  const { path } = writePack([zeros, bomb(100 * 1024), { data: 'after' }]);
  const report = await verify(path, { maxObjectSize: 2 ** 40 });
  expect(report).toMatchObject({ ...limitPassed('--max-delta-size'), objects: 2 });
});

test('many deltas that are each within the limit are refused together', async () => {
  const report = await verify(writePack(ENDLESS).path);
  expect(report).toMatchObject({ ...limitPassed('--max-expanded-size'), objects: 1 });
});

test.each([
  ['--max-objects', 'maxObjects', 2],
  ['--max-object-size', 'maxObjectSize', 3 * MIB],
  ['--max-delta-size', 'maxDeltaSize', 3 * MIB],
  ['--max-expanded-size', 'maxExpandedSize', 3 * MIB],
])('%s is exact, with an index or without', async (flag, option, needed) => {
  const { path } = writePack([zeros, bomb(3)]);
  const index = path.replace(/pack$/, 'idx');
  expect(await indexPack(path, index, { [option]: needed - 1 })).toMatchObject(limitPassed(flag));
  expect(readdirSync(dirname(path))).toEqual(['test.pack']);
  expect((await indexPack(path, index, { [option]: needed })).verdict).toBe('verified');
  expect(await verify(path, { [option]: needed - 1 })).toMatchObject(limitPassed(flag));
});

test('objects after one that is past a limit are not called damaged', async () => {
  const { path } = writePack([{ data: 'before' }, zeros, { data: 'after' }]);
  await indexPack(path, path.replace(/pack$/, 'idx'));
  expect(await verify(path, { maxObjectSize: 100 })).toMatchObject({
    verdict: 'incomplete',
    objects: 2,
  });
  rmSync(path.replace(/pack$/, 'idx'));
  expect(await verify(path, { maxObjectSize: 100 })).toMatchObject(
    limitPassed('--max-object-size'),
  );
});

testWithGit('ref deltas in a cycle are incomplete, as a thin pack is', async () => {
  const { path } = writePack([
    { baseId: blobId('b'), data: delta(1, 1, insert('a')) },
    { baseId: blobId('a'), data: delta(1, 1, insert('b')) },
  ]);
  expect(gitIndex(path)).toBeUndefined();
  const { verdict, problems } = await verify(path);
  expect(verdict).toBe('incomplete');
  expect(problems.map(({ message }) => message)).toEqual(
    ['b', 'a'].map((base) => expect.stringContaining(blobId(base))),
  );
  await expect(sampleObjects(path, { bytes: 1000 })).rejects.toThrow(/no sound objects/);
});

test('a ladder of duplicate bases takes one step a delta, not 2 to the 60', async () => {
  const rungs = Array.from({ length: 60 }, (_, step) => 'x'.repeat(step + 1)).flatMap((base) => {
    const rung = { baseId: blobId(base), data: appending(base, 'x') };
    return [rung, rung];
  });
  const remake = { baseId: blobId('x'), data: delta(1, 1, insert('x')) };
  const report = await verify(writePack([{ data: 'x' }, { data: 'x' }, remake, ...rungs]).path);
  expect(report).toMatchObject({ verdict: 'verified', objects: 123 });
});

test('past a thousand problems of a kind, the rest are counted', async () => {
  const bad = { base: 0, data: delta(4, 4, copy(9, 4)) };
  const report = await verify(writePack([{ data: 'base' }, ...Array(1500).fill(bad)]).path);
  expect([report.problems.length, report.unlistedProblems]).toEqual([1000, 500]);
  expect(report.summary).toContain('at least 1,000');
});

test('a pack of false starts does not make the search for the next object quadratic', async () => {
  // Each is the start of a blob that never ends: its first block holds all the next false starts.
  const falseStart = Buffer.from('b0ff7f780100f5ff0a00', 'hex');
  const { path } = writePack([{ type: 5, stream: Buffer.alloc(4 * MIB, falseStart) }]);
  expect((await verify(path)).verdict).toBe('corrupt');
});

test('the search gives up on a pack that is nothing but starts of streams', async () => {
  const { path } = writePack([
    { type: 5, stream: Buffer.alloc(3 * MIB, Buffer.of(0x30, 0x78, 1)) },
  ]);
  const { verdict, problems } = await verify(path);
  expect([verdict, problems.at(-1).message]).toEqual([
    'corrupt',
    expect.stringMatching(/after this one were not checked/),
  ]);
});

testWithGit('short copies from all over a base that is in the scratch file', async () => {
  const base = seededBytes(3 * MIB);
  const random = seededBytes(4 * 60_000, 1);
  const copies = Array.from({ length: 60_000 }, (_, i) => [
    random.readUInt32LE(4 * i) % (base.length - 5000),
    i % 999 ? 1 + (i % 5) : 4095 + (i % 3),
  ]);
  const deltaOf = (some) => ({
    base: 0,
    data: Buffer.concat([
      delta(
        base.length,
        some.reduce((sum, [, length]) => sum + length, 0),
      ),
      ...some.map(([from, length]) => copy(from, length)),
    ]),
  });
  // One result is small enough to be held, and the other is streamed.
  const { path } = writePack([{ data: base }, deltaOf(copies.slice(0, 5000)), deltaOf(copies)]);
  const index = join(scratch(), 'new.idx');
  const { statistics } = await indexPack(path, index, { memory: MIB, threads: 1 });
  expect(statistics.bytesSpilled).toBeGreaterThanOrEqual(base.length);
  expect(readFileSync(index)).toEqual(gitIndex(path));
});

test('a temporary folder that cannot be used leaves the run incomplete, and says why', async () => {
  const { path } = writePack([
    { data: seededBytes(2 * MIB) },
    { base: 0, data: delta(2 * MIB, 1, copy(0, 1)) },
  ]);
  vi.stubEnv(WINDOWS ? 'TEMP' : 'TMPDIR', join(scratch(), 'missing'));
  const report = await verify(path, { memory: MIB }).finally(() => vi.unstubAllEnvs());
  expect(report.verdict).toBe('incomplete');
  expect(report.problems[0].message).toMatch(/temporary file in .*missing.*--memory/);
});

test('cancelling in the middle of an object gives what was found so far, and no index', async () => {
  const { path } = writePack(ENDLESS);
  const controller = new AbortController();
  const onProgress = ({ bytesHashed }) => bytesHashed > 2 * MIB && controller.abort();
  const options = { ...NO_LIMIT, signal: controller.signal, onProgress };
  const report = await indexPack(path, path.replace(/pack$/, 'idx'), options);
  expect(report).toMatchObject({ verdict: 'incomplete', cancelled: true });
  expect(report.bytesHashed).toBeGreaterThan(2 * MIB);
  expect(readdirSync(dirname(path))).toEqual(['test.pack']);
});

test('a pack that is truncated while it is read is reported', async () => {
  const { path } = writePack(SLOW_TO_READ);
  const onProgress = ({ phase }) => phase === 'resolving' && truncateSync(path, 100);
  const report = await verify(path, { ...NO_LIMIT, memory: MIB, threads: 2, onProgress });
  expect(report.verdict).toBe('corrupt');
  expect(report.problems[0].message).toMatch(/truncated while it was being read/);
});

test('an exception from onProgress stops the work and rejects', async () => {
  const onProgress = ({ bytesHashed }) => {
    if (bytesHashed > 0) throw new Error('from the caller');
  };
  const { path } = writePack(ENDLESS);
  await expect(verify(path, { ...NO_LIMIT, onProgress })).rejects.toThrow('from the caller');
});

test('a worker thread can be ended in the middle of a verification', async () => {
  const module = pathToFileURL(join(ROOT, 'dist/engine/repository/verify.js')).href;
  const worker = new Worker(
    `const { parentPort, workerData } = require('node:worker_threads');
     const onProgress = ({ bytesHashed }) => bytesHashed > 0 && parentPort.postMessage('busy');
     import(workerData.module).then(({ verify }) => verify(workerData.path, { ...workerData.options, onProgress }));`,
    { eval: true, workerData: { module, path: writePack(ENDLESS).path, options: NO_LIMIT } },
  );
  await new Promise((resolve, reject) => worker.once('message', resolve).once('error', reject));
  expect(await worker.terminate()).toBe(1);
});
