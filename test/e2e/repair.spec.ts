import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app.ts';

const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
const git = (cwd, ...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8' }).trim();

test('a table of repositories is repaired from a clone, after a dry run', async ({ app }) => {
  const [clone, server] = [join(app.folder, 'clone'), join(app.folder, 'server')];
  git(app.folder, 'init', '-q', clone);
  git(
    clone,
    '-c',
    'user.name=T',
    '-c',
    'user.email=t@example.com',
    'commit',
    '--allow-empty',
    '-m',
    'One',
  );
  mkdirSync(server);
  for (const name of ['a.git', 'b.git']) git(server, 'clone', '-q', '--bare', clone, name);
  const id = git(clone, 'rev-parse', 'HEAD');
  const head = join(server, 'a.git/HEAD');
  rmSync(head);
  rmSync(join(server, 'b.git/objects', id.slice(0, 2), id.slice(2)));

  await app.drop(server);
  await app.button('Repair all…').click();
  const dialog = app.page.getByRole('dialog', { name: 'Repair 2 repositories' });
  const part = (name) => dialog.getByRole('region', { name });
  await expect(part('Left to you')).toContainText(`no clone has supplied ${id}`);
  await app.pick([clone], () => app.button('Add a clone…').click());
  await expect(part('It would')).toContainText(`copy ${id} from the clones`);
  await expect(part('Left to you')).toBeHidden();
  await app.expectAccessible();
  expect(existsSync(head)).toBe(false);

  await dialog.getByRole('button', { name: 'Repair', exact: true }).click();
  await expect(dialog).toContainText('the verdict is “verified”');
  await dialog.getByRole('button', { name: 'Close' }).click();
  await expect(app.page.getByRole('region', { name: 'Gravest of all' })).toContainText('Verified');
  for (const name of ['a.git', 'b.git']) git(join(server, name), 'fsck');
});
