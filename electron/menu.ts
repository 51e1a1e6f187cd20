import { app, type BrowserWindow, Menu, type MenuItemConstructorOptions } from 'electron';
import {
  type MenuCommand,
  type PickOptions,
  VIEW_IDS,
  VIEW_TITLES,
} from '../engine/api/desktop.ts';
import { packageFile } from '../native/package-root.ts';
import { emit, pickPaths } from './ipc.ts';

const SEPARATOR = { type: 'separator' } as const;

export function installMenu(window: BrowserWindow): void {
  const send = (command: MenuCommand) => (): void => emit(window, 'menu', command);
  const open = (options: PickOptions) => (): void =>
    void pickPaths(window, options).then((paths) => emit(window, 'menu', { type: 'open', paths }));
  const mac = process.platform === 'darwin';

  const file: MenuItemConstructorOptions[] = [
    {
      label: 'Open Files…',
      accelerator: 'CmdOrCtrl+O',
      click: open({ title: 'Open files, a pack, a bundle or saved runs', kind: 'files' }),
    },
    {
      label: 'Open Repository or Folder…',
      accelerator: 'CmdOrCtrl+Shift+O',
      click: open({ title: 'Open a repository or a folder', kind: 'folder' }),
    },
    SEPARATOR,
    { role: mac ? 'close' : 'quit' },
  ];
  const view: MenuItemConstructorOptions[] = [
    ...VIEW_IDS.map((id, index) => ({
      label: VIEW_TITLES[id],
      accelerator: `CmdOrCtrl+${index + 1}`,
      click: send({ type: 'show', view: id }),
    })),
    SEPARATOR,
    { role: 'resetZoom' },
    { role: 'zoomIn' },
    { role: 'zoomOut' },
    { role: 'togglefullscreen' },
    ...(app.isPackaged
      ? []
      : ([SEPARATOR, { role: 'reload' }, { role: 'toggleDevTools' }] as const)),
  ];
  const job: MenuItemConstructorOptions[] = [
    { label: 'Measure', accelerator: 'CmdOrCtrl+Enter', click: send({ type: 'measure' }) },
    { label: 'Stop', accelerator: 'CmdOrCtrl+.', click: send({ type: 'cancel' }) },
  ];

  app.setAboutPanelOptions({
    applicationName: app.name,
    applicationVersion: app.getVersion(),
    copyright: `A profiler for collision-detecting SHA-1.\nMIT licence. Electron ${process.versions.electron}.`,
    credits: 'Detection is the method of Marc Stevens and Dan Shumow.',
    iconPath: packageFile('assets', 'icon.png'),
  });
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(mac ? ([{ role: 'appMenu' }] as const) : []),
      { label: '&File', submenu: file },
      { role: 'editMenu' },
      { label: '&View', submenu: view },
      { label: '&Job', submenu: job },
      mac ? { role: 'windowMenu' } : { role: 'help', submenu: [{ role: 'about' }] },
    ]),
  );
}
