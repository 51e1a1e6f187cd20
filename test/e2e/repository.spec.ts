import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, ROOT, test } from './app.ts';

const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const git = (cwd, ...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8' }).trim();

/** Five objects in one pack: a commit, a tree, a note and the two SHAttered PDFs. */
function makeRepository(folder) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'note'), 'a note that will be damaged\n');
  for (const name of ['shattered-1.pdf', 'shattered-2.pdf']) {
    cpSync(join(ROOT, 'assets/collisions', name), join(folder, name));
  }
  git(folder, 'init', '-q');
  git(folder, 'add', '.');
  git(folder, '-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Add');
  git(folder, 'gc', '-q');
  return folder;
}

const button = (app, name) => app.page.getByRole('button', { name, exact: true });
const verdict = (app) => app.page.getByRole('region', { name: 'Verdict' });
const raced = (app) => app.page.getByRole('region', { name: 'Indexing race' });
const problems = (app) => app.page.getByRole('table', { name: 'Problems' });

async function open(app, folder) {
  await app.show('Repository');
  await app.pick([folder], () => button(app, 'Repository…').click());
}

test('a repository verifies, and the object in a damaged copy is found @packaged', async ({
  app,
}) => {
  const { page } = app;
  const sound = makeRepository(join(app.folder, 'sound'));
  await open(app, sound);
  await expect(verdict(app)).toContainText('Verified5 stored objects were hashed');
  await expect(page.getByText(/^(libdeflate|zlib)$/)).toBeVisible();
  await expect(page.getByRole('row', { name: /^Attacks/ })).toContainText('00.00%');
  const sizes = await app.saved(() => button(app, 'Save as CSV: Object sizes').click());
  expect(String(sizes)).toMatch(/^262144,524287,2\r?$/m);

  await button(app, 'Race git and the kernels').click();
  await expect(raced(app)).toContainText(/git \d.*portable\+.*All wrote the same index/);
  await expect(raced(app)).not.toContainText('still measuring');
  await app.expectAccessible();

  const damaged = join(app.folder, '=<b>damaged');
  cpSync(sound, damaged, { recursive: true });
  const packs = join(damaged, '.git/objects/pack');
  const pack = join(
    packs,
    readdirSync(packs).find((name) => name.endsWith('.pack')),
  );
  const note = git(sound, 'rev-parse', 'HEAD:note');
  const listed = git(sound, 'verify-pack', '-v', pack).split('\n');
  const offset = Number(
    listed
      .find((line) => line.startsWith(note))
      .split(' ')
      .at(-1),
  );
  const bytes = readFileSync(pack);
  bytes[offset + 10] ^= 1;
  chmodSync(pack, 0o644);
  writeFileSync(pack, bytes);

  await open(app, damaged);
  await expect(verdict(app)).toContainText('Corrupt4 stored objects');
  await expect(page.getByText(damaged, { exact: true })).toBeVisible();
  const row = problems(app).getByRole('row').filter({ hasText: note });
  await expect(row.getByRole('cell')).toContainText([
    /Corrupt/,
    /data/,
    note,
    /^noterefs\/heads\/\w+commit/,
    /\.pack$/,
    `${offset}`,
  ]);
  await expect(page.getByRole('region', { name: 'Cause and remedy' })).toContainText(
    `${pack} is damaged`,
  );
  await expect(verdict(app)).toContainText(join(damaged, '.git'));
  await expect(raced(app)).toBeHidden();
  await app.expectAccessible();
});

test('a folder of repositories gives a table, whose rows open their reports', async ({ app }) => {
  const server = join(app.folder, 'server');
  mkdirSync(server);
  makeRepository(join(server, 'app2'));
  git(server, 'init', '-q', '--bare', 'app10.git');
  git(server, 'clone', '-q', '--bare', '--no-local', 'app2', 'cherry.git');
  rmSync(join(server, 'cherry.git/HEAD'));
  await app.drop(server);
  const table = app.page.getByRole('table', { name: 'Repositories' });
  const names = table.locator('tbody').getByRole('button');
  await expect(names.first()).toHaveText('cherry.git');
  await expect(verdict(app)).toContainText('Corrupt');
  await app.expectAccessible();
  await button(app, 'app2').click();
  await expect(verdict(app)).toContainText('Verified5 stored objects');

  // A race belongs to the repository on which it was started.
  await button(app, 'Race git and the kernels').click();
  await button(app, 'app10.git').click();
  await expect(app.page.getByRole('contentinfo')).toContainText('Idle');
  await expect(raced(app)).toBeHidden();
  await button(app, 'app2').click();
  await expect(raced(app)).toContainText('5 objects');

  await table.getByRole('button', { name: 'Repository', exact: true }).click();
  await expect(names).toHaveText(['app2', 'app10.git', 'cherry.git']);
  await table.getByRole('button', { name: 'Repository', exact: true }).click();
  await expect(names).toHaveText(['cherry.git', 'app10.git', 'app2']);
});

test('a repository that is damaged and holds an attack has both badges', async ({ app }) => {
  const server = join(app.folder, 'server');
  mkdirSync(server);
  const folder = makeRepository(join(server, 'both'));
  writeFileSync(join(folder, '.git/refs/heads/lost'), `${'1'.repeat(40)}\n`);
  await app.show('Repository');
  await app.page.getByRole('checkbox', { name: 'Also check file contents' }).check();
  await open(app, server);
  await expect(app.page.getByRole('row', { name: 'both' }).getByRole('cell').first()).toHaveText(
    'Collision and Corrupt',
  );
  await app.expectAccessible();
});

test('checking contents finds the SHAttered PDFs, and the objects can be tuned on', async ({
  app,
}) => {
  const { page } = app;
  const folder = makeRepository(join(app.folder, 'pdfs'));
  await open(app, folder);
  await expect(verdict(app)).toContainText('Verified');
  await page.getByRole('checkbox', { name: 'Also check file contents' }).check();
  await expect(page.getByText('File contents are not checked yet')).toBeVisible();
  await expect(verdict(app)).toBeHidden();
  await button(app, 'Verify').click();
  await expect(verdict(app)).toContainText('Collision');
  for (const name of ['shattered-1.pdf', 'shattered-2.pdf']) {
    await expect(problems(app)).toContainText(git(folder, 'rev-parse', `HEAD:${name}`));
  }
  await expect(page.getByText(/git hashes each file behind a header/)).toBeVisible();

  await button(app, 'Tune on this repository').click();
  await expect(page.getByRole('heading', { name: 'Tune', exact: true })).toBeAttached();
  await page.keyboard.press('Escape');
});

test('a folder that is no repository is refused in words', async ({ app }) => {
  await open(app, app.folder);
  await expect(app.page.getByRole('alert')).toContainText(
    'is not a git repository, pack or bundle',
  );
});
