import { createHash } from 'node:crypto';
import { appendFileSync, copyFileSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, ROOT, test } from './app.ts';

const asset = (name) => join(ROOT, 'assets/collisions', name);
const SHA1 = '38762cf7f55934b34d179ae6a4c80cadccbb7f0a';

function partsOf({ page }) {
  return {
    verdict: page.getByRole('status', { name: 'Verdict' }),
    heading: (name) => page.getByRole('heading', { name, exact: true }),
    digest: (name) => page.locator('.collisions-digests dl > div', { hasText: name }),
    button: (name) => page.getByRole('button', { name }),
  };
}

test('the SHAttered lesson runs from the keyboard, and a flipped byte ends the collision @packaged', async ({
  app,
}) => {
  const { page } = app;
  const { verdict, heading, digest, button } = partsOf(app);
  const expectFit = async (step) => {
    const body = page.locator('.view-body');
    expect.soft(await body.evaluate((it) => it.scrollHeight - it.clientHeight), step).toBe(0);
  };
  const next = async (title) => {
    await page.keyboard.press('PageDown');
    await expect(heading(title)).toBeVisible();
    await expectFit(title);
  };
  const chart = async () =>
    (await app.saved(() => button(/Save as CSV/).click()))
      .trim()
      .split('\n')
      .slice(1)
      .map((row) => Number(row.split(',')[1]));

  await app.show('Collisions');
  await expect(button('SHAttered')).toBeVisible();
  await page.keyboard.press('s');
  await expect(verdict).toHaveText(/^Collision\..* block 4 of both files/);
  await app.expectAccessible();
  await page.keyboard.press('l');
  await page.setViewportSize({ width: 1280, height: 720 });

  await next('Two different files, one SHA-1');
  await expect(digest('SHA-1')).toContainText(`A ${SHA1}B ${SHA1}same`);
  await expect(digest('SHA-256')).toContainText('different');
  await expect(page.getByAltText('The page in shattered-2.pdf')).toHaveJSProperty(
    'naturalWidth',
    1024,
  );

  await next('The files differ in blocks 3 and 4');
  await expect(button('Flip byte 192: 73, differs')).toBeVisible();
  await expect(button('Flip byte 192: 7f, differs')).toBeVisible();

  await next('The difference goes to zero');
  expect((await chart()).slice(3, 7)).toEqual([0, 14, 0, 0]);

  await next('Step 55: a local collision starts at bit 31');
  for (let step = 55; step < 60; step++) await page.keyboard.press('ArrowDown');
  await expect(heading('Step 60: the last correction, and the difference is zero')).toBeVisible();

  await next('Block 4 meets all 15 conditions of II(52,0)');
  const link = button(/^prefix, group/).last();
  const group = (await link.textContent()).split(' ').at(-1);
  await link.click();
  await expect(page.getByLabel(`Group ${group}`, { exact: true })).toBeChecked();
  await app.show('Collisions');

  await next('II(52,0) passes the filter, and it is an attack');
  await expect(page.getByLabel('ruled out by the prefix')).not.toHaveCount(0);
  await expect(page.getByLabel('II(52,0): attack')).toBeVisible();
  await button(/^Block 8/).click();
  await expect(heading('This block passes the filter, and is no attack')).toBeVisible();

  await button(/^Block 3/).click();
  await expect(heading('This is the attack’s first block')).toBeVisible();
  await page.getByLabel('Go to block').fill('4');
  await page.keyboard.press('Enter');

  await next('An attack stays on its path, and a survivor does not');
  await next('One block gives away the other');
  const otherBlock = readFileSync(asset('shattered-2.pdf')).toString('hex', 256, 320);
  await expect(page.locator('.collisions-block', { hasText: 'from A alone' })).toContainText(
    otherBlock,
  );

  await next('The safe hashes differ');
  await expect(digest('Safe hash')).toContainText('e1761773e6a35916d99f891b77663e6405313587');

  await next('As git blobs, they do not collide');
  await expect(digest('git blob id')).toContainText('different');
  expect(Math.min(...(await chart()).slice(4))).toBeGreaterThan(50);

  await next('Flip a byte');
  await expect(verdict).toHaveText(/^Collision/);
  // As with Caps Lock on: a capital, and no Shift.
  await page.keyboard.press('F');
  await expect(verdict).toHaveText(/^No collision\. The SHA-1s differ\..* of file B/);
  await app.expectAccessible();
  await page.keyboard.press('r');
  await expect(verdict).toHaveText(/^Collision/);
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Shift+F');
  await expect(heading('They still collide')).toBeVisible();
  // With a byte flipped, every step has the verdict too.
  for (const step of await page.locator('.collisions-steps .tab-list button').all()) {
    const name = await step.innerText();
    if (name === 'Witness') break;
    await step.click();
    await expect(step).toHaveAttribute('aria-current', 'step');
    if (name !== 'Overview') await expectFit(name);
  }

  await next('Passing the filter is not an attack');
  await page.getByLabel('DV of the witness').selectOption('I(43,0)');
  await expect(page.getByLabel('I(43,0): cleared by recompression')).toBeVisible();
  await expect(verdict).toHaveText(/^No attack/);
  await page.keyboard.press('PageUp');
  await expect(heading('They still collide')).toBeVisible();

  await page.setViewportSize({ width: 1024, height: 700 });
  await expect(button('Your pair')).toBeInViewport({ ratio: 1 });
  await expect(button('Overview')).toBeInViewport({ ratio: 1 });
  await button('Your pair').click();
  await expect(page.getByAltText('The page in collision-b.pdf')).toHaveJSProperty(
    'naturalWidth',
    960,
  );
  expect(await app.saved(() => button('Save lesson').click())).toBe(
    readFileSync(join(ROOT, 'dist/lesson/index.html'), 'utf8'),
  );
});

test('a pair that is typed and saved with no pause is the one that is then shown @serve @packaged', async ({
  app,
}) => {
  const { page } = app;
  await app.show('Collisions');
  await app.button('SHAttered').click();
  await app.button('Your pair').click();
  await page.getByLabel('Caption A').selectText();
  const paths = await app.savedFiles(async () => {
    await page.keyboard.type('Pay the bearer one coin');
    await page.keyboard.press('Tab');
    await page.keyboard.type('Pay the bearer all of the coins');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
  }, 2);
  const [a, b] = paths.map((path) => readFileSync(path));
  const [first, second] = [a, b].map((pdf) => createHash('sha1').update(pdf).digest('hex'));
  expect([a.equals(b), first]).toEqual([false, second]);

  // A new window draws the remembered captions whole, with no typing under way.
  await expect(page.locator('.collisions-card code')).toHaveText([first, first]);
  await page.reload();
  await app.button('Your pair').click();
  await expect(page.getByLabel('Caption B')).toHaveValue('Pay the bearer all of the coins');
  await expect(page.locator('.collisions-card code')).toHaveText([first, first]);
});

test('a caption whose letters need another part of the font is saved as it is shown', async ({
  app,
}) => {
  await app.show('Collisions');
  await app.button('SHAttered').click();
  await app.button('Your pair').click();
  const digest = app.page.locator('.collisions-card code').first();
  const before = await digest.innerText();
  await app.page.getByLabel('Caption A').fill('Pay 1000 zł');
  await expect(digest).not.toHaveText(before);
  await app.page.evaluate(() => document.fonts.ready);
  const [path] = await app.savedFiles(() => app.button('Save both').click(), 2);
  await expect(digest).toHaveText(createHash('sha1').update(readFileSync(path)).digest('hex'));
});

test('Shambles collides, and the reduced-round example is an attack only in its mode @packaged', async ({
  app,
}) => {
  const { verdict, button } = partsOf(app);
  await app.show('Collisions');
  await button('Shambles').click();
  await expect(app.page.getByText('Byte for byte block 9 of sha-mbles-2.bin')).toBeVisible();
  await app.page.keyboard.press('End');
  await expect(app.page.getByText('Byte for byte')).toBeInViewport();
  // The flip key acts on the byte that has the focus, which follows the choice of file.
  const [a, b] = await button(/^Flip byte 580/).all();
  await b.focus();
  await app.page.keyboard.press('f');
  await expect(b).toHaveAttribute('aria-pressed', 'true');
  await expect(a).toHaveAttribute('aria-pressed', 'false');
  await app.page.keyboard.press('a');
  await expect(a).toBeFocused();
  await button('Reduced-round').click();
  await expect(verdict).toHaveText(/^Attack\. Detection flags block 1/);
  await app.page.getByLabel('Reduced-round mode').click();
  await expect(verdict).toHaveText(/^No attack/);
});

test("a large file of the user's is paged, and is refused once it has changed", async ({ app }) => {
  const { verdict, heading, button } = partsOf(app);
  const path = join(app.folder, '<b>=mine');
  const empty = join(app.folder, 'empty');
  copyFileSync(asset('shattered-1.pdf'), path);
  truncateSync(path, 64 << 20);
  writeFileSync(empty, '');
  await app.show('Collisions');
  await app.pick([path], () => button('Open…').click());
  await expect(verdict).toHaveText('Attack. Detection flags block 4 of <b>=mine.');

  await app.page.getByLabel('Go to block').fill('99999999');
  await app.page.keyboard.press('Enter');
  await expect(heading('Bytes of block 1,048,576')).toBeVisible();
  await expect(button('Not in the file: 80')).toBeVisible();

  await button('Not in the file: 80').click();
  await expect(app.page.locator('.toasts .notice')).toHaveAttribute('data-tone', 'warning');

  appendFileSync(path, 'more');
  await button('Previous page').click();
  await expect(app.page.getByText('changed while it was open; open it again')).toBeVisible();
  await app.drop(empty);
  await expect(verdict).toHaveText('No attack. Checked 1 block.');
  await expect(app.page.locator('.toasts .notice')).toHaveCount(0);
  await app.button('Inside').click();
  await expect(heading(/^Block 0 is no attack on/)).toBeVisible();
  await expect(heading('Block 0 of empty')).toBeVisible();
});

test("the server's picker takes a typed path as well as a ticked file @serve", async ({ app }) => {
  test.skip(app.project !== 'serve', 'Electron has the system’s picker');
  const { verdict, button } = partsOf(app);
  const field = app.page.getByLabel('Path on the server');
  await app.show('Collisions');
  await button('Open…').click();
  await expect(field).not.toHaveValue('.');
  await field.fill(asset(''));
  await field.press('Enter');
  await app.page.getByLabel('sha-mbles-1.bin').check();
  await field.fill(asset('sha-mbles-2.bin'));
  await field.press('Enter');
  await expect(verdict).toHaveText(/^Collision/);
});
