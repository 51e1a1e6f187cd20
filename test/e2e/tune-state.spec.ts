/** Tune says no more than its run bears out, and follows what happens to runs elsewhere. */
import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixture, madeUpRun } from '../engine/runs/made-up-run.ts';
import { expect, test } from './app.ts';
import { parts, sweepToEnd } from './tune.ts';

const shortSweep = (app, ...flags) =>
  JSON.parse(app.cli('tune', '--isa', 'scalar', '--seconds', '1', '--json', ...flags));

async function stopAtOnce(app) {
  await app.page.getByRole('radio', { name: 'Thorough' }).check();
  await app.button('Measure').click();
  await app.page.getByRole('contentinfo').getByText(/left$/).waitFor();
  await app.page.keyboard.press('Escape');
  await expect(app.button('Measure')).toBeVisible();
}

test('a sweep that is stopped at once recommends nothing, and displaces no result', async ({
  app,
}) => {
  const { headline, inspector, stat } = parts(app);
  await stopAtOnce(app);
  await expect(headline).toContainText(/^No recommendation yet stopped early/);
  await expect(inspector.locator('h2')).toContainText('too few samples');
  await expect(stat('95% interval')).toHaveText('–');
  expect(await app.saved(() => app.button(/Save as SVG: Throughput/).click())).toContain(
    'stopped early',
  );

  const { recommended } = shortSweep(app);
  await expect(headline).toContainText(`Use ${recommended.kernel}`);
  await stopAtOnce(app);
  await expect(app.page.getByText('Stopped too early for a recommendation')).toBeVisible();
  expect(app.savedRuns()).toHaveLength(3);
  await app.restart();
  await expect(parts(app).headline).toContainText(`Use ${recommended.kernel}`);
});

test('runs and kernels that change elsewhere show at once @serve', async ({ app }) => {
  const { headline, workload } = parts(app);
  app.cli('kernels', '--use', 'portable+scalar@10');
  await expect(app.page.getByRole('contentinfo')).toContainText('portable+scalar@10');

  const { workload: crowded } = shortSweep(app, '--crowded', '--name', 'worst case');
  await expect(headline).toContainText(`worst case · ${crowded.description}`, { ignoreCase: true });
  await expect(workload.locator(':checked')).toHaveText('Crowded blocks');
  await workload.selectOption({ label: 'Random, 64 B' });
  await expect(app.page.getByText(/result is for crowded blocks.*not measured yet/)).toBeVisible();

  await app.show('Runs');
  await app.button('Delete worst case').click();
  await app.button('Delete').click();
  await expect(app.page.getByText('No saved runs')).toBeVisible();
  await app.show('Tune');
  await expect(headline).toContainText('Nothing is measured yet');
});

test('a sweep that a reload cuts short is shown afterwards @serve', async ({ app }) => {
  await app.page.getByRole('radio', { name: 'Thorough' }).check();
  await app.button('Measure').click();
  await expect(parts(app).marks.first()).toBeAttached();
  await app.page.reload();
  await expect(parts(app).headline).toContainText('stopped early');
});

test('on short messages, every survival figure counts the padding', async ({ app }) => {
  const { inspector, headline, main, stat, selectBudget, slider } = parts(app);
  const { points } = shortSweep(app, '--message-bytes', '64');
  await expect(headline).toContainText('64 B messages');
  const floor = parseFloat(await main.getByText(/% floor$/).textContent());
  const lowest = Math.min(...points.map((point) => point.tailEntryCounted));
  expect(Math.abs(floor - lowest * 100)).toBeLessThan(0.5);

  await selectBudget(60);
  await expect(slider).toHaveAttribute('aria-valuetext', '60');
  const survival = await stat('Survival (tail entry)').innerText();
  expect(
    Math.abs(parseFloat(survival) - parseFloat(await stat('Counted').innerText())),
  ).toBeLessThan(1);
  await inspector.getByRole('tab', { name: 'What-if' }).click();
  await expect(inspector.getByRole('row', { name: /^Shipped/ })).toContainText(survival);
  await inspector.getByRole('tab', { name: 'Your plan' }).click();
  await expect(inspector.getByRole('status', { name: 'Your plan' })).toContainText(survival);
});

test('a run on a file takes its name, and a skipped budget is timed on request', async ({
  app,
}) => {
  test.setTimeout(240_000);
  const { headline, workload, inspector, slider, selected, stat } = parts(app);
  const file = join(app.folder, 'disk.img');
  writeFileSync(file, randomBytes(5 << 20));
  // Each sample is a pass over 4 MiB of the file, and a sweep of many messages has the fewest kernels.
  await app.page.getByRole('radio', { name: 'Many' }).check();
  await app.pick([file], () => workload.selectOption({ label: 'A file…' }));
  await expect(workload.locator(':checked')).toHaveText('disk.img');
  const first = await sweepToEnd(app, () => app.button('Measure').click());
  expect(first.name).toBe('disk.img');
  expect(JSON.stringify(first)).not.toContain(app.folder);

  await app.page.getByRole('radio', { name: '1', exact: true }).check();
  await slider.press('Home');
  const timed = new Set(first.points.map(({ kernel }) => kernel));
  while (timed.has(await selected())) await slider.press('ArrowRight');
  const skipped = await selected();
  await expect(inspector.locator('h2')).toContainText('not timed');
  const second = await sweepToEnd(app, () => app.button('Time this kernel').click());
  expect(second.workload).toEqual(first.workload);
  expect(await selected()).toBe(skipped);
  const { mibPerSec } = second.points.find(({ kernel }) => kernel === skipped);
  expect(
    parseFloat((await stat('Throughput').innerText()).replace(',', '')) / mibPerSec,
  ).toBeCloseTo(1, 1);

  await app.button('Rename this run').click();
  await app.page.keyboard.type('backups');
  await app.page.keyboard.press('Enter');
  await expect(headline).toContainText('backups · A file of');
});

test('the earliest runs from another CPU open whole, and say where they are from', async ({
  app,
}) => {
  const { headline, marks } = parts(app);
  const machine = { ...madeUpRun({ 'shani+sse2@10': 1 }).machine, cpu: 'Xeon E5-2680' };
  const warnings = ['This machine is noisy: a typical sample is 9.0% from its median.'];
  for (const kind of ['tune', 'bench']) {
    const run = JSON.parse(readFileSync(fixture(`${kind}-version-1.json`), 'utf8'));
    await app.drop(app.write(`${kind}.json`, { ...run, name: kind, machine, warnings }));
    await app.button(`Open ${kind}`).click();
    await expect(headline).toContainText(/on another CPU.*Xeon E5-2680/);
    await expect(app.page.getByRole('main')).toContainText('The machine was noisy');
    await expect(app.page.getByRole('main')).not.toContainText(/This machine|best here/);
    if (kind === 'tune') await expect(marks.first()).toBeAttached();
    await app.expectAccessible();
  }
});

test('a sweep that failed is not shown under another run', async ({ app }) => {
  await app.button('Compiler…').click();
  await app.page.getByRole('textbox', { name: 'Compiler' }).fill('no-such-cc');
  await app.button('Compile and measure').click();
  await expect(app.page.getByRole('alert')).toContainText(/^The sweep failed.*no-such-cc/);
  const { recommended } = shortSweep(app);
  await expect(parts(app).headline).toContainText(`Use ${recommended.kernel}`);
  await expect(app.page.getByRole('alert')).toHaveCount(0);
});

test('a point that crashed is named, beside the result of the others', async ({ app }) => {
  const failures = [{ name: 'Plan 2', reason: 'it crashed' }];
  await app.drop(
    app.write('run.json', madeUpRun({ 'shani+sse2@10': 900 }, { name: 'a', failures })),
  );
  await app.button('Open a').click();
  await expect(parts(app).headline).toContainText('Use shani+sse2@10: 90% as fast as plain SHA-1');
  await expect(app.page.getByRole('main')).toContainText('Plan 2 was not timed: it crashed.');
});
