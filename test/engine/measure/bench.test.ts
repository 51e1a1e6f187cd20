import { expect, test } from 'vitest';
import { compiledKernels } from '../../../engine/kernels.ts';
import { bench } from '../../../engine/measure/bench.ts';
import { benchCsv, benchMarkdown } from '../../../engine/runs/bench-table.ts';
import { fastest } from '../../../engine/runs/meaning/index.ts';
import { contestants } from '../../../engine/measure/subjects.ts';
import { readRun } from '../../../engine/runs/read.ts';
import { runSchema } from '../../../engine/runs/schema.ts';
import { pairId } from '../../../solver/kernel-id.ts';
import { REFERENCE } from '../../reference.ts';
import { testWith } from '../../tools.ts';
import { fixture } from '../runs/made-up-run.ts';
import { rivalThat } from './rival.ts';

const SIZES = [16, 64, 128, 1024, 4096, 16_384, 65_536, 1_048_576];

testWith('cc', REFERENCE)(
  "a benchmark times each pair's best kernel, every other hash and each sound rival at all eight sizes",
  async () => {
    const controller = new AbortController();
    const run = await bench(
      { effort: 'quick', seconds: 0, rivals: ['sound', 'crashes-later'].map(rivalThat) },
      {
        signal: controller.signal,
        progress: ({ run }) => run.rows.length > 0 && controller.abort(),
      },
    );
    expect(runSchema.parse(run)).toEqual(run);
    expect(run).toMatchObject({
      cancelled: true,
      rivals: [{ name: 'sound.so', detects: true }],
      failures: [{ name: 'crashes-later.so' }],
    });

    const pairs = new Set(
      compiledKernels()
        .filter((kernel) => kernel.supported)
        .map(pairId),
    );
    const names = run.subjects.map((subject) => subject.name);
    expect(names).toHaveLength(pairs.size + 12);
    expect(run.subjects.filter(({ many }) => many)).toHaveLength(
      compiledKernels().filter(
        ({ supported, pairDefault, width }) => supported && pairDefault && width > 1,
      ).length,
    );
    for (const pair of new Set(run.points.map(({ kernel }) => kernel.split('@')[0]))) {
      const curve = run.points.filter((point) => point.kernel.startsWith(pair));
      const chosen = curve.find((point) => names.includes(point.kernel));
      expect(chosen.mibPerSec).toBeGreaterThan(fastest(curve).mibPerSec * 0.98);
    }
    expect(run.rows.map(({ name, size }) => [name, size])).toEqual(
      names.flatMap((name) => SIZES.map((size) => [name, size])),
    );
    for (const { name, size, mibPerSec, ofPlain, callOverhead } of run.rows) {
      const plain = run.rows.find((row) => row.name === 'plain SHA-1' && row.size === size);
      expect(ofPlain / (mibPerSec / plain.mibPerSec)).toBeCloseTo(1, 4);
      expect(callOverhead).toBe(name.startsWith('SHA'));
    }
  },
);

test('a hash function that the runtime lacks is listed as unavailable', async () => {
  const subjects = contestants([], [], ['sha256']).map(({ subject }) => subject);
  const saved = await readRun(fixture('bench-version-1.json'));
  const run = { ...saved, subjects, rows: saved.rows.filter((row) => row.name === 'SHA-256') };
  expect(benchMarkdown(run)).toMatch(/^\| SHA3-256 \(unavailable\)( \| -){8} \| yes \|$/m);
  expect(benchMarkdown(run)).toMatch(/^\| SHA-256 †( \| [\d.]+){8} \| no \|$/m);
  expect(benchCsv(run)).toContain('\nSHA3-256,,,,,,,false,yes,');
});

test("an imported run's text stays text in Markdown and CSV", async () => {
  const saved = await readRun(fixture('bench-version-1.json'));
  const name = '=1+1|<img src=x>';
  const run = {
    ...saved,
    subjects: [{ ...saved.subjects[0], name }],
    rows: [{ ...saved.rows[0], name, mibPerSec: 200, interval: [190, 210] }],
  };
  expect(benchCsv(run).split('\n')[1]).toContain(`'${name},16,200,190,210,1.000,false,true,no,`);
  expect(benchMarkdown(run)).toContain(String.raw`| =1+1\|\<img src=x\> | 200 | no |`);
});

test('saved tables say where and how they were measured', async () => {
  const saved = await readRun(fixture('bench-version-1.json'));
  const machine = { ...saved.machine, cpu: 'Some CPU', cpuModel: 'family 6 model 85' };
  const run = { ...saved, machine, cancelled: true };
  const cpu = 'Some CPU (family 6 model 85)';
  expect(benchCsv(run)).toContain(`,random data,${cpu},${machine.compiler},true,true\n`);
  for (const fact of ['random data', cpu, machine.compiler, 'stopped early']) {
    expect(benchMarkdown(run)).toContain(fact);
  }
  expect(benchMarkdown(run)).not.toContain('This machine');
});
