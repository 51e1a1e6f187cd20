/** Remembers the folder in which each dialog last ended. From Electron 43 on, dialogs would otherwise open in Downloads. */
import { dirname, isAbsolute } from 'node:path';
import { app } from 'electron';
import { existsSync } from '../engine/file-system.ts';
import { readSetting, writeSetting } from '../engine/settings.ts';

type Dialog = 'open' | 'save';

export function lastFolder(dialog: Dialog): string {
  const folder = readSetting(`${dialog}-folder`);
  if (typeof folder === 'string' && isAbsolute(folder) && existsSync(folder)) return folder;
  return app.getPath(dialog === 'open' ? 'home' : 'downloads');
}

/** `chosen` is a file or a folder, and is missing or empty after Cancel. */
export function rememberFolder(dialog: Dialog, chosen: string | undefined): void {
  if (chosen) writeSetting(`${dialog}-folder`, dirname(chosen));
}
