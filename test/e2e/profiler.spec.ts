/** The profiler's loop: measure, understand, change, measure again, export. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shippedPlan } from '../../solver/index.ts';
import { expect, ROOT, test } from './app.ts';
import { parts, sweepToEnd } from './tune.ts';

const MOST_STOPS = 150;

/** Presses Tab until the control has the focus, which may never be on the page's body meanwhile. */
async function tabTo({ page }, control, key = 'Tab') {
  await control.waitFor();
  expect(await page.evaluate(() => document.activeElement.tagName)).not.toBe('BODY');
  const focused = () => control.evaluate((element) => element === document.activeElement);
  const before = (element) =>
    element.compareDocumentPosition(document.activeElement) & Node.DOCUMENT_POSITION_FOLLOWING;
  if (await control.evaluate(before)) key = 'Shift+Tab';
  for (let stop = 0; stop < MOST_STOPS && !(await focused()); stop++)
    await page.keyboard.press(key);
  await expect(control).toBeFocused();
}

async function press(app, control, key = 'Enter') {
  await tabTo(app, control);
  await app.page.keyboard.press(key);
}

async function clipboard({ launched: { electron, page } }) {
  if (electron) return electron.evaluate(({ clipboard }) => clipboard.readText());
  await page.context().grantPermissions(['clipboard-read']);
  return page.evaluate(() => navigator.clipboard.readText());
}

test('by keyboard alone: measure, change a plan, race the reference, report and export', async ({
  app,
}) => {
  test.setTimeout(300_000);
  const { page } = app;
  const { headline, inspector, main } = parts(app);
  await page.keyboard.press('Tab');
  const first = await sweepToEnd(app, () => press(app, app.button(/^Measure this CPU/)));
  const best = first.points.find(({ kernel }) => kernel === first.recommended.kernel);
  const why = inspector.getByRole('region', { name: 'Why' });
  await expect(why).toContainText(`Budget ${best.budget} `);
  await expect(why).toContainText(/One more group costs .* and saves /);
  await expect(inspector.getByRole('row', { name: /^Compression/ })).toContainText(
    `${best.stages.compress.toLocaleString('en-US', { maximumSignificantDigits: 3 })} ns`,
  );

  await tabTo(app, inspector.getByRole('tab', { name: 'Time' }));
  for (const tab of ['DVs', 'Code', 'Samples', 'Your plan']) {
    await page.keyboard.press('ArrowRight');
    await expect(inspector.getByRole('tab', { name: tab })).toBeFocused();
  }
  const plan = inspector.getByRole('status', { name: 'Your plan' });
  const survival = async () => Number(/([\d.]+)%/.exec(await plan.innerText())[1]);
  const before = await survival();
  await press(app, app.button('Remove group 0'));
  await page.keyboard.press('Enter');
  await expect(plan).toContainText(`${best.budget - 2} groups`);
  const predicted = await survival();
  expect(predicted).toBeGreaterThan(before);

  const second = await sweepToEnd(app, () => press(app, app.button('Measure this plan')));
  const own = second.points.find((point) => point.plan);
  expect(own.plan.groups).toEqual(shippedPlan(best.isa, best.budget).groups.slice(2));
  expect(Math.abs(own.tailEntryCounted * 100 - predicted)).toBeLessThan(1);
  await expect(main.locator('[data-plan="Plan 1"]')).toBeAttached();
  await expect(inspector.getByRole('list', { name: 'Measured plans' })).toContainText(/as fast as/);

  await press(app, app.button('Rivals…'));
  await press(app, page.getByRole('checkbox', { name: /sha1collisiondetection/i }), 'Space');
  await app.expectAccessible();
  const third = await sweepToEnd(app, () => press(app, app.button('Measure now')));
  const [rival] = third.rivals;
  expect(rival.detects).toBe(true);
  const winner = third.points.find(
    ({ kernel, plan }) => kernel === third.recommended.kernel && !plan,
  );
  await expect(headline).toContainText(
    `${(winner.mibPerSec / rival.mibPerSec).toPrecision(3)} times as fast as ${rival.name}`,
  );
  await expect(main.locator('.chart-names')).toContainText(rival.name);

  await press(app, app.button('Copy report'));
  await expect(page.getByText(/^Copied the report/)).toBeVisible();
  const report = await clipboard(app);
  for (const fact of [
    third.machine.cpuModel,
    winner.kernel,
    'Plan 1',
    rival.name,
    'sha1scope tune',
  ]) {
    expect(report).toContain(fact);
  }
  expect(Math.max(...report.split('\n').map((line) => line.length))).toBeLessThanOrEqual(72);
  await app.expectAccessible();

  await app.savedFiles(() => press(app, app.button('Save…')));
  const shell = `sha1scope() { "$NODE" "$CLI" "$@" --seconds 0 --json; }\n${report.split('To repeat it:')[1]}`;
  const env = {
    ...process.env,
    SHA1SCOPE_HOME: join(app.folder, 'another'),
    NODE: process.execPath,
    CLI: join(ROOT, 'dist/cli/main.js'),
  };
  const repeated = JSON.parse(
    execFileSync('sh', ['-c', shell], {
      cwd: app.folder,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 1 << 26,
    }),
  );
  const lineup = ({ workload, points, rivals }) => [
    workload,
    points.map(({ kernel, plan }) => [kernel, plan]),
    rivals.map(({ name }) => name),
  ];
  expect(lineup(repeated)).toEqual(lineup(third));

  const folder = join(app.folder, 'exported');
  await press(app, app.button('Export plan…'));
  await app.pick([folder], () => press(app, app.button('Choose a folder…')));
  await expect(page.getByText(/^Wrote \d+ files/)).toBeVisible();
  execFileSync('make', ['-j2', 'check'], { cwd: folder, stdio: 'pipe' });
});

test('a plan is saved and opened, and one that could miss an attack is refused', async ({
  app,
}) => {
  const { inspector, selectBudget } = parts(app);
  const plan = inspector.getByRole('status', { name: 'Your plan' });
  await selectBudget(10);
  await inspector.getByRole('tab', { name: 'Your plan' }).click();
  await inspector.getByRole('radio', { name: 'Add' }).check();
  const offered = await inspector.getByRole('row').nth(1).getByRole('cell').nth(2).innerText();
  await app.button('Add the group ranked 1').click();
  await expect(plan).toContainText(`11 groups, survival (tail entry) ${offered}`);
  const saved = JSON.parse(await app.saved(() => app.button('Save…').click()));

  await app.restart();
  const reopened = parts(app).inspector.getByRole('status', { name: 'Your plan' });
  await expect(reopened).toContainText('11 groups');
  await app.button('Discard').click();
  await expect(reopened).toContainText('10 groups');
  await app.pick([app.write('mine.json', saved)], () => app.button('Open…').click());
  await expect(reopened).toContainText(`11 groups, survival (tail entry) ${offered}From mine.json`);

  const condition = saved.groups[0].find(Boolean);
  condition.xor ^= 1;
  await app.pick([app.write('unsound.json', saved)], () => app.button('Open…').click());
  const { a, b, dvs } = condition;
  await expect(app.page.getByRole('alert')).toContainText(`W${a[0]}[${a[1]}] ^ W${b[0]}[${b[1]}]`);
  await expect(app.page.getByRole('alert')).toContainText(dvs[0]);
  await expect(reopened).toContainText('From mine.json');
});

test('a wide plan opens at its own width, and a removed plan’s name is not used again', async ({
  app,
}) => {
  test.setTimeout(240_000);
  const { inspector, selected, main } = parts(app);
  await app.page.getByRole('radio', { name: 'Many' }).check();
  await app.page.getByRole('radio', { name: '4', exact: true }).check();
  const [pair] = (await selected()).split('@');
  await inspector.getByRole('tab', { name: 'Your plan' }).click();
  await app.button('Remove group 0').click();
  await sweepToEnd(app, () => app.button('Measure this plan').click());
  const [file] = await app.savedFiles(() => app.button('Save…').click());
  await app.button('Discard').click();
  await app.page.getByRole('radio', { name: 'One', exact: true }).check();
  await app.pick([file], () => app.button('Open…').click());
  await expect(main.locator('.tune-marker')).toHaveText('Plan 1');
  expect(await selected()).toContain(`${pair}@`);

  await app.button('Leave Plan 1 out of later sweeps').click();
  await app.button('Remove group 0').click();
  const { points } = await sweepToEnd(app, () => app.button('Measure this plan').click());
  expect(points.flatMap(({ name }) => name ?? [])).toEqual(['Plan 2']);
});

test('kernels are timed under the user’s compiler, whose errors are shown @packaged', async ({
  app,
}) => {
  test.setTimeout(240_000);
  const { headline, stat } = parts(app);
  const compileWith = async (flags) => {
    await app.button(/^Compiler/).click();
    await app.page.getByRole('textbox', { name: 'Flags' }).fill(flags);
    await app.button('Compile and measure').click();
  };
  await compileWith('-fno-such-flag');
  await expect(app.page.getByRole('alert')).toContainText(/error.*-fno-such-flag/s);
  await app.button('Dismiss').click();
  await expect(app.page.getByRole('alert')).toHaveCount(0);
  await expect(app.button('Compiler…')).toBeVisible();

  const run = await sweepToEnd(app, () => compileWith('-O1'));
  expect(run.machine.compiler).toContain('-O1');
  await expect(headline).toContainText(run.machine.compiler);
  await expect(headline).toContainText('as fast as its built-in build');
  await expect(stat('Built-in')).toHaveText(/\d/);
  await expect(app.button('Compiler (yours)…')).toBeVisible();
});

test('kernels are timed in Go on the same chart, and the export follows the run', async ({
  app,
}) => {
  test.setTimeout(240_000);
  const language = (name) => app.page.getByRole('dialog').getByRole('radio', { name });
  await app.button('Compiler…').click();
  await language('Go').check();
  const run = await sweepToEnd(app, () => app.button('Compile and measure').click());
  expect(run.lang).toBe('go');
  await expect(parts(app).headline).toContainText(run.machine.compiler);

  await app.button('Export…').click();
  await expect(language('Go')).toBeChecked();
  await app.expectAccessible();
  await app.pick([app.folder], () => app.button('Choose a folder…').click());
  await expect(app.page.getByText(/^Wrote \d+ files/)).toBeVisible();
  const kernels = readFileSync(join(app.folder, 'README.md'), 'utf8');
  expect(kernels).toMatch(/^# sha1dc\n/);
  expect(kernels).toContain(await parts(app).selected());
});

test('an edited plan stays in view through a sweep, and is drawn only on its own curve', async ({
  app,
}) => {
  const { inspector, isa, selected } = parts(app);
  const star = app.page.getByRole('region', { name: /by budget/ }).getByText('Your plan');
  await isa('Scalar').check();
  await inspector.getByRole('tab', { name: 'Your plan' }).click();
  await app.button('Remove group 0').click();
  await sweepToEnd(app, () => app.button('Measure').click());
  expect(await selected()).toContain('+scalar@');
  await expect(star).toBeVisible();
  await isa('Bitslice').check();
  await expect(star).toBeHidden();
});
