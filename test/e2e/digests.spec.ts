import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, ROOT, test } from './app.ts';

const ABC = 'a9993e364706816aba3e25717850c26c9cd0d89d';

/** How many files sha1sum passes, by default in the folder that the screen names @serve @packaged. It throws if any fails. */
async function checkSavedList(app, folder?) {
  const advice = app.page.getByText('Check a saved list');
  const cwd = folder ?? (await advice.locator('code').first().innerText());
  const list = await app.saved(() => app.page.getByText('Save checksum list').click(), 'latin1');
  const options = { cwd, input: Buffer.from(list, 'latin1') };
  return execFileSync('sha1sum', ['-c', '--strict'], options).toString().match(/: OK$/gm).length;
}

test("a folder's digests are listed with its attacks first, and one opens in the lab", async ({
  app,
}) => {
  const { page } = app;
  const folder = join(app.folder, '=drop');
  cpSync(join(ROOT, 'assets/collisions'), folder, { recursive: true });
  writeFileSync(join(folder, '<img src=x>'), 'abc');
  cpSync(join(folder, 'shattered-2.pdf'), join(folder, 'copy'));
  const button = (name) => page.getByRole('button', { name });

  await app.show('Digests');
  await app.pick([folder], () => button('Choose a folder…').click());
  await expect(page.getByLabel('Summary')).toHaveText(/^Collision attack in 5 files\. Hashed 8/);
  await expect(page.getByRole('row').nth(1)).toContainText('copy');
  await expect(page.getByRole('row', { name: '<img src=x>' })).toContainText(ABC);
  await app.expectAccessible();

  expect(await app.saved(() => button('Save checksum list').click())).toContain(
    `${ABC}  =drop/<img src=x>\n`,
  );
  expect(await app.saved(() => button('Save as CSV').click())).toContain("\n'=drop/<img src=x>,");

  mkdirSync(join(app.folder, 'more'));
  writeFileSync(join(app.folder, 'more/file'), '');
  for (const added of [join(app.folder, 'more'), folder]) {
    await app.pick([added], () => button('Add a folder…').click());
    await expect(page.getByLabel('Summary')).toHaveText(/^Collision attack in 5 files\. Hashed 9/);
  }

  await button(/Inspect .*shattered-2/).click();
  await expect(page.getByLabel('Verdict')).toHaveText(/^Collision\. Different files, one SHA-1/);
});

test('files dropped on another view are listed', async ({ app }) => {
  const path = join(app.folder, 'plain');
  writeFileSync(path, 'abc');
  await app.drop(path);
  await expect(app.page.getByLabel('Summary')).toHaveText(/^No attack\. Hashed 1 file/);
  await expect(app.page.getByRole('row', { name: 'plain' })).toContainText(ABC);
  expect(await checkSavedList(app, app.folder)).toBe(1);
});

test('a saved list passes sha1sum -c in the folder that the screen names @serve @packaged', async ({
  app,
}) => {
  const paths = ['x', 'y'].map((name) => {
    mkdirSync(join(app.folder, name));
    writeFileSync(join(app.folder, name, 'README'), name);
    return join(app.folder, name, 'README');
  });
  paths.push(join(app.folder, 'x/app.asar'));
  writeFileSync(paths[2], 'abc');
  await app.drop(...paths);
  await expect(app.page.getByLabel('Summary')).toHaveText(/^No attack\. Hashed 3 files/);
  await expect(app.page.getByRole('row', { name: 'app.asar' })).toContainText(ABC);
  expect(await app.page.getByRole('main').innerHTML()).not.toContain('sha1scope-drop');
  if (app.project === 'serve')
    await expect(app.page.getByText(/only the names above/)).toBeVisible();
  else expect(await checkSavedList(app)).toBe(3);
});

test('names that are not UTF-8 are hashed and saved as they are @serve', async ({ app }) => {
  const inside = (name) => Buffer.from(join(app.folder, name), 'latin1');
  mkdirSync(inside('top/\xff'), { recursive: true });
  for (const name of ['\xe8', '\xe9']) writeFileSync(inside(`top/\xff/${name}`), name);
  await app.show('Digests');
  // Electron's dialog gives this for the inner folder.
  const chosen = join(app.folder, app.project === 'serve' ? 'top' : 'top/\ufffd');
  await app.pick([chosen], () => app.page.getByText('Choose a folder…').click());
  await expect(app.page.getByLabel('Summary')).toHaveText(/^No attack\. Hashed 2 files/);
  expect(await checkSavedList(app)).toBe(2);
});

test('packs and bundles that are dropped together are verified, not hashed @serve', async ({
  app,
}) => {
  const { page, folder } = app;
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], {
      cwd: folder,
      input: '',
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  git('init');
  git('commit', '--allow-empty', '-m', 'Start');
  git('bundle', 'create', 'sound.bundle', 'HEAD');
  const bundle = readFileSync(join(folder, 'sound.bundle'));
  writeFileSync(join(folder, 'cut.bundle'), bundle.subarray(0, -30));
  const verdict = page.getByRole('region', { name: 'Verdict' });

  await app.drop(join(folder, 'cut.bundle'), join(folder, 'sound.bundle'));
  await expect(page.getByRole('region', { name: 'Gravest of all' })).toContainText(
    '1 corrupt, 1 verified',
  );
  await expect(verdict).toContainText('Corrupt');
  await app.expectAccessible();
  await page.getByRole('button', { name: 'sound.bundle' }).click();
  await expect(verdict).toContainText('Verified');

  // Only the index is damaged, so the verdict shows that it was read beside its pack.
  const pack = join(folder, `p-${git('pack-objects', '--all', 'p')}`);
  const index = readFileSync(`${pack}.idx`);
  rmSync(`${pack}.idx`);
  writeFileSync(`${pack}.idx`, index.fill(0, index.length - 20));
  await app.show('Tune');
  await app.drop(`${pack}.idx`, `${pack}.pack`);
  await expect(verdict).toContainText('Corrupt');
  await expect(page.getByRole('table', { name: 'Repositories' })).toBeHidden();
  await expect(page.getByRole('main')).toContainText('git index-pack');
  expect(await page.getByRole('main').innerHTML()).not.toContain('sha1scope-drop');

  await app.show('Digests');
  await app.drop(join(folder, 'sound.bundle'));
  await page.getByRole('button', { name: 'Verify objects' }).click();
  await expect(verdict).toContainText('Verified');

  // A folder that only holds a repository is no repository itself.
  git('clone', '--bare', 'sound.bundle', 'server/a.git');
  await app.show('Digests');
  await app.button('Clear').click();
  await app.pick([join(folder, 'server')], () => app.button('Choose a folder…').click());
  await expect(page.getByText(/git objects in 1 repository.* were not checked/)).toBeVisible();
  await app.pick([join(folder, 'srever')], () => app.button('Add a folder…').click());
  await expect(page.getByLabel('Summary')).toContainText(/not found: .*srever/);
  await app.pick([join(folder, 'server')], () => app.button('Add a folder…').click());
  await expect(page.getByLabel('Summary')).toHaveText(/^No attack\. /);
});
