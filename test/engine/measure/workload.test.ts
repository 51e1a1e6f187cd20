import { execFileSync } from 'node:child_process';
import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { divide, randomData } from '../../../engine/measure/messages.ts';
import { MIB } from '../../../engine/measure/options.ts';
import { loadWorkload, wantsMany } from '../../../engine/measure/workload.ts';
import { scratch, testWith } from '../../tools.ts';

const load = (choice, many = false) => loadWorkload(choice, many, new AbortController().signal);
const loadPath = (path) => load({ kind: 'path', path });

function fileOf(content) {
  const path = join(scratch(), 'payroll.bin');
  writeFileSync(path, content);
  return path;
}

function distinctBlocks({ data }) {
  const bytes = Buffer.from(data);
  const blocks = Array.from({ length: Math.floor(bytes.length / 64) }, (_, index) =>
    bytes.toString('latin1', index * 64, (index + 1) * 64),
  );
  return new Set(blocks).size;
}

test.each([
  { kind: 'random', messageBytes: MIB },
  { kind: 'random', messageBytes: 521 },
  { kind: 'crowded' },
])('%o is 4 MiB of distinct blocks in messages of one size', async (choice) => {
  const { messages, warnings } = await load(choice);
  expect(distinctBlocks(messages)).toBeGreaterThanOrEqual((4 * MIB) / 64);
  expect(new Set(messages.lengths).size).toBe(1);
  expect(warnings).toEqual([]);
});

test.each([16, 16_384, 262_144])(
  'many messages of about %i bytes are ragged, and enough to fill the lanes',
  async (messageBytes) => {
    const { messages, summary } = await load({ kind: 'random', messageBytes }, true);
    expect(summary).toMatchObject({ many: true, messageBytes });
    expect(messages.lengths.length).toBeGreaterThan(60);
    expect(new Set(messages.lengths).size).toBeGreaterThan(15);
    expect(messages.data.length / messages.lengths.length / messageBytes).toBeCloseTo(1, 1);
  },
);

test('a tiny file is repeated, with a warning, and its name is not recorded', async () => {
  const { messages, summary, warnings } = await loadPath(fileOf('x'));
  expect(messages.lengths).toHaveLength(65_536);
  expect(summary).toMatchObject({
    kind: 'file',
    description: 'a file of 1 B',
    bytes: 1,
    blocks: 1,
  });
  expect(warnings).toEqual([expect.stringContaining('repeated')]);
});

test('a large file is sampled from start to end, on block boundaries', async () => {
  const content = Buffer.from(randomData(9 * MIB + 7));
  const { messages, warnings } = await loadPath(fileOf(content));
  const position = content.indexOf(messages.data.subarray(-64));
  expect(position).toBeGreaterThan(content.length * 0.98);
  expect(position % 64).toBe(0);
  expect(distinctBlocks(messages)).toBe((4 * MIB) / 64);
  expect(warnings).toEqual([]);
});

test('a file is described by its size in a fitting unit', async () => {
  const { summary } = await loadPath(fileOf(Buffer.alloc(6_000_000)));
  expect(summary.description).toBe('a file of 5.72 MiB');
});

test('a file of 8 GiB costs no more than one of 4 MiB', async () => {
  const path = fileOf('');
  truncateSync(path, 8 * 1024 * MIB);
  expect((await loadPath(path)).summary.bytes).toBe(4 * MIB);
});

testWith('mkfifo')('what cannot be a workload is refused by cause', async () => {
  const pipe = join(scratch(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  await expect(loadPath(pipe)).rejects.toThrow('device, pipe or socket');
  await expect(loadPath('/dev/zero')).rejects.toThrow('device, pipe or socket');
  await expect(loadPath(fileOf(''))).rejects.toThrow('it is empty');
  await expect(loadPath(scratch())).rejects.toThrow('folder with no repository');
  await expect(loadPath(join(scratch(), 'gone'))).rejects.toThrow('no such file');
});

testWith('git')("a repository's objects are one message each, header included", async () => {
  const repository = scratch();
  execFileSync('git', ['init', '--quiet', repository]);
  await expect(loadPath(repository)).rejects.toThrow('no sound objects');
  for (const input of ['one', 'eleven more']) {
    execFileSync('git', ['-C', repository, 'hash-object', '-w', '--stdin'], { input });
  }
  const workload = { kind: 'path', path: repository };
  expect([await wantsMany({ workload }), await wantsMany({ workload, many: false })]).toEqual([
    true,
    false,
  ]);
  expect(await wantsMany({ workload: { kind: 'path', path: fileOf('x') } })).toBe(false);
  const { messages, summary } = await loadPath(repository);
  expect(summary).toMatchObject({ kind: 'repository', messages: 2 });
  expect(new Set(messages.lengths)).toEqual(
    new Set(['blob 3\0one'.length, 'blob 11\0eleven more'.length]),
  );
});

test('divided messages are the same messages, in no more parts than asked for', () => {
  const lengthLists = fc.array(fc.nat(300), { minLength: 1 }).filter((list) => list.some(Boolean));
  fc.assert(
    fc.property(lengthLists, fc.integer({ min: 1, max: 8 }), (list, count) => {
      const sum = (lengths) => lengths.reduce((a, b) => a + b, 0);
      const data = randomData(sum(list));
      const parts = divide({ data, lengths: Uint32Array.from(list) }, count);
      expect(parts.length).toBeLessThanOrEqual(count);
      expect(parts.flatMap((part) => [...part.lengths])).toEqual(list);
      expect(Buffer.concat(parts.map((part) => part.data)).equals(data)).toBe(true);
      for (const part of parts) expect(part.data.length).toBe(sum(part.lengths) || 'not empty');
    }),
    { seed: 1 },
  );
});
