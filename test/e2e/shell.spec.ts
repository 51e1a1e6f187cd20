import { copyFileSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, ROOT, test } from './app.ts';

const VIEWS = ['Tune', 'Benchmark', 'Repository', 'Collisions', 'Runs', 'Digests'];
const SHA1_OF_ABC = 'a9993e364706816aba3e25717850c26c9cd0d89d';

const heading = (app) => app.page.getByRole('heading', { level: 1 });

test('number keys reach every view, and each is accessible in both themes', async ({ app }) => {
  await expect(app.page.getByRole('contentinfo')).toContainText(/\w+\+\w+@\d+/);
  for (const [index, view] of VIEWS.entries()) {
    await app.page.keyboard.press(String(index + 1));
    await expect(heading(app)).toHaveText(view);
    await app.expectAccessible();
  }
  await app.page.getByRole('contentinfo').getByText('Noise').focus();
  await expect(app.page.getByRole('tooltip')).toContainText('repeated timings');
});

test('a drop goes to the view that is made for it @serve', async ({ app }) => {
  const file = join(app.folder, '=<img src=x>.txt');
  writeFileSync(file, 'abc');
  await app.drop(file);
  await expect(heading(app)).toHaveText('Digests');
  await expect(app.page.getByRole('row', { name: SHA1_OF_ABC })).toContainText('=<img src=x>.txt');

  const run = join(app.folder, 'measured-elsewhere');
  copyFileSync(join(ROOT, 'test/engine/runs/fixtures/tune-version-1.json'), run);
  await app.show('Benchmark');
  await app.drop(run);
  await expect(heading(app)).toHaveText('Runs');

  const pack = join(app.folder, 'unnamed');
  writeFileSync(pack, 'PACK\0\0\0\x02\0\0\0\0');
  await app.show('Benchmark');
  await app.drop(pack);
  await expect(heading(app)).toHaveText('Repository');
});

test('a dropped folder is hashed, or under serve is refused in words @serve', async ({ app }) => {
  const folder = join(app.folder, 'notes');
  mkdirSync(folder);
  writeFileSync(join(folder, 'note.txt'), 'abc');
  await app.drop(folder);
  const outcome = app.project === 'serve' ? 'hides where a dropped folder is' : SHA1_OF_ABC;
  await expect(app.page.getByRole('main')).toContainText(outcome);
});

test('a dropped file that is past the limit is refused before it is sent @serve', async ({
  app,
}) => {
  test.skip(app.project !== 'serve', 'Electron reads a dropped file where it lies');
  const file = app.write('large', '');
  truncateSync(file, 1.5e9);
  const requests = [];
  app.page.on('request', (request) => requests.push(request.url()));
  await app.drop(file);
  await expect(app.page.getByRole('alert')).toContainText('large: the limit is 256 MiB');
  expect(requests.join()).not.toContain('upload');
});

test('when the engine dies in a sweep, the window says so and measures again @serve @packaged', async ({
  app,
}) => {
  const { page } = app;
  const measure = page.getByRole('button', { name: /^Measure this CPU/ });
  await page.getByRole('radio', { name: 'Thorough' }).check();
  await measure.click();
  await expect(page.locator('[data-kernel]').first()).toBeAttached();
  process.kill(await app.launched.enginePid(), 'SIGKILL');
  await expect(page.getByRole('alert').first()).toContainText(/engine stopped.*restarted/);
  await expect(page.getByRole('contentinfo')).toContainText('Idle');
  await measure.click();
  await expect(page.locator('[data-kernel]').first()).toBeAttached();
});

test('the page can run no injected script, and has no Node @serve @packaged', async ({ app }) => {
  const escapes = await app.page.evaluate(() => {
    const script = document.createElement('script');
    script.textContent = 'window.injected = true';
    document.head.append(script);
    return ['injected', 'require', 'process'].filter((name) => name in window);
  });
  expect(escapes).toEqual([]);
  await expect.poll(() => app.faults.join()).toContain('script-src');
  app.faults.length = 0;
});

test('a double click or a held Enter starts a job once, and leaves it running', async ({ app }) => {
  const { page } = app;
  const status = page.getByRole('contentinfo').getByRole('status');
  const expectRunning = async (label) => {
    await expect(page.getByRole('contentinfo').getByRole('progressbar')).toBeVisible();
    await expect(status).toHaveText(label);
    await expect(page.getByRole('dialog')).toHaveCount(0);
  };
  await app.show('Benchmark');
  await page.getByRole('button', { name: 'Run benchmark' }).dblclick({ delay: 40 });
  await expectRunning('Benchmarking');
  await page.getByRole('button', { name: 'Stop', exact: true }).dblclick({ delay: 150 });
  await expect(status).toHaveText('Idle');

  await page.getByRole('button', { name: 'Run benchmark' }).focus();
  for (let repeat = 0; repeat < 4; repeat++) await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');
  await expectRunning('Benchmarking');
  await page.keyboard.press('Escape');
  await expect(status).toHaveText('Idle');

  await app.show('Tune');
  await page.getByRole('radio', { name: 'Thorough' }).check();
  await page
    .getByRole('button', { name: /^Measure/ })
    .first()
    .dblclick({ delay: 40 });
  await expectRunning('Measuring');
  expect(await page.evaluate(() => document.activeElement.tagName)).not.toBe('BODY');
});
