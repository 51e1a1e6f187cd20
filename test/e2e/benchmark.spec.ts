import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app.ts';

test('a benchmark stopped with Esc is saved, and its table and exports hold its figures @serve', async ({
  app,
}) => {
  const button = (name) => app.page.getByRole('button', { name });
  const cellsOf = (hash) => app.page.getByRole('row', { name: hash }).getByRole('cell');
  await app.show('Benchmark');
  await button('Run benchmark').click();
  await expect(cellsOf('plain SHA-1')).toHaveCount(10, { timeout: 45_000 });
  await app.page.keyboard.press('Escape');
  await expect(app.page.getByText('stopped early')).toBeVisible();

  const [file] = readdirSync(join(app.home, 'runs'));
  const { rows, subjects } = JSON.parse(readFileSync(join(app.home, 'runs', file), 'utf8'));
  const { name } = subjects.find((subject) => subject.family === 'kernel' && !subject.many);
  const own = rows.filter((row) => row.name === name);
  await app.page.getByRole('radio', { name: 'Share of plain SHA-1' }).check();
  const shares = own.map((row) => `${(row.ofPlain * 100).toFixed(1)}%`);
  await expect(cellsOf(name)).toHaveText([name, ...shares, 'no']);
  await expect(cellsOf('SHA-256').first()).toHaveText('SHA-256 †');
  const sha3 = app.project === 'serve' ? 'SHA3-256 †' : 'SHA3-256 (unavailable)';
  await expect(cellsOf('SHA3-256').first()).toHaveText(sha3);

  const csv = await app.saved(() => button('Export CSV').click());
  expect(csv).toContain(`\n${name},16,${Math.round(own[0].mibPerSec)},`);
  const markdown = await app.saved(() => button('Export Markdown').click());
  expect(markdown).toContain(`| ${name} | ${shares.join(' | ')} | no |`);
  const wide = subjects.find(({ many }) => many).name;
  const many = app.page.getByRole('region', { name: 'Many messages at once' });
  await expect(many.locator('.chart-names')).toContainText(wide);
  const colours = await app.page
    .locator('.benchmark-name .swatch path:first-child')
    .evaluateAll((lines) => lines.map((line) => getComputedStyle(line).stroke));
  expect(new Set(colours).size).toBe(subjects.length);
  await app.expectAccessible();

  await app.restart();
  await expect(cellsOf(name)).toHaveText([name, ...shares, 'no']);
});
