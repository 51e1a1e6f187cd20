import { hash } from 'node:crypto';
import { expect, test } from 'vitest';
import { compiledKernels } from '../../engine/kernels.ts';
import { countBlocks, cut, cutRagged, randomData } from '../../engine/measure/messages.ts';
import { timeTrials } from '../../native/timing.ts';

const kernel = 'portable+scalar';
const messages = cut(randomData(100_000), 120);
const never = new AbortController().signal;

test('each mode does the work that it is named for', async () => {
  const trials = ['plain', 'detect', 'no-filter'].map((mode) => ({ kernel, mode, messages }));
  const [plain, detect, noFilter] = await timeTrials(trials, never);
  const blocks = countBlocks(messages);
  expect(plain).toMatchObject({ blocks, tailEntries: 0, recompressions: 0 });
  expect(noFilter).toMatchObject({ blocks, recompressions: 32 * blocks });
  expect(detect.blocks).toBe(blocks);
  expect(detect.recompressions).toBeGreaterThan(0);
  expect(detect.recompressions).toBeLessThan(blocks);
  expect(detect.seconds).toBeGreaterThan(0);
  expect(detect.wallSeconds).toBeGreaterThan(0);
});

test('every feed hashes every block once, with a kernel of any width', async () => {
  const ragged = cutRagged(randomData(3_000_000), 9000);
  const data = ragged.data.subarray(0, 10_001);
  const lone = { data, lengths: Uint32Array.of(data.length) };
  const [{ recompressions }] = await timeTrials(
    [{ kernel, mode: 'detect', messages: ragged }],
    never,
  );
  for (const { id } of compiledKernels().filter(
    ({ supported, pairDefault }) => supported && pairDefault,
  )) {
    for (const feed of ['in-turn', 'whole', 'sliced']) {
      const trials = [ragged, lone].map((messages) => ({
        kernel: id,
        mode: 'detect',
        feed,
        messages,
      }));
      expect(await timeTrials(trials, never)).toMatchObject([
        { blocks: countBlocks(ragged), recompressions, attacked: 0 },
        { lastDigest: hash('sha1', data) },
      ]);
    }
  }
});

test('an abort drops the trials that have not started', async () => {
  const controller = new AbortController();
  const trials = Array.from({ length: 5000 }, () => ({ kernel, mode: 'no-filter', messages }));
  const outcomes = timeTrials(trials, controller.signal);
  controller.abort();
  expect((await outcomes).length).toBeLessThan(trials.length);
});

test('lengths that run past the data, and unknown kernels, are errors', async () => {
  const overlong = { data: new Uint8Array(10), lengths: Uint32Array.of(6, 5) };
  await expect(timeTrials([{ kernel, mode: 'plain', messages: overlong }], never)).rejects.toThrow(
    'longer than their data',
  );
  const unknown = [{ kernel: 'portable+none', mode: 'detect', messages }];
  await expect(timeTrials(unknown, never)).rejects.toThrow('cannot run here');
});
