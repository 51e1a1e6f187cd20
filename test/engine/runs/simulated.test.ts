import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportLibrary } from '../../../engine/export/export.ts';
import { fastest } from '../../../engine/runs/meaning/index.ts';
import { compareRuns } from '../../../engine/runs/compare.ts';
import { REPORT_FORMATS, writeReport } from '../../../engine/runs/report.ts';
import { SIMULATED_IDS } from '../../../engine/runs/simulated.ts';
import { deleteRun, loadRun, renameRun } from '../../../engine/runs/store.ts';
import { KERNEL_PAIRS, kernelId, pairId } from '../../../solver/index.ts';
import { scratch, sha1scope } from '../../tools.ts';
import { madeUpRun } from './made-up-run.ts';

test.each(SIMULATED_IDS)(
  '%s recommends its fastest kernel, and its reports say simulated',
  async (id) => {
    const run = await loadRun(id);
    expect(run.machine.simulated).toBe(true);
    expect(run.recommended.kernel).toBe(fastest(run.points).kernel);
    for (const format of REPORT_FORMATS) {
      const report = writeReport({ ...run, name: 'renamed' }, format);
      expect(report).toMatch(/^Simulated/);
      expect(report).toContain('Simulated MiB/s');
      expect(report).not.toMatch(/measured|interval|noise|median/i);
    }
    expect(() => deleteRun(id)).toThrow('part of sha1scope');
    await expect(renameRun(id, 'mine')).rejects.toThrow('part of sha1scope');
  },
);

test.each([
  ['armv8+bitslice', ['neoverse-v2', 'neoverse-n1']],
  ['armv8+neon', ['neoverse-v2', 'neoverse-n1']],
  ['armv8x2+bitslice', ['neoverse-v2-many']],
  ['neonx4+bitslice', ['neoverse-n1-many']],
])("%s's default budget loses under 6%% on %j", async (pair, ids) => {
  const shipped = KERNEL_PAIRS.find((each) => pairId(each) === pair);
  const chosen = kernelId({ ...shipped, budget: shipped.defaultBudget });
  for (const id of ids) {
    const curve = (await loadRun(id)).points.filter(({ kernel }) => kernel.startsWith(`${pair}@`));
    const { mibPerSec } = curve.find(({ kernel }) => kernel === chosen);
    expect(mibPerSec / fastest(curve).mibPerSec).toBeGreaterThan(0.94);
  }
});

test('in a fleet of x86 and simulated ARM, each gets a bit-sliced kernel of its own', async () => {
  const x86 = madeUpRun({ 'shani+bitslice@36': 900 });
  const { best, differences, warnings } = compareRuns([x86, await loadRun('neoverse-v2')]);
  expect(best.filter(({ isa }) => isa === 'bitslice')).toMatchObject([
    { kernel: 'shani+bitslice@36', losses: [0, null] },
    { kernel: expect.stringMatching(/^armv8\+bitslice@/), losses: [null, 0] },
  ]);
  expect(differences).toMatchObject([{ verdict: 'simulated' }]);
  expect(warnings).toContain('Simulated, not measured: run 2.');
});

test('the command line hands out a simulated run, and compare marks it in each table', () => {
  const file = join(scratch(), 'arm.json');
  const { stdout } = sha1scope(['tune', '--simulated', 'neoverse-v2', '--many', '-o', file]);
  expect(stdout).toMatch(/^Simulated, for Neoverse V2\. Use armv8x2\+bitslice@/);
  const rows = sha1scope(['compare', file])
    .stdout.split('\n')
    .filter((line) => line.includes(file));
  expect(rows).toEqual([expect.stringMatching(/Simulated/), expect.stringMatching(/simulated/)]);
  expect(sha1scope(['tune', '--simulated', 'neoverse-v2', '--crowded']).status).toBe(1);
});

test('an export that was chosen from a simulation says so', () => {
  const directory = scratch();
  exportLibrary({ kernel: 'armv8+neon@14', simulatedOn: 'Neoverse N1', directory });
  expect(readFileSync(join(directory, 'README.md'), 'utf8')).toContain('a simulated Neoverse N1');
});
