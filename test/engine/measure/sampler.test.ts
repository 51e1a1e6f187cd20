import { expect, test, vi } from 'vitest';
import { Sampler } from '../../../engine/measure/sampler.ts';
import { loadWorkload } from '../../../engine/measure/workload.ts';

/** A machine on which a kernel's name is its speed in MiB/s. It notes each round's trials. */
const { timed } = vi.hoisted(() => ({ timed: [] }));
vi.mock('../../../native/timing.ts', () => ({
  timeTrials: async (trials) => {
    timed.push(trials);
    return trials.map(({ kernel, messages: { data } }) => {
      const seconds = data.length / 2 ** 20 / (Number(kernel) || 1600);
      return {
        seconds,
        wallSeconds: seconds * 1.25,
        blocks: data.length / 64,
        tailEntries: data[0],
      };
    });
  },
}));

test('contenders are sampled often, the rest once a round, and each block is counted once', async () => {
  const { signal } = new AbortController();
  const workload = await loadWorkload({ kind: 'random', messageBytes: 2 ** 20 }, signal);
  const sampler = new Sampler(['100', '1000', '1400', '1450', '1500'], 12, signal);
  await sampler.warmUp(workload);
  timed.length = 0;
  for (let round = 0; round < 8; round++) await sampler.timeRound(round);

  const often = 3 + 5 * 32;
  expect(sampler.kernels.map(({ samples }) => samples.length)).toEqual([8, 8, often, often, often]);
  expect(sampler.baseline.samples).toHaveLength(often);
  expect(sampler.kernels[0].samples[0]).toBeCloseTo(100);
  expect(sampler.waiting).toBeCloseTo(0.2);

  const { data } = workload.messages;
  const tailEntries = [0, 1, 2, 3].reduce((sum, part) => sum + data[part << 20], 0);
  for (const series of sampler.kernels) {
    expect(series).toMatchObject({ blocks: data.length / 64, tailEntries });
  }
  const orders = timed.slice(3).map((trials) => trials.map(({ kernel }) => kernel).join());
  expect(new Set(orders).size).toBe(5);
});
