import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { madeUpRun } from '../engine/runs/made-up-run.ts';
import { expect, ROOT, test } from './app.ts';
import { parts } from './tune.ts';

function neonCurve(core) {
  const { points } = JSON.parse(readFileSync(join(ROOT, `assets/simulated/${core}.json`), 'utf8'));
  return points.filter(({ isa }) => isa === 'neon').sort((a, b) => b.mibPerSec - a.mibPerSec);
}

test('NEON is tuned by simulation, exported, and compared with a real machine', async ({ app }) => {
  test.skip(process.arch === 'arm64', 'an ARM CPU measures NEON itself');
  const { headline, main, isa, selected } = parts(app);
  const defaults = app.cli('kernels', '--json');
  await expect(isa('NEON')).toHaveAccessibleName(/simulated/);
  await isa('NEON').check();
  const [v2, n1] = [neonCurve('neoverse-v2'), neonCurve('neoverse-n1')];
  await expect(headline).toContainText(`V2, the best budget is ${v2[0].kernel} simulated`);
  await expect(main).toHaveAccessibleName(/simulated/);
  await expect(main.locator('[data-kernel^="armv8+neon"]')).toHaveCount(v2.length);
  await expect(app.button('Use this kernel')).toBeDisabled();
  await app.expectAccessible();

  await app.page.getByRole('radio', { name: 'Neoverse N1' }).check();
  await expect.poll(selected).toBe(n1[0].kernel);
  const csv = await app.saved(() => main.getByRole('button', { name: /Save as CSV/ }).click());
  expect(csv).toContain('Simulated Neoverse N1');
  const folder = join(app.folder, 'exported');
  await app.button('Export…').click();
  await app.pick([folder], () => app.button('Choose a folder…').click());
  await expect(app.page.getByText(/^Wrote \d+ files/)).toBeVisible();
  const readme = readFileSync(join(folder, 'README.md'), 'utf8');
  expect(readme).toContain(n1[0].kernel);
  expect(readme).toContain('a simulated Neoverse N1');

  await isa('Bitslice').check();
  await expect(headline).toContainText('Nothing is measured yet');

  await app.drop(app.write('x86.json', madeUpRun({ 'shani+bitslice@36': 900 })));
  await app.page.getByRole('checkbox', { name: /Simulated Neoverse V2$/ }).check();
  await expect(headline).toContainText(/Use shani\+bitslice@36 on every x64 machine/);
  await expect(headline).toContainText(/Use armv8\S+ on every arm64 machine.* simulated/);
  await expect(app.page.getByRole('table', { name: 'Fleet' })).toContainText('Run 2simulated');
  await app.expectAccessible();
  expect(app.cli('kernels', '--json')).toBe(defaults);
});
