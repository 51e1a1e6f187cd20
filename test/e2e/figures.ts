/** Prints the figures of the app in docs/performance.md. */
import { join } from 'node:path';
import { expect, ROOT, test } from './app.ts';

const measureButton = ({ page }) => page.getByRole('button', { name: 'Measure', exact: true });
const recommendation = ({ page }) =>
  page.getByRole('heading', { name: /^(Use|No recommendation) / });

function report(what, milliseconds) {
  const sorted = milliseconds.map(Math.round).sort((a, b) => a - b);
  console.log(`${what}: median ${sorted[sorted.length >> 1]} ms, worst ${sorted.at(-1)} ms`);
}

async function timeLaunches(app) {
  const times = [];
  for (let launch = 0; launch < 5; launch++) {
    await app.launched.close();
    const start = performance.now();
    await app.start({ resize: false });
    await app.page.locator('.tune-marker').first().waitFor();
    times.push(performance.now() - start);
  }
  return times;
}

/** From when each move was due, so a wait for a busy page counts, to the end of the next frame. */
async function timeMoves(slider: HTMLInputElement) {
  const times = [];
  for (let move = 0; move < 80; move++) {
    // In drags of eight moves, so that a sweep gets to redraw its charts between them.
    const wait = move % 8 === 0 ? 300 + 5 * move : 25;
    const due = performance.now() + wait;
    await new Promise((resolve) => setTimeout(resolve, wait));
    slider.valueAsNumber = (move * 7) % Number(slider.max);
    slider.dispatchEvent(new Event('input', { bubbles: true }));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    times.push(performance.now() - due);
  }
  return times;
}

test('launch and slider', async ({ app }) => {
  app.env.SHA1SCOPE_QUICK_SECONDS = '';
  report('first launch', await timeLaunches(app));
  const slider = app.page.getByRole('slider', { name: 'Budget' });
  await measureButton(app).click();
  await app.page.locator('[data-kernel]').first().waitFor();
  report('slider during a sweep', await slider.evaluate(timeMoves));
  await expect(recommendation(app)).toBeVisible();
  report('slider afterwards', await slider.evaluate(timeMoves));
  report('launch with a saved run', await timeLaunches(app));
});

test('memory over 50 sweeps and verifications', async ({ app }) => {
  app.env.SHA1SCOPE_QUICK_SECONDS = '';
  await app.restart();
  const { page, electron } = app.launched;
  const devtools = await page.context().newCDPSession(page);
  for (let turn = 1; turn <= 50; turn++) {
    await app.show('Tune');
    await measureButton(app).click();
    await page.getByRole('progressbar').waitFor();
    await page.keyboard.press('Escape');
    await expect(recommendation(app)).toBeVisible();
    await app.drop(join(ROOT, '.git'));
    await expect(page.getByRole('region', { name: 'Verdict' })).toContainText('Verified');
    if (turn % 10 !== 0) continue;
    await devtools.send('HeapProfiler.collectGarbage');
    const heap = (await devtools.send('Runtime.getHeapUsage')).usedSize / 2 ** 20;
    const resident = await electron.evaluate(({ app }) =>
      app.getAppMetrics().map(({ type, name, memory }) => {
        return `${name ?? type} ${Math.round(memory.workingSetSize / 1024)}`;
      }),
    );
    console.log(`after ${turn}, in MiB: page heap ${heap.toFixed(1)}, ${resident.join(', ')}`);
  }
});
