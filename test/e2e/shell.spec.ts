import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './app.ts';

const VIEWS = ['Tune', 'Benchmark', 'Repository', 'Collisions', 'Runs', 'Digests'];
const heading = (app) => app.page.getByRole('heading', { level: 1 });

test('number keys reach every view, and each is accessible in both themes', async ({ app }) => {
  await expect(app.page.getByRole('contentinfo')).toContainText(/\w+\+\w+@\d+/);
  for (const [index, view] of VIEWS.entries()) {
    await app.page.keyboard.press(String(index + 1));
    await expect(heading(app)).toHaveText(view);
    await app.expectAccessible();
  }
});

test('a dropped file goes to the digest list', async ({ app }) => {
  writeFileSync(join(app.folder, 'note.txt'), 'abc');
  await app.drop(join(app.folder, 'note.txt'));
  await expect(heading(app)).toHaveText('Digests');
});

test('the window says when the engine dies, and recovers', async ({ app }) => {
  process.kill(await app.launched.enginePid(), 'SIGKILL');
  await expect(app.page.getByRole('alert').first()).toContainText(/engine stopped.*restarted/);
});
