import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, ROOT, test } from './app.ts';

const ABC = 'a9993e364706816aba3e25717850c26c9cd0d89d';

test("a folder's digests are listed with its attacks first, and one opens in the lab", async ({
  app,
}) => {
  const { page } = app;
  const folder = join(app.folder, '=drop');
  cpSync(join(ROOT, 'assets/collisions'), folder, { recursive: true });
  writeFileSync(join(folder, '<img src=x>'), 'abc');
  const button = (name) => page.getByRole('button', { name });

  await app.show('Digests');
  await app.pick([folder], () => button('Choose a folder…').click());
  await expect(page.getByLabel('Summary')).toHaveText(/^Collision attack in 4 files\. Hashed 7/);
  await expect(page.getByRole('row').nth(1)).toContainText('sha-mbles-1.bin');
  await expect(page.getByRole('row', { name: '<img src=x>' })).toContainText(ABC);
  await app.expectAccessible();

  expect(await app.saved(() => button('Save checksum list').click())).toContain(
    `${ABC}  =drop/<img src=x>\n`,
  );
  expect(await app.saved(() => button('Save as CSV').click())).toContain("\n'=drop/<img src=x>,");

  await button(/Inspect .*shattered-2/).click();
  await expect(page.getByLabel('Verdict')).toHaveText(/^Collision\. Different files, one SHA-1/);
});

test('files dropped on another view are listed', async ({ app }) => {
  const path = join(app.folder, 'plain');
  writeFileSync(path, 'abc');
  await app.drop(path);
  await expect(app.page.getByLabel('Summary')).toHaveText(/^No attack\. Hashed 1 file/);
  await expect(app.page.getByRole('row', { name: 'plain' })).toContainText(ABC);
});
