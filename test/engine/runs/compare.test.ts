import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareRuns } from '../../../engine/runs/compare.ts';
import { recommend, summarizeRun } from '../../../engine/runs/meaning/index.ts';
import { readRun } from '../../../engine/runs/read.ts';
import { writeSweep } from '../../../engine/runs/report.ts';
import { fixture, madeUpRun, point } from './made-up-run.ts';

const near = (value) => expect.closeTo(value, 9);

test("the fleet's kernel has the smallest worst loss, though it is best on no machine", () => {
  const { best } = compareRuns([
    madeUpRun({ 'shani+sse2@10': 1000, 'shani+sse2@20': 950, 'shani+sse2@30': 500 }),
    madeUpRun({ 'shani+sse2@30': 500, 'shani+sse2@20': 480, 'shani+sse2@10': 470 }),
  ]);
  expect(best).toEqual([
    {
      isa: 'sse2',
      many: false,
      kernel: 'shani+sse2@20',
      worstLoss: near(0.05),
      losses: [near(0.05), near(0.04)],
      worstLossOverall: near(0.05),
    },
  ]);
});

test('each ISA is judged among the machines that have it', () => {
  const { best } = compareRuns([
    madeUpRun({ 'shani+sse2@30': 1000, 'shani+avx2@16': 800 }),
    madeUpRun({ 'armv8+neon@20': 700 }),
  ]);
  expect(best).toMatchObject([
    { kernel: 'shani+sse2@30', losses: [0, null] },
    { kernel: 'shani+avx2@16', losses: [0, null], worstLossOverall: near(0.2) },
    { kernel: 'armv8+neon@20', losses: [null, 0] },
  ]);
});

test('a kernel that one machine could not run is never chosen', () => {
  const { best, warnings } = compareRuns([
    madeUpRun({ 'shani+sse2@30': 1000, 'portable+sse2@20': 400, 'shani+avx2@9': 900 }),
    madeUpRun({ 'portable+sse2@20': 300, 'portable+avx2@9': 310 }),
  ]);
  expect(best).toMatchObject([{ kernel: 'portable+sse2@20', losses: [near(0.6), 0] }]);
  expect(warnings).toEqual([
    'The compression functions differ: portable and shani; portable.',
    expect.stringContaining('No avx2 kernel was timed in all'),
  ]);
});

test.each([
  [950, 0.001, 'real'],
  [905, 0.001, 'noise'],
  [950, 0.1, 'noise'],
])('900 against %i MiB/s with a spread of %f is %s', (speed, spread, verdict) => {
  const runs = [900, speed].map((each) => madeUpRun({ 'shani+sse2@30': each }, { spread }));
  expect(compareRuns(runs).differences).toEqual([
    { run: 1, against: 0, change: near((speed - 900) / 1000), verdict },
  ]);
});

test('different workloads and compilers are warned of, and like runs are not', () => {
  const run = madeUpRun({ 'shani+sse2@30': 900 });
  expect(compareRuns([run, run]).warnings).toEqual([]);
  const other = {
    ...run,
    machine: { ...run.machine, compiler: 'clang 16.0' },
    workload: { ...run.workload, description: 'crowded blocks' },
  };
  expect(compareRuns([run, other]).warnings).toEqual([
    expect.stringMatching(/workloads differ.*crowded blocks/),
    expect.stringMatching(/compilers differ.*clang 16/),
  ]);
});

test("a difference smaller than one machine's noise is not called real, and that run is named", () => {
  const noisy = madeUpRun({ 'shani+sse2@30': 900 }, { noise: { level: 'high', spread: 0.09 } });
  const { differences, warnings } = compareRuns([madeUpRun({ 'shani+sse2@30': 950 }), noisy]);
  expect(differences[0].verdict).toBe('noise');
  expect(warnings).toEqual(['Measured on a noisy machine: run 2.']);
});

test('runs of one message and of many get their own choices, and are not set against each other', () => {
  const one = madeUpRun({ 'shani+bitslice@36': 950 });
  const many = (speeds) =>
    madeUpRun(speeds, { workload: { ...one.workload, description: 'many', many: true } });
  const { best, differences, warnings } = compareRuns([
    one,
    many({ 'avx2x8+bitslice@65': 1300, 'shani+bitslice@36': 950 }),
    many({ 'avx2x8+bitslice@65': 1200, 'shani+bitslice@36': 950 }),
  ]);
  expect(best).toMatchObject([
    { many: false, kernel: 'shani+bitslice@36', losses: [0, null, null] },
    { many: true, kernel: 'avx2x8+bitslice@65', losses: [null, 0, 0] },
  ]);
  expect(differences).toEqual([{ run: 2, against: 1, change: near(-0.1), verdict: 'real' }]);
  expect(warnings).toEqual([]);
});

test("neither a run with too few samples nor a user's plan has a say in the fleet's kernel", () => {
  const sound = madeUpRun({ 'shani+sse2@30': 900, 'shani+sse2@20': 800 });
  sound.points.push({ ...point('shani+sse2@25', 990), plan: { isa: 'sse2', groups: [] } });
  const hasty = madeUpRun({ 'shani+sse2@20': 900, 'shani+sse2@30': 100 }, { recommended: null });
  expect(compareRuns([sound, hasty])).toMatchObject({
    best: [{ kernel: 'shani+sse2@30', losses: [0, null], worstLossOverall: 0 }],
    differences: [{ change: null, verdict: 'unknown' }],
    warnings: ['Too few samples to count: run 2.'],
  });
});

test('of one run, tune, compare and the command that exports all name the same kernel', () => {
  const ids = ['shani+bitslice', 'shani+sse2'].flatMap((pair) =>
    [26, 36, 39, 54].map((budget) => `${pair}@${budget}`),
  );
  const nearTies = fc.array(fc.integer({ min: 970, max: 1000 }), { minLength: 8, maxLength: 8 });
  fc.assert(
    fc.property(nearTies, fc.constantFrom(...ids), (speeds, usual) => {
      const run = madeUpRun(Object.fromEntries(ids.map((id, at) => [id, speeds[at]])));
      const { kernel } = (run.recommended = recommend(run.points, usual));
      const { advice, best } = compareRuns([run]);
      expect(advice).toMatchObject([{ kernel }]);
      expect(best).toContainEqual(expect.objectContaining({ kernel }));
      expect(writeSweep(run).trim().split('\n').at(-1)).toContain(`export --kernel ${kernel} -o`);
    }),
    { seed: 1 },
  );
});

test('the order of the runs does not settle a tie', () => {
  const runs = [
    [10, 20, 30],
    [20, 30, 10],
    [30, 10, 20],
  ].map((budgets) =>
    madeUpRun(Object.fromEntries(budgets.map((budget, at) => [`shani+sse2@${budget}`, 1000 - at]))),
  );
  for (const order of [runs, runs.toReversed()]) {
    expect(compareRuns(order).advice).toMatchObject([{ kernel: 'shani+sse2@20' }]);
  }
});

test('a first run that was stopped early does not keep the others from being compared', () => {
  const hasty = madeUpRun({ 'shani+sse2@30': 700 }, { recommended: null, cancelled: true });
  const sound = [900, 800].map((speed) => madeUpRun({ 'shani+sse2@30': speed }));
  expect(compareRuns([hasty, ...sound]).differences).toEqual([
    { run: 0, against: 1, change: null, verdict: 'unknown' },
    { run: 2, against: 1, change: near(-0.1), verdict: 'real' },
  ]);
});

test('a benchmark is listed with a kernel and a share from its own rows', async () => {
  const run = await readRun(fixture('bench-version-1.json'));
  const { recommended, ofPlain } = summarizeRun(run);
  const row = run.rows.find(({ name, size }) => name === recommended && size === 16_384);
  expect(ofPlain).toBeCloseTo(row.ofPlain, 4);
  expect(summarizeRun({ ...run, rows: [] })).toMatchObject({ recommended: null, ofPlain: null });
});
