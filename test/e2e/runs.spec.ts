import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { madeUpRun } from '../engine/runs/made-up-run.ts';
import { expect, test } from './app.ts';

function write(app, name, content) {
  writeFileSync(join(app.folder, name), JSON.stringify(content));
  return join(app.folder, name);
}

const rowsOf = (app, table) => app.page.getByRole('table', { name: table }).locator('tbody tr');
const button = (app, name) => app.page.getByRole('button', { name, exact: true });

test("two servers' runs are overlaid, and give one kernel for both", async ({ app }) => {
  const first = madeUpRun({ 'shani+sse2@10': 900, 'shani+sse2@20': 855, 'shani+sse2@30': 450 });
  const second = madeUpRun({ 'shani+sse2@30': 500, 'shani+sse2@10': 400, 'shani+sse2@20': 480 });
  const machine = { ...second.machine, compiler: 'clang 16.0' };
  await app.drop(
    write(app, 'a.json', { ...first, name: '=new' }),
    write(app, 'b.json', { ...second, name: 'old', machine }),
  );

  await expect(app.page.getByRole('columnheader', { name: 'shani+sse2@20' })).toBeVisible();
  await expect(rowsOf(app, 'Fleet')).toHaveText([/=new5\.0%/, /old4\.0%/, /loss5\.0%/, /ISA5\.0%/]);
  await expect(rowsOf(app, 'Differences')).toHaveText([/90\.0%/, /50\.0%−40\.0real/]);
  await expect(app.page.getByText('The compilers differ: gcc 12.2; clang 16.0.')).toBeVisible();
  const csv = await app.saved(() => app.page.getByRole('button', { name: /Save as CSV/ }).click());
  expect(csv).toBe('Budget of shani+sse2,1. =new,2. old\n10,0.9,0.4\n20,0.855,0.48\n30,0.45,0.5\n');
  await app.expectAccessible();

  await app.restart();
  await expect(rowsOf(app, 'Fleet')).toHaveCount(4);
});

test('a run is imported, renamed, exported and deleted beside a damaged one', async ({ app }) => {
  const damaged = join(app.home, 'runs', 'torn.json');
  mkdirSync(join(app.home, 'runs'), { recursive: true });
  writeFileSync(damaged, '{"format":');
  await app.show('Runs');
  await expect(app.page.getByText(/torn\.json as a run: it is not JSON/)).toBeVisible();

  const run = madeUpRun({ 'shani+sse2@10': 900 }, { name: 'first name' });
  const files = [write(app, 'newer.json', { ...run, version: 2 }), write(app, 'run.json', run)];
  await app.pick(files, () => button(app, 'Import…').click());
  await expect(app.page.getByText(/newer\.json.*upgrade sha1scope/)).toBeVisible();

  const name = '<img src=x onerror=alert(1)>';
  await button(app, 'Rename first name').click();
  await app.page.keyboard.type(name);
  await app.page.keyboard.press('Enter');
  await expect(rowsOf(app, 'Saved runs')).toContainText([name]);
  const exported = await app.saved(() => button(app, `Export ${name}`).click());
  expect(JSON.parse(exported)).toEqual({ ...run, name });

  await button(app, `Delete ${name}`).click();
  await button(app, 'Delete').click();
  await expect(app.page.getByText('No saved runs')).toBeVisible();
  expect(readFileSync(damaged, 'utf8')).toBe('{"format":');
});
