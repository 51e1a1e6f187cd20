/** What only the Electron builds have. */
import { expect, test } from './app.ts';

test('the window is sandboxed, and cannot leave the app or open another', async ({ app }) => {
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
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('Runs');
  await app.restart({ resize: false });
  await expect(app.page.getByRole('heading', { level: 1 })).toHaveText('Runs');
  const size = await app.launched.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].getSize(),
  );
  expect(size).toEqual([1100, 720]);
});
