import { expect, test } from 'vitest';
import { builtInKernel, compiledKernels, findKernel } from '../../../engine/kernels.ts';
import { byPair, candidates } from '../../../engine/measure/candidates.ts';
import { MIB, sweepOptions } from '../../../engine/measure/options.ts';
import { FEWEST_ROUNDS } from '../../../engine/measure/rounds.ts';
import { sweep } from '../../../engine/measure/sweep.ts';
import { runSchema } from '../../../engine/runs/schema.ts';
import '../../tools.ts';

const supported = compiledKernels().filter((kernel) => kernel.supported && kernel.width === 1);
const { compress, isa } = builtInKernel();
const ownPair = supported.filter((kernel) => kernel.compress === compress && kernel.isa === isa);
const lowMiddleHigh = [ownPair[2].id, builtInKernel().id, ownPair.at(-1).id];

function shortSweep(options, progress = () => {}, signal = new AbortController().signal) {
  const parsed = sweepOptions.parse({ seconds: 0, kernels: lowMiddleHigh, ...options });
  return sweep(parsed, { signal, progress });
}

test("a quick sweep has both ends of every pair's curve, and every budget around its default", () => {
  const quick = candidates(sweepOptions.parse({}), false);
  for (const pair of byPair(supported)) {
    const centre = pair.findIndex((kernel) => kernel.pairDefault);
    const wanted = [pair[0], ...pair.slice(Math.max(centre - 3, 0), centre + 4), pair.at(-1)];
    expect(quick).toEqual(expect.arrayContaining(wanted));
  }
  expect(candidates(sweepOptions.parse({ effort: 'thorough' }), false)).toHaveLength(
    supported.length,
  );
});

test('asking for an ISA that this CPU lacks says so', () => {
  const lacking = process.arch === 'arm64' ? 'sse2' : 'neon';
  expect(() => candidates(sweepOptions.parse({ isa: lacking }), false)).toThrow(
    `cannot run any ${lacking}`,
  );
});

test('a sweep reports a valid run after every round, with more samples of every kernel', async () => {
  const updates = [];
  const run = await shortSweep({}, (update) => updates.push(update));
  expect(updates).toHaveLength(FEWEST_ROUNDS);
  updates.forEach(({ run: partial }, index) => {
    expect(runSchema.parse(partial)).toEqual(partial);
    for (const { samples } of [partial.plain, ...partial.points]) {
      expect(samples.length).toBeGreaterThan(index);
    }
  });
  expect(run).toEqual(updates.at(-1).run);
  expect(run.points.map((point) => point.kernel)).toEqual(lowMiddleHigh);
  expect(run.recommended.plateau).toContain(run.recommended.kernel);
});

test.each([
  [MIB, false],
  [1024, false],
  [64, false],
  [20, false],
  [1024, true],
  [64, true],
])(
  'on %i-byte messages (many: %s), counted tail entry is within sampling error of the prediction',
  async (messageBytes, many) => {
    const kernels = [
      ...lowMiddleHigh,
      findKernel(`${compress}+scalar`).id,
      builtInKernel('many').id,
    ];
    const run = await shortSweep({ kernels, many, workload: { kind: 'random', messageBytes } });
    expect(run.workload.many ?? false).toBe(many);
    for (const { tailEntryCounted, tailEntryPredicted: rate } of run.points) {
      const error = Math.sqrt((rate * (1 - rate)) / run.workload.blocks);
      expect(Math.abs(tailEntryCounted - rate)).toBeLessThanOrEqual(4 * error + 1e-4);
    }
  },
);

test.each([false, true])("a kernel's stages add up to its time (many: %s)", async (many) => {
  const run = await shortSweep({ many, stages: true });
  expect(runSchema.parse(run)).toEqual(run);
  for (const { stages, mibPerSec, nextGroup } of run.points) {
    const sum = stages.compress + stages.prefix + stages.tail + stages.recompress;
    expect(sum / ((64 / (mibPerSec * MIB)) * 1e9)).toBeCloseTo(1, 1);
    expect(nextGroup).toBeDefined();
  }
});

test('a kernel that a sweep would skip takes its place on the curve when asked for', async () => {
  const run = await shortSweep({ also: [ownPair[1].id] });
  expect(run.points.map((point) => point.kernel)).toEqual([ownPair[1].id, ...lowMiddleHigh]);
});

test('every crowded block enters the tail, even at the highest budget', async () => {
  const run = await shortSweep({ kernels: [ownPair.at(-1).id], workload: { kind: 'crowded' } });
  expect(run.points[0].tailEntryCounted).toBeGreaterThan(0.999);
});

test('a cancelled sweep keeps its rounds, and says that they are too few', async () => {
  const controller = new AbortController();
  const stopAtTwo = ({ run }) => run.plain.samples.length === 2 && controller.abort();
  const run = await shortSweep({}, stopAtTwo, controller.signal);
  expect(run).toMatchObject({ cancelled: true, noise: { level: 'unknown' } });
  expect(run.recommended).toBeNull();
  expect(run.points.map(({ samples, interval }) => [samples.length, interval])).toEqual(
    Array(3).fill([2, null]),
  );
});

test('a sweep cancelled before its first sample rejects', async () => {
  await expect(shortSweep({}, undefined, AbortSignal.abort())).rejects.toMatchObject({
    name: 'AbortError',
  });
});
