// The one-file lesson as a class gets it: from disk, in Chromium, with the network off.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import AxeBuilder from '@axe-core/playwright';
import { expect, test } from '@playwright/test';
import { REFERENCE } from '../reference.ts';
import { downloaded, launchChromium, ROOT } from './launch.ts';
import { scratch } from './scratch.ts';

const STEPS = {
  digests: 'Two different files, one SHA-1',
  blocks: 'The files differ in blocks 3 and 4',
  difference: 'The difference goes to zero',
  inside: 'Step 55: a local collision starts at bit 31',
  conditions: 'Block 4 meets all 15 conditions of II(52,0)',
  detection: 'II(52,0) passes the filter, and it is an attack',
  recompression: 'An attack stays on its path, and a survivor does not',
  partner: 'One block gives away the other',
  'safe-hash': 'The safe hashes differ',
  'in-git': 'As git blobs, they do not collide',
  flip: 'Flip a byte',
  witness: 'Passing the filter is not an attack',
  'your-pair': 'Your two PDFs have one SHA-1',
};

/** Exits 0 if the reference library flags its input. */
const ASK_REFERENCE = `#include <stdio.h>
#include "sha1.h"
int main(void) {
  static char data[1 << 20];
  unsigned char digest[20];
  SHA1_CTX context;
  SHA1DCInit(&context);
  SHA1DCUpdate(&context, data, fread(data, 1, sizeof data, stdin));
  return !SHA1DCFinal(digest, &context);
}`;

let folder, lesson, browser, faults;

test.beforeAll(async () => {
  folder = scratch();
  lesson = join(folder, 'lesson.html');
  execFileSync(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'lesson', '-o', lesson]);
  browser = await launchChromium();
});
test.afterEach(() => expect(faults).toEqual([]));
test.afterAll(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

async function open(address, viewport = { width: 1280, height: 720 }, hasTouch = false) {
  const page = await (await browser.newContext({ offline: true, viewport, hasTouch })).newPage();
  const { href } = pathToFileURL(lesson);
  faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => faults.push(message.text()));
  page.on('request', (request) => request.url().startsWith(href) || faults.push(request.url()));
  await page.goto(href + address);
  return page;
}

const overflowOf = (page) =>
  page.locator('.view-body').evaluate((body) => ({
    down: body.scrollHeight - body.clientHeight,
    across: body.scrollWidth - body.clientWidth + document.documentElement.scrollWidth - innerWidth,
  }));

test('it is under 3 MB, and each step fits a projector and has an address', async () => {
  const page = await open('');
  expect(statSync(lesson).size).toBeLessThan(3e6);
  for (const [step, name] of Object.entries(STEPS)) {
    await expect(page.getByRole('heading', { name })).toBeVisible();
    expect(new URL(page.url()).hash).toBe(`#shattered/${step}`);
    expect(await overflowOf(page), step).toEqual({ down: 0, across: 0 });
    if (['inside', 'conditions', 'recompression', 'your-pair'].includes(step)) {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      expect(
        violations.filter(({ impact }) => impact === 'serious' || impact === 'critical'),
      ).toEqual([]);
    }
    await page.keyboard.press('PageDown');
  }
});

test("it fits a phone's width, opens at an address, and reads the reader's files", async () => {
  const page = await open('#shambles/conditions', { width: 375, height: 720 });
  await expect(page.getByRole('heading', { name: /^Block 9 meets all/ })).toBeVisible();
  await page.goto(page.url().replace(/#.*/, '#shattered/digests'));
  for (const [step, name] of Object.entries(STEPS)) {
    await expect(page.getByRole('heading', { name })).toBeVisible();
    expect((await overflowOf(page)).across, step).toBe(0);
    await page.getByRole('button', { name: 'Next step' }).click();
  }
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open…' }).click();
  await (
    await chooser
  ).setFiles([1, 2].map((n) => join(ROOT, `assets/collisions/sha-mbles-${n}.bin`)));
  await expect(page.getByLabel('Verdict')).toHaveText(/^Collision\..* block 9 of both files/);

  const step = (name) => page.getByRole('button', { name, exact: true }).click();
  await page.keyboard.press('End');
  await step('Detection');
  await expect(page.getByRole('heading', { name: /and it is an attack$/ })).toBeInViewport();
  expect(await page.locator('.view-body').evaluate((body) => body.scrollTop)).toBe(0);
  const chosen = page.getByRole('button', { name: /^Block 9/ });
  await expect
    .poll(() => chosen.evaluate((it) => it.getBoundingClientRect().right))
    .toBeLessThan(375);

  await page.reload();
  await expect(page.getByText(/^This is SHAttered: a page cannot reopen/)).toBeVisible();
});

test('by touch, Flip can choose a block and a term explains itself', async () => {
  const page = await open('#shattered/flip', { width: 375, height: 720 }, true);
  await page.getByRole('button', { name: 'Next block' }).tap();
  await expect(page.getByRole('heading', { name: 'Bytes of block 5' })).toBeVisible();
  await page.locator('.term', { hasText: 'SHA-1' }).tap();
  await expect(page.getByRole('tooltip')).toContainText('160-bit digest');
  await page.getByRole('heading', { name: 'Flip a byte' }).tap();
  await expect(page.getByRole('tooltip')).toHaveCount(0);
});

/** Which pixels of a binary PGM are dark. */
const inkOf = (pgm) => Array.from(pgm.subarray(-960 * 540), (grey: number) => grey < 128);
const unlike = (a, b) => a.filter((dark, at) => dark !== b[at]).length;

test('the made PDFs collide, are flagged, and show their own captions in two readers', async () => {
  const page = await open('#shattered/your-pair');
  const captions = [
    ') Tj endstream <b>é</b> \\ %%EOF',
    'Ünïcode, and a caption long enough for two lines',
  ];
  // What the card for each caption looks like, from the canvas and before any JPEG or PDF.
  await page.getByLabel('Caption A').waitFor();
  await page.evaluate(() => {
    // oxlint-disable-next-line typescript/unbound-method
    const { toDataURL } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.toDataURL = function (...options) {
      (window.cards ??= []).push(this);
      return toDataURL.apply(this, options);
    };
  });
  for (const [side, letter] of ['A', 'B'].entries()) {
    const picture = page.getByRole('img', { name: /^The page in/ }).nth(side);
    const before = await picture.getAttribute('src');
    await page.getByLabel(`Caption ${letter}`).fill(captions[side]);
    await expect(picture).not.toHaveAttribute('src', before);
  }
  const drawn = await page.evaluate(() =>
    window.cards.slice(-2).map((card) => {
      const { data } = card.getContext('2d').getImageData(0, 0, 960, 540);
      const grey = (at) => 0.3 * data[4 * at] + 0.59 * data[4 * at + 1] + 0.11 * data[4 * at + 2];
      return Array.from({ length: 960 * 540 }, (_, at) => Number(grey(at) < 128)).join('');
    }),
  );
  const cards = drawn.map((bits) => Array.from(bits, (bit) => bit === '1'));
  const save = () => page.getByRole('button', { name: 'Save both' }).click();
  const paths = await downloaded(page, folder, save, 2);

  const digests = execFileSync('sha1sum', paths, { encoding: 'utf8' }).match(/^\w+/gm);
  expect(digests).toEqual(await page.locator('.collisions-card code').allTextContents());
  expect(digests[0]).toBe(digests[1]);

  const oracle = join(folder, 'reference');
  writeFileSync(`${oracle}.c`, ASK_REFERENCE);
  const sources = [
    `${oracle}.c`,
    join(REFERENCE, 'lib/sha1.c'),
    join(REFERENCE, 'lib/ubc_check.c'),
  ];
  execFileSync('cc', [`-I${REFERENCE}/lib`, ...sources, '-o', oracle]);
  const flags = (input) => spawnSync(oracle, { input }).status === 0;
  expect([...paths.map((path) => flags(readFileSync(path))), flags('abc')]).toEqual([
    true,
    true,
    false,
  ]);

  for (const [side, path] of paths.entries()) {
    for (const [reader, ...args] of [
      ['pdftoppm', '-gray', '-r', '72', path],
      ['mutool', 'draw', '-q', '-F', 'pgm', '-r', '72', '-o', '-', path],
    ]) {
      const { error, stdout, stderr } = spawnSync(reader, args);
      expect(error, reader).toBeUndefined();
      expect(String(stderr).replace(/warning: ICC support is not available\s*/, ''), reader).toBe(
        '',
      );
      const [own, other] = [side, 1 - side].map((card) => unlike(inkOf(stdout), cards[card]));
      expect(own, reader).toBeLessThan(other / 4);
    }
  }
});
