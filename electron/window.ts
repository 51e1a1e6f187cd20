import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BrowserWindow, dialog, nativeTheme } from 'electron';
import { packageFile } from '../native/package-root.ts';
import { lastFolder, rememberFolder } from './last-folder.ts';
import { forbidLeaving, PAGE_URL } from './page.ts';
import { rememberPlacement, savedPlacement } from './placement.ts';

/** The page saves a file as a download, for which Electron shows the native Save dialog. */
function handleSaves(window: BrowserWindow): void {
  window.webContents.session.on('will-download', (_event, item) => {
    const name = item.getFilename();
    item.setSaveDialogOptions({
      title: `Save ${name}`,
      defaultPath: join(lastFolder('save'), name),
    });
    item.once('done', (_done, state) => {
      if (state === 'completed') rememberFolder('save', item.getSavePath());
      if (state !== 'interrupted') return;
      const message = `Could not write ${item.getSavePath()}. Try another folder.`;
      void dialog.showMessageBox(window, { type: 'error', message });
    });
  });
}

export function createWindow(): BrowserWindow {
  const { maximized, ...bounds } = savedPlacement();
  const window = new BrowserWindow({
    ...bounds,
    minWidth: 900,
    minHeight: 600,
    title: 'sha1scope',
    icon: packageFile('assets', 'icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#101317' : '#f3f4f6',
    webPreferences: {
      preload: fileURLToPath(new URL('./preload.cjs', import.meta.url)),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (maximized) window.maximize();
  rememberPlacement(window);
  forbidLeaving(window.webContents);
  handleSaves(window);
  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'killed' || reason === 'oom') window.reload();
  });
  void window.loadURL(PAGE_URL);
  return window;
}
