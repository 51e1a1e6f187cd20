/** The main process's end of every channel. No other file touches raw IPC. */
import { type BrowserWindow, dialog, ipcMain, type IpcMainInvokeEvent } from 'electron';
import { z } from 'zod';
import type { Calls, Events, PickOptions } from '../engine/api/desktop.ts';
import { requestSchema } from '../engine/api/protocol.ts';
import type { Session, Supervisor } from '../engine/api/supervisor.ts';
import { lastFolder, rememberFolder } from './last-folder.ts';
import { PAGE_URL } from './page.ts';

const pickSchema = z.object({ title: z.string(), kind: z.enum(['file', 'files', 'folder']) });

const DIALOG_PROPERTIES = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folder: ['openDirectory', 'createDirectory'],
} as const;

export async function pickPaths(window: BrowserWindow, options: PickOptions): Promise<string[]> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    title: options.title,
    defaultPath: lastFolder('open'),
    properties: [...DIALOG_PROPERTIES[options.kind]],
  });
  rememberFolder('open', filePaths[0]);
  return filePaths;
}

export function emit<Name extends keyof Events>(
  window: BrowserWindow,
  channel: Name,
  payload: Events[Name],
): void {
  if (!window.isDestroyed()) window.webContents.send(channel, payload);
}

/** A handler's input comes from the page, and so is unknown until a schema has checked it. */
type Handler<Result> = (input: unknown) => Result | Promise<Result>;

function isOurPage(window: BrowserWindow, { senderFrame }: IpcMainInvokeEvent): boolean {
  return senderFrame === window.webContents.mainFrame && senderFrame.url === PAGE_URL;
}

export function connectWindow(window: BrowserWindow, engine: Supervisor): void {
  let session: Session | undefined;
  const handlers: { [Name in keyof Calls]: Handler<ReturnType<Calls[Name]>> } = {
    connect() {
      session?.close();
      session = engine.connect((reply) => emit(window, 'reply', reply));
    },
    request: (input) => session?.receive(requestSchema.parse(input)),
    pick: (input) => pickPaths(window, pickSchema.parse(input)),
  };
  for (const [channel, handler] of Object.entries(handlers)) {
    ipcMain.handle(channel, (event, input: unknown) => {
      if (!isOurPage(window, event)) throw new Error('only the app may use this channel');
      return handler(input);
    });
  }
}
