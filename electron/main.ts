import { join, resolve } from 'node:path';
import { app, Menu } from 'electron';
import { Supervisor } from '../engine/api/supervisor.ts';
import { forkUtilityHost } from './engine.ts';
import { connectWindow } from './ipc.ts';
import { installMenu } from './menu.ts';
import { registerScheme, servePages } from './page.ts';
import { createWindow } from './window.ts';

function start(): void {
  const engine = new Supervisor(forkUtilityHost);
  servePages();
  const window = createWindow();
  connectWindow(window, engine);
  installMenu(window);
  // `npm start` waits for this message, and falls back to `serve` if Electron exits without sending it.
  window.webContents.once('did-finish-load', () => process.send?.('shown'));
  app.once('will-quit', (event) => {
    event.preventDefault();
    void engine.stop().then(() => app.exit());
  });
}

const home = process.env.SHA1SCOPE_HOME;
if (home) app.setPath('userData', join(resolve(home), 'electron'));
registerScheme();
Menu.setApplicationMenu(null);
// A top-level `await` of `whenReady` would keep the app from ever becoming ready.
void app.whenReady().then(start);
