import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { predictShipped, shippedCurve, shippedPlan } from '../../solver/index.ts';
import { expect, ROOT, test } from './app.ts';
import { parts, sweepToEnd } from './tune.ts';

/** An ISA that every CPU of this architecture has, and one that none has. */
const [VECTOR, FOREIGN] = process.arch === 'arm64' ? ['NEON', 'AVX2'] : ['SSE2', 'NEON'];

/** Reads marks' positions off the chart's own tick labels, as a person would. */
function readOffAxes(marks: SVGGraphicsElement[]) {
  const ticks = (axis: 'x' | 'y') => {
    const selector = `.recharts-${axis}Axis-tick-labels text`;
    const labels = [...marks[0].closest('.recharts-wrapper').querySelectorAll(selector)];
    return [labels[0], labels.at(-1)].map((label) => ({
      at: Number(label.getAttribute(axis)),
      value: parseFloat(label.textContent.replaceAll(',', '')),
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

test('Measure charts what was timed, and the slider and ISA move over it @serve @packaged', async ({
  app,
}) => {
  const { headline, main, selectBudget, isa, stat, selected, inspector } = parts(app);
  await expect(headline).toContainText('SHA-1 with collision detection');
  const run = await sweepToEnd(app, () => app.button(/^Measure this CPU \(about \d/).click());
  const pointOf = (kernel) => run.points.find((point) => point.kernel === kernel);
  // On a noisy machine the claim is a range.
  const claim = /^Use (\S+): ([\d.]+)(?:–([\d.]+))?(%| times) as fast as plain SHA-1/;
  const [, kernel, low, high = low, unit] = claim.exec(await headline.innerText());
  expect(kernel).toBe(run.recommended.kernel);
  const percent = (100 * pointOf(kernel).mibPerSec) / run.plain.mibPerSec;
  const scale = unit === '%' ? 1 : 100;
  expect(percent).toBeGreaterThanOrEqual(low * scale - 0.51);
  expect(percent).toBeLessThanOrEqual(high * scale + 0.51);
  expect(await selected()).toBe(run.recommended.kernel);

  for (const name of ['Scalar', VECTOR]) {
    await isa(name).check();
    const [pair] = (await selected()).split('@');
    expect(pair).toMatch(new RegExp(`\\+${name}$`, 'i'));
    const curve = run.points.filter(({ kernel }) => kernel.startsWith(`${pair}@`));
    await expectCharted(main.locator(`[data-kernel^="${pair}@"]`), curve);
    // A note on the chart is joined to a mark of the curve that it names.
    const places = await main
      .locator(`[data-kernel^="${pair}@"]`)
      .evaluateAll((marks) =>
        marks.map((mark) => /\((.*?)\)/.exec(mark.getAttribute('transform'))[1]),
      );
    for (const line of await main.locator('[data-note] path').all()) {
      expect(places).toContain((await line.getAttribute('d')).split('L')[1]);
    }
    const second = curve[1];
    await selectBudget(second.budget);
    expect(await selected()).toBe(second.kernel);
    await expectCharted(main.locator('.tune-marker circle'), [second]);
    await expect(stat('Counted')).toHaveText(`${(second.tailEntryCounted * 100).toFixed(2)}%`);
  }

  const chosen = pointOf(await selected());
  await main.locator(`[data-kernel="${run.recommended.kernel}"]`).hover({ force: true });
  await expect(main.locator('.chart-tooltip')).toContainText(/Throughput[\d,.]+ MiB\/s/);

  const shown = (await stat('Throughput').innerText()).replace(/,| MiB.*/g, '');
  const csv = await app.saved(() => main.getByRole('button', { name: /Save as CSV/ }).click());
  expect(csv).toContain(`\n${chosen.kernel},${chosen.isa},${chosen.budget},${shown},`);
  const svg = await app.saved(() => main.getByRole('button', { name: /Save as SVG/ }).click());
  expect(svg).toContain('Throughput (MiB/s)');
  expect(svg).not.toContain('var(');
  for (const fact of [run.workload.description, run.machine.cpu, run.machine.compiler]) {
    expect(svg).toContain(fact);
    expect(csv).toContain(fact);
  }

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

test('many messages get a curve for each width, and a default kernel of their own', async ({
  app,
}) => {
  const { main, inspector, selected, slider } = parts(app);
  const before = JSON.parse(app.cli('kernels', '--json'));
  await app.page.getByRole('radio', { name: 'Many' }).check();
  const run = await sweepToEnd(app, () => app.button('Measure').click());
  expect(run.workload.many).toBe(true);

  const widthOf = (id) => before.kernels.find((kernel) => kernel.id === id).width;
  const drawn = await main
    .locator('[data-kernel]')
    .evaluateAll((marks) => marks.map(({ dataset }) => dataset.kernel));
  const runnable = before.kernels.filter(({ supported }) => supported);
  expect(new Set(drawn.map(widthOf))).toEqual(new Set(runnable.map(({ width }) => width)));

  await app.page.getByRole('radio', { name: '4', exact: true }).check();
  await slider.fill('1');
  const kernel = await selected();
  expect(widthOf(kernel)).toBe(4);
  await inspector.getByRole('button', { name: 'Use this kernel' }).click();
  await expect(app.page.getByRole('contentinfo')).toContainText(`Many ${kernel}`);
  const marked = ({ kernels }, mark) => kernels.find((each) => each[mark]).id;
  const after = JSON.parse(app.cli('kernels', '--json'));
  expect(marked(after, 'defaultMany')).toBe(kernel);
  expect(marked(after, 'default')).toBe(marked(before, 'default'));
  await app.expectAccessible();

  await app.page.getByRole('radio', { name: 'One', exact: true }).check();
  await expect(parts(app).headline).toContainText('Nothing is measured yet');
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
  await page.getByRole('dialog').getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByRole('contentinfo')).toContainText('Measuring');
  await page.keyboard.press('1');
  await expect(headline).toContainText('Measuring this CPU');

  await page.keyboard.press('Escape');
  await expect(headline).toContainText('stopped early');
  expect(app.savedRuns().map(({ cancelled }) => cancelled)).toEqual([true]);
});

test('an ISA that this CPU lacks can be solved, read and exported @packaged', async ({ app }) => {
  const { inspector, slider, isa, stat } = parts(app);
  const id = FOREIGN.toLowerCase();
  await expect(isa(FOREIGN)).toHaveAccessibleName(FOREIGN === 'NEON' ? /simulated/ : /model only/);
  await isa(FOREIGN).check();
  await slider.fill('6');
  await expect(inspector.getByRole('button', { name: 'Use this kernel' })).toBeDisabled();
  const { ranks, groups, tailEntry: ofBlocks } = shippedPlan(id, 6);
  // A simulated run has messages of its own, whose padding counts.
  const { workload } = JSON.parse(
    readFileSync(join(ROOT, 'assets/simulated/neoverse-v2.json'), 'utf8'),
  );
  const tailEntry = id === 'neon' ? predictShipped(id, 6, workload).tailEntry : ofBlocks;
  await expect(stat('Survival (tail entry)')).toHaveText(`${(tailEntry * 100).toFixed(2)}%`);
  await inspector.getByRole('tab', { name: 'DVs' }).click();
  await expect(inspector.getByRole('row', { name: /^II\(52,0\)/ })).toContainText(
    `${ranks['II(52,0)']} of `,
  );

  await inspector.getByRole('tab', { name: 'Code' }).click();
  await inspector.getByRole('radio', { name: 'Group 3' }).hover();
  const { a, b } = groups[3].find(Boolean);
  await expect(inspector.locator('mark').first()).toContainText(
    `W${a[0]}[${a[1]}] ^ W${b[0]}[${b[1]}]`,
  );
  await app.expectAccessible();

  const folder = join(app.folder, 'exported');
  await inspector.getByRole('button', { name: 'Export…' }).click();
  await app.pick([folder], () => app.button('Choose a folder…').click());
  await expect(app.page.getByText(/^Wrote \d+ files/)).toBeVisible();
  expect(readdirSync(folder)).toContain('Makefile');
});

test('the what-if panel shows what each step of the search buys @serve @packaged', async ({
  app,
}) => {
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
  const csv = await app.saved(() => app.button(/Save as CSV: Survival/).click());
  expect(csv).toContain('What-if for 16 lanes, model only');
  await app.expectAccessible();

  await app.button('Make it your plan').click();
  await expect(inspector.getByRole('status', { name: 'Your plan' })).toContainText(
    `${perLane.toFixed(2)}%`,
  );
  await expect(inspector).toContainText('model only No ISA has 16 lanes');
  await expect(app.button('Measure this plan')).toHaveCount(0);
});
