// Runs of any kind, from a model of a block's time. Their statistics are the engine's own.
import { recommend } from '../../../engine/runs/meaning/index.ts';
import { splitStages, withNextGroups } from '../../../engine/measure/stages.ts';
import { measureNoise, noiseWarnings, summarize } from '../../../engine/measure/statistics.ts';
import { runSchema } from '../../../engine/runs/schema.ts';
import { parseKernelId, seededRandom, shippedCurve, shippedPlan } from '../../../solver/index.ts';
import { madeUpRun } from '../../engine/runs/made-up-run.ts';

const BUDGETS = {
  'shani+bitslice': [0, 20, 30, 36, 44, shippedCurve('bitslice').length - 1],
  'shani+sse2': [0, 12, 26, 40],
};
const WIDE_BUDGETS = { 'avx2x8+bitslice': [36, 44, 52], 'shani+bitslice': [28, 36] };

/** For a budget's predicted survival: the counted one, and the nanoseconds of each stage. */
const MODELS = {
  random: (survival, budget, slope) => [survival, 33, slope * budget, 60 * survival ** 2, 1],
  crowded: (_, budget, slope) => [0.996, 33, slope * budget, 520 - 5 * budget, 140],
  file: (_, budget, slope) => [0, 33, (slope * budget) / 30, 0, 0],
};

export const KINDS = {
  quiet: {},
  noisy: { spread: 0.3 },
  flat: { kind: 'file', spread: 0.0005 },
  'flat, of many messages': { kind: 'file', spread: 0.0005, many: true },
  crowded: { kind: 'crowded' },
  'crowded and noisy': { kind: 'crowded', spread: 0.3 },
  'crowded, with no stages': { kind: 'crowded', staged: false },
  stopped: { rounds: 3, outsiders: true },
  'with plans and rivals': { outsiders: true, rebuilt: true },
  'noisy, with plans and rivals': { outsiders: true, spread: 0.1, staged: false },
};

export function generatedRun(seed, options) {
  const { kind = 'random', spread = 0.004, rounds = 12, staged = true, many } = options;
  const next = seededRandom(seed);
  const uniform = () => (next() >>> 0) / 2 ** 32;
  const noisy = (value, by = spread) => value * (1 + by * (2 * uniform() - 1));
  const each = (sample) => Array.from({ length: rounds }, sample);
  const speedOf = (nanoseconds) => 64e9 / 2 ** 20 / nanoseconds;
  const timed = (nanoseconds) => summarize(each(() => speedOf(noisy(nanoseconds))));
  const slope = 0.3 * uniform() ** 2;

  function pointOf(kernel) {
    const { isa, budget } = parseKernelId(kernel);
    const { tailEntry } = shippedCurve(isa)[budget];
    const [counted, ...stages] = MODELS[kind](tailEntry, budget, slope);
    const ends = stages.map((_, at) => stages.slice(0, at + 1).reduce((a, b) => a + b));
    const total = ends.pop();
    const speed = timed(total);
    // Kernels near the lead have more samples, so the noise of stages differs from one to the next.
    const own = spread * 2 * uniform();
    const cuts = each(() => ends.map((end) => noisy(end, own) / total));
    return {
      kernel,
      isa,
      budget,
      tailEntryPredicted: tailEntry,
      tailEntryCounted: counted,
      ...speed,
      ...(staged && splitStages(cuts, speedOf(speed.mibPerSec))),
      ...(options.rebuilt && { shipped: timed(noisy(total, 0.05)) }),
    };
  }

  const ids = Object.entries(many ? WIDE_BUDGETS : BUDGETS).flatMap(([pair, budgets]) =>
    budgets.map((budget) => `${pair}@${budget}`),
  );
  const kernels = withNextGroups(ids.map(pointOf));
  const budget = 14 + (seed % 20);
  const plan = { isa: 'sse2', groups: shippedPlan('sse2', budget).groups };
  const plain = timed(33);
  const noise = measureNoise([plain, ...kernels], 0);
  const base = madeUpRun({ [ids[0]]: 1 });
  return runSchema.parse({
    ...base,
    plain,
    noise,
    warnings: noiseWarnings(noise),
    cancelled: rounds < 6,
    workload: { ...base.workload, kind, many, description: `${kind} data` },
    points: [
      ...kernels,
      ...(options.outsiders ? [{ ...pointOf(`shani+sse2@${budget}`), name: 'Plan 1', plan }] : []),
    ],
    recommended: recommend(kernels, ids[3]),
    ...(options.outsiders && {
      rivals: [
        { name: 'reference', detects: true, ...timed(noisy(80, 0.6)) },
        { name: 'libcrypto', detects: false, ...timed(33) },
      ],
      failures: [{ name: 'Plan 2', reason: 'it crashed' }],
    }),
  });
}
