/** What only the Electron builds have. */
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { madeUpRun } from '../engine/runs/made-up-run.ts';
import { expect, test } from './app.ts';
import { parts } from './tune.ts';

const heading = (app) => app.page.getByRole('heading', { level: 1 });

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Through the window, since keys that Playwright sends go to the page and never reach the menus. */
function pressWithCtrl(app, keyCode, ...more) {
  return app.launched.electron.evaluate(
    ({ BrowserWindow }, key) => {
      const [{ webContents }] = BrowserWindow.getAllWindows();
      for (const type of ['keyDown', 'keyUp']) webContents.sendInputEvent({ type, ...key });
    },
    { keyCode, modifiers: [process.platform === 'darwin' ? 'meta' : 'control', ...more] },
  );
}

test('the window is sandboxed, and cannot leave the app or open another @packaged', async ({
  app,
}) => {
  const { page, electron } = app.launched;
  const preferences = await electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
  });

  const home = page.url();
  expect(await page.evaluate(() => window.open('app://sha1scope/other.html'))).toBeNull();
  const refused = await electron.evaluateHandle(({ BrowserWindow }) => ({
    verdict: new Promise((resolve) => {
      const [{ webContents }] = BrowserWindow.getAllWindows();
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented));
    }),
  }));
  await page.evaluate(() => location.assign('app://sha1scope/other.html'));
  expect(await refused.evaluate(({ verdict }) => verdict)).toBe(true);
  expect(page.url()).toBe(home);
});

test('the main process refuses a malformed message, and any sender but the app', async ({
  app,
}) => {
  const ask = (channel, input) =>
    app.page.evaluate(([c, i]) => window.desktop.call(c, i), [channel, input]);
  await expect(ask('request', { type: 'run' })).rejects.toThrow(/invalid/i);
  await expect(ask('shell', {})).rejects.toThrow('no channel shell');
  await app.page.evaluate(() => history.pushState(null, '', '/other.html'));
  await expect(ask('connect', undefined)).rejects.toThrow('only the app');
});

test('the menu switches views, and the window reopens as it was left', async ({ app }) => {
  await app.launched.electron.evaluate(({ BrowserWindow, Menu }) => {
    BrowserWindow.getAllWindows()[0].setSize(1100, 720);
    const view = Menu.getApplicationMenu().items.find(({ label }) => label === '&View');
    view.submenu.items.find(({ label }) => label === 'Runs').click();
  });
  await expect(heading(app)).toHaveText('Runs');
  await app.restart({ resize: false });
  await expect(heading(app)).toHaveText('Runs');
  const size = await app.launched.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].getSize(),
  );
  expect(size).toEqual([1100, 720]);
});

test('the Ctrl keys switch views, zoom, measure and stop', async ({ app }) => {
  await app.page.getByRole('radio', { name: 'Thorough' }).check();
  await pressWithCtrl(app, '6');
  await expect(heading(app)).toHaveText('Digests');

  const zoom = () =>
    app.launched.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getZoomLevel(),
    );
  await pressWithCtrl(app, '-');
  await expect.poll(zoom).toBeLessThan(0);
  await pressWithCtrl(app, '0');
  await expect.poll(zoom).toBe(0);

  const status = app.page.getByRole('contentinfo').getByRole('status');
  await pressWithCtrl(app, 'Enter');
  await pressWithCtrl(app, 'Enter');
  await expect(heading(app)).toHaveText('Tune');
  await expect(parts(app).marks.first()).toBeAttached();
  await expect(status).toHaveText('Measuring');
  await expect(app.page.getByRole('dialog')).toHaveCount(0);
  await pressWithCtrl(app, '.');
  await expect(parts(app).headline).toContainText('stopped early');
});

test('Ctrl+O and Ctrl+Shift+O ask for files and a folder, and Cancel changes nothing', async ({
  app,
}) => {
  writeFileSync(join(app.folder, 'abc.txt'), 'abc');
  const answers = [[], [join(app.folder, 'abc.txt')]];
  const asked = await app.launched.electron.evaluateHandle(({ dialog }, paths) => {
    const properties = [];
    dialog.showOpenDialog = async (_window, options) => {
      const filePaths = paths[properties.push(options.properties) - 1];
      return { canceled: filePaths.length === 0, filePaths };
    };
    return properties;
  }, answers);
  await pressWithCtrl(app, 'O', 'shift');
  await expect.poll(() => asked.jsonValue()).toEqual([expect.arrayContaining(['openDirectory'])]);
  await expect(heading(app)).toHaveText('Tune');

  await pressWithCtrl(app, 'O');
  await expect(app.page.getByRole('main')).toContainText(
    'a9993e364706816aba3e25717850c26c9cd0d89d',
  );
  expect((await asked.jsonValue())[1]).toEqual(['openFile', 'multiSelections']);
});

test('the Save dialog is offered the run’s name, and a failed save is reported', async ({
  app,
}) => {
  await app.drop(app.write('run.json', madeUpRun({ 'shani+sse2@10': 900 }, { name: 'db/eu: 1' })));
  const places = [join(app.folder, 'saved.json'), join(app.folder, 'run.json', 'saved.json')];
  const seen = await app.launched.electron.evaluateHandle(({ dialog, session }, paths) => {
    const events = { offered: [], messages: [] };
    dialog.showMessageBox = async (_window, { message }) => events.messages.push(message);
    session.defaultSession.on('will-download', (_event, item) => {
      item.setSavePath(paths[events.offered.push(item.getFilename()) - 1]);
    });
    return events;
  }, places);

  await app.button('Export db/eu: 1').click();
  await expect.poll(() => existsSync(places[0])).toBe(true);
  expect(JSON.parse(readFileSync(places[0], 'utf8')).name).toBe('db/eu: 1');
  expect((await seen.jsonValue()).offered[0]).toMatch(/^db-eu-1-[\d-]+T\d+-tune-\w+\.json$/);

  await app.button('Export db/eu: 1').click();
  await expect
    .poll(async () => (await seen.jsonValue()).messages)
    .toEqual([expect.stringContaining('Could not write')]);
});

test('the dialogs open where they last ended, also after a restart', async ({ app }) => {
  const run = app.write('run.json', madeUpRun({ 'shani+sse2@10': 900 }, { name: 'kept' }));
  await app.launched.pick([run], () => pressWithCtrl(app, 'O'));
  await app.saved(() => app.button('Export kept').click());
  await app.restart();

  const offered = await app.launched.electron.evaluateHandle(({ dialog, session }) => {
    const paths = [];
    dialog.showOpenDialog = async (_window, { defaultPath }) => {
      paths.push(defaultPath);
      return { canceled: true, filePaths: [] };
    };
    session.defaultSession.on('will-download', (event, item) => {
      paths.push(item.getSaveDialogOptions().defaultPath);
      event.preventDefault();
    });
    return paths;
  });
  await pressWithCtrl(app, 'O');
  await expect.poll(() => offered.jsonValue()).toEqual([app.folder]);
  await app.button('Export kept').click();
  await expect
    .poll(() => offered.jsonValue())
    .toEqual([app.folder, expect.stringContaining(join(app.folder, 'kept-'))]);
});

test('closing the window in a sweep ends the engine, and keeps what was measured', async ({
  app,
}) => {
  const { electron } = app.launched;
  await app.page.getByRole('radio', { name: 'Thorough' }).check();
  await app.button('Measure').click();
  await expect(parts(app).marks.first()).toBeAttached();
  const engine = await app.launched.enginePid();
  const closed = electron.waitForEvent('close');
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await closed;

  await expect.poll(() => isRunning(engine)).toBe(false);
  expect(app.savedRuns().map(({ cancelled }) => cancelled)).toEqual([true]);
  await app.start();
  await expect(parts(app).headline).toContainText('stopped early');
});

test('with no C compiler, the plan’s button says what to install', async ({ app }) => {
  Object.assign(app.env, { PATH: app.folder, CC: '' });
  await app.restart();
  const { inspector } = parts(app);
  await inspector.getByRole('tab', { name: 'Your plan' }).click();
  await expect(app.button('Needs a C compiler')).toBeDisabled();
  await expect(inspector).toContainText(/install/i);
});

/** Types a path into the system's own dialog, which no debugger reaches, and presses its button's key. */
async function answerDialog(title, path, key) {
  const xdotool = (...args) => promisify(execFile)('xdotool', args, { timeout: 20_000 });
  const { stdout } = await xdotool('search', '--sync', '--onlyvisible', '--name', title);
  const dialog = stdout.trim().split('\n')[0];
  await xdotool('windowfocus', '--sync', dialog, 'sleep', '0.5', 'key', 'ctrl+a');
  await xdotool('type', path);
  await xdotool('sleep', '0.5', 'key', key);
}

test('the system’s own dialogs open a file and save one', async ({ app }) => {
  test.skip(process.platform !== 'linux', 'xdotool drives the dialogs of X11 only');
  const run = madeUpRun({ 'shani+sse2@10': 900 }, { name: 'kept' });
  await app.show('Runs');
  await app.button('Import…').click();
  await answerDialog('^Import runs$', app.write('run.json', run), 'alt+o');
  await app.button('Export kept').click();
  const saved = join(app.folder, 'saved.json');
  await answerDialog('^Save ', saved, 'alt+s');
  await expect(() => expect(JSON.parse(readFileSync(saved, 'utf8'))).toEqual(run)).toPass();
});
