import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { madeUpRun } from '../engine/runs/made-up-run.ts';
import { expect, test } from './app.ts';

const rowsOf = (app, table) => app.page.getByRole('table', { name: table }).locator('tbody tr');

test("two servers' runs are overlaid, and give one kernel for both", async ({ app }) => {
  const first = madeUpRun({ 'shani+sse2@10': 900, 'shani+sse2@20': 855, 'shani+sse2@30': 450 });
  const second = madeUpRun({ 'shani+sse2@30': 500, 'shani+sse2@10': 400, 'shani+sse2@20': 480 });
  const machine = { ...second.machine, compiler: 'clang 16.0' };
  await app.drop(
    app.write('a.json', { ...first, name: '=new' }),
    app.write('b.json', { ...second, name: 'old', machine }),
  );

  await app.page.setViewportSize({ width: 1280, height: 800 });
  const answer = app.page.getByRole('heading', {
    name: /^Use shani\+sse2@20 on every machine.* 5\.0%/,
  });
  await expect(answer).toBeInViewport({ ratio: 1 });
  await expect(rowsOf(app, 'Fleet')).toHaveText([/shani\+sse2@20 5\.0%5\.0%5\.0%4\.0%/]);
  await expect(rowsOf(app, 'Fleet')).toBeInViewport({ ratio: 1 });
  await expect(rowsOf(app, 'Differences')).toHaveText([/90\.0%/, /50\.0%−40\.0 on run 1real/]);
  await expect(app.page.getByText('The compilers differ: gcc 12.2; clang 16.0.')).toBeVisible();
  const csv = await app.saved(() => app.page.getByRole('button', { name: /Save as CSV/ }).click());
  expect(csv.split('\n').map((line) => line.split(',', 3).join())).toEqual([
    'Budget of shani+sse2,1. =new,2. old',
    '10,0.9,0.4',
    '20,0.855,0.48',
    '30,0.45,0.5',
    '',
  ]);
  expect(csv).toContain(`${second.workload.description}, ${machine.cpu}, clang 16.0`);
  await app.expectAccessible();

  await app.restart();
  await expect(rowsOf(app, 'Fleet')).toHaveCount(1);
});

test('two runs of one machine and day are exported under two names', async ({ app }) => {
  const runs = [900, 800].map((speed) => madeUpRun({ 'shani+sse2@10': speed }, { name: 'a' }));
  await app.drop(...runs.map((run, at) => app.write(`${at}.json`, run)));
  await expect(app.button('Export a')).toHaveCount(2);
  const exported = (at) => app.savedFiles(() => app.button('Export a').nth(at).click());
  expect(await exported(0)).not.toEqual(await exported(1));
});

test('a run is imported, renamed, exported and deleted beside a damaged one @serve', async ({
  app,
}) => {
  const damaged = join(app.home, 'runs', 'torn.json');
  mkdirSync(join(app.home, 'runs'), { recursive: true });
  writeFileSync(damaged, '{"format":');
  await app.show('Runs');
  await expect(app.page.getByText(/torn\.json as a run: it is not JSON/)).toBeVisible();

  const run = madeUpRun({ 'shani+sse2@10': 900 }, { name: 'first name' });
  const files = [app.write('newer.json', { ...run, version: 2 }), app.write('run.json', run)];
  await app.pick(files, () => app.button('Import…').click());
  await expect(app.page.getByText(/newer\.json.*upgrade sha1scope/)).toBeVisible();

  const name = '<img src=x onerror=alert(1)>';
  await app.button('Rename first name').click();
  await app.page.keyboard.type(name);
  await app.page.keyboard.press('Enter');
  await expect(rowsOf(app, 'Saved runs')).toContainText([name]);
  const exported = await app.saved(() => app.button(`Export ${name}`).click());
  expect(JSON.parse(exported)).toEqual({ ...run, name });

  await app.button(`Delete ${name}`).click();
  await app.button('Delete').click();
  await expect(app.page.getByText('No saved runs')).toBeVisible();
  expect(readFileSync(damaged, 'utf8')).toBe('{"format":');
});

test('an import says what it did, and an overlay names the run that it leaves out', async ({
  app,
}) => {
  const files = [
    app.write('a.json', madeUpRun({ 'shani+sse2@10': 900 }, { name: 'with' })),
    app.write('b.json', madeUpRun({ 'portable+scalar@10': 300 }, { name: 'without' })),
  ];
  await app.drop(...files);
  await expect(app.page.getByText('Imported 2 runs.')).toBeVisible();
  await expect(app.page.getByText(/shani\+sse2 was not timed there: 2\. without/)).toBeVisible();
  await app.drop(files[0]);
  await expect(app.page.getByText('1 run was here already.')).toBeVisible();

  const folder = join(app.home, 'runs');
  writeFileSync(join(folder, readdirSync(folder)[0]), '{"format":');
  await app.show('Tune');
  await app.show('Runs');
  await expect(app.page.getByText(/it is not JSON/)).toBeVisible();
  await app.drop(...files);
  await expect(app.page.getByText(/^Replaced 1 damaged run/)).toBeVisible();
  await expect(rowsOf(app, 'Saved runs')).toHaveCount(2);
  await expect(app.page.getByText(/it is not JSON/)).toHaveCount(0);
});

test('a long list shows that it goes on, and a double click saves a run once', async ({ app }) => {
  const runs = Array.from({ length: 12 }, (_, at) =>
    madeUpRun({ 'shani+sse2@10': 900 + at }, { name: `r${at}` }),
  );
  await app.drop(...runs.map((run, at) => app.write(`${at}.json`, run)));
  const list = app.page.getByRole('group', { name: 'Saved runs' });
  await expect(list).toHaveCSS('mask-image', /gradient/);
  await list.evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await expect(list).toHaveCSS('mask-image', 'none');

  const saved = await app.savedFiles(async () => {
    await app.button('Export r1').dblclick();
    await app.button('Export r2').click();
  }, 2);
  expect(saved).toEqual([expect.stringContaining('r1-'), expect.stringContaining('r2-')]);
});
