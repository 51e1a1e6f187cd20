import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compiledBudgets, shippedCurve, shippedPlan } from '../../solver/index.ts';
import { expect, ROOT, test } from './app.ts';

/** An ISA that every CPU of this architecture has, and one that none has. */
const [VECTOR, FOREIGN] = process.arch === 'arm64' ? ['NEON', 'AVX2'] : ['SSE2', 'NEON'];

function parts({ page }) {
  const inspector = page.getByRole('region', { name: 'Selected kernel' });
  return {
    inspector,
    headline: page.getByRole('region', { name: 'Headline' }),
    main: page.getByRole('region', { name: /^Throughput against survival/ }),
    slider: page.getByRole('slider', { name: 'Budget' }),
    isa: (name) => page.getByRole('radio', { name: new RegExp(`^${name}`) }),
    stat: (label) => inspector.locator('dl > div', { hasText: label }).locator('dd'),
    selected: () => inspector.locator('h2 code').innerText(),
  };
}

function savedRuns(app) {
  const folder = join(app.home, 'runs');
  return readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
}

/** Reads marks' positions off the chart's own tick labels, as a person would. */
function readOffAxes(marks: SVGGraphicsElement[]) {
  const ticks = (axis: 'x' | 'y') => {
    const selector = `.recharts-${axis}Axis-tick-labels text`;
    const labels = [...marks[0].closest('.recharts-wrapper').querySelectorAll(selector)];
    return [labels[0], labels.at(-1)].map((label) => ({
      at: Number(label.getAttribute(axis)),
      value: Number(label.textContent.replaceAll(',', '')),
    }));
  };
  const share = (at: number, [from, to]: { at: number }[]) => (at - from.at) / (to.at - from.at);
  const [x, y] = [ticks('x'), ticks('y')];
  const places = marks.map(({ transform }) => transform.baseVal[0].matrix);
  return places.map(({ e: left, f: top }) => ({
    percent: x[0].value * (x[1].value / x[0].value) ** share(left, x),
    speed: y[0].value + (y[1].value - y[0].value) * share(top, y),
  }));
}

async function expectCharted(marks, points) {
  expect(await marks.evaluateAll(readOffAxes)).toEqual(
    points.map(({ tailEntryPredicted, mibPerSec }) => ({
      percent: expect.closeTo(tailEntryPredicted * 100, 1),
      speed: expect.closeTo(mibPerSec, 0),
    })),
  );
}

test('Measure charts what was timed, and the slider and ISA move over it', async ({ app }) => {
  const { headline, main, slider, isa, stat, selected, inspector } = parts(app);
  await app.page.getByRole('button', { name: /^Measure this CPU \(about \d/ }).click();
  await expect(main.locator('[data-kernel]').first()).toBeAttached();
  await expect(headline).toContainText(/^Use /, { timeout: 60_000 });

  const [run] = savedRuns(app);
  const pointOf = (kernel) => run.points.find((point) => point.kernel === kernel);
  const share = Math.round((100 * pointOf(run.recommended.kernel).mibPerSec) / run.plain.mibPerSec);
  await expect(headline).toContainText(`Use ${run.recommended.kernel}: ${share}% of plain SHA-1`);
  expect(await selected()).toBe(run.recommended.kernel);

  for (const name of ['Scalar', VECTOR]) {
    await isa(name).check();
    const [pair] = (await selected()).split('@');
    expect(pair).toMatch(new RegExp(`\\+${name}$`, 'i'));
    const curve = run.points.filter(({ kernel }) => kernel.startsWith(`${pair}@`));
    await expectCharted(main.locator(`[data-kernel^="${pair}@"]`), curve);
    const second = curve[1];
    await slider.fill(String(compiledBudgets(second.isa).indexOf(second.budget)));
    expect(await selected()).toBe(second.kernel);
    await expectCharted(main.locator('.tune-marker circle'), [second]);
    await expect(stat('Tail, counted')).toHaveText(
      `${(second.tailEntryCounted * 100).toFixed(2)}%`,
    );
  }

  const chosen = pointOf(await selected());
  await main.locator(`[data-kernel="${run.recommended.kernel}"]`).hover({ force: true });
  await expect(main.locator('.chart-tooltip')).toContainText(/Throughput[\d,.]+ MiB\/s/);

  const csv = await app.saved(() => main.getByRole('button', { name: /Save as CSV/ }).click());
  expect(csv).toContain(`\n${chosen.kernel},${chosen.isa},${chosen.budget},${chosen.mibPerSec},`);
  const svg = await app.saved(() => main.getByRole('button', { name: /Save as SVG/ }).click());
  expect(svg).toContain('Throughput (MiB/s)');
  expect(svg).not.toContain('var(');

  await inspector.getByRole('tab', { name: 'Samples' }).click();
  await expect(inspector).toContainText(`${chosen.samples.length.toLocaleString('en-US')} samples`);
  await inspector.getByRole('button', { name: 'Use this kernel' }).click();
  await expect(app.page.getByRole('contentinfo')).toContainText(chosen.kernel);
  await app.expectAccessible();

  await app.restart();
  await expect(parts(app).headline).toContainText(`Use ${run.recommended.kernel}`);
  expect(await parts(app).selected()).toBe(chosen.kernel);
  await expect(app.page.getByRole('contentinfo')).toContainText(chosen.kernel);
});

test('a sweep outlives a change of view, yields to a second job, and keeps its points', async ({
  app,
}) => {
  const { page } = app;
  const { headline, main } = parts(app);
  await page.getByRole('radio', { name: 'Thorough' }).check();
  await page.getByRole('button', { name: /^Measure this CPU/ }).click();
  await expect(main.locator('[data-kernel]').first()).toBeAttached();

  await app.drop(join(ROOT, 'assets/collisions/sha-mbles-1.bin'));
  await page.getByRole('dialog').getByRole('button', { name: 'Never mind' }).click();
  await expect(page.getByRole('contentinfo')).toContainText('Measuring');
  await page.keyboard.press('1');
  await expect(headline).toContainText('Measuring this CPU');

  await page.keyboard.press('Escape');
  await expect(headline).toContainText(/^Use .*stopped early/);
  expect(savedRuns(app).map(({ cancelled }) => cancelled)).toEqual([true]);
});

test('an ISA that this CPU lacks can be solved, read and exported', async ({ app }) => {
  const { inspector, slider, isa, stat } = parts(app);
  const id = FOREIGN.toLowerCase();
  await expect(isa(FOREIGN)).toHaveAccessibleName(/model only/);
  await isa(FOREIGN).check();
  await slider.fill('6');
  await expect(inspector.getByRole('button', { name: 'Use this kernel' })).toBeDisabled();
  const { ranks, groups, tailEntry } = shippedPlan(id, 6);
  await expect(stat('Tail, predicted')).toHaveText(`${(tailEntry * 100).toFixed(2)}%`);
  await expect(inspector.getByRole('row', { name: /^II\(52,0\)/ })).toContainText(
    `${ranks['II(52,0)']} of `,
  );

  await inspector.getByRole('tab', { name: 'Groups and C' }).click();
  await inspector.getByRole('radio', { name: 'Group 3' }).hover();
  const { a, b } = groups[3].find(Boolean);
  await expect(inspector.locator('mark').first()).toContainText(
    `W${a[0]}[${a[1]}] ^ W${b[0]}[${b[1]}]`,
  );
  await app.expectAccessible();

  const folder = join(app.folder, 'exported');
  await app.pick([folder], () => inspector.getByRole('button', { name: 'Export C…' }).click());
  await expect(app.page.getByText(/^Wrote \d+ files/)).toBeVisible();
  expect(readdirSync(folder)).toContain('Makefile');
});

test('the what-if panel shows what each step of the search buys', async ({ app }) => {
  const { inspector, slider, isa } = parts(app);
  await isa(VECTOR).check();
  await slider.fill('8');
  await inspector.getByRole('tab', { name: 'What-if' }).click();
  await inspector.getByRole('slider', { name: 'Lanes' }).fill('16');
  const cells = inspector.locator('tbody td:nth-child(2)');
  await expect(cells).toHaveText([/%/, /%/, /%/, /%/], { timeout: 60_000 });
  const [greedy, local, perLane, shipped] = (await cells.allInnerTexts()).map(parseFloat);
  expect(local).toBeLessThanOrEqual(greedy);
  expect(perLane).toBeLessThan(local);
  expect(shipped).toBeCloseTo(shippedCurve(VECTOR.toLowerCase())[8].tailEntry * 100, 1);
  await expect(app.page.getByText('+ per-lane bits (model only)')).toBeVisible();
  await app.expectAccessible();
});
