/**
 * The data folder, and the small values kept in it. Each setting is a file of its own, so two
 * processes that change different ones cannot undo each other. Every `sha1scope hash` loads this
 * module: keep its imports light.
 */
import { join } from 'node:path';
import { describeError, orElse } from './errors.ts';
import { existsSync, readFileSync } from './file-system.ts';
import { environment, homedir, resolve } from './paths.ts';
import { replaceFile } from './replace-file.ts';

type SettingName = 'kernel' | 'kernel-many' | 'views' | 'window' | 'open-folder' | 'save-folder';

/** The settings that could not be written, by path. They last only as long as this process. */
const unsaved = new Map<string, unknown>();

/** The platform's data folder. env-paths is not used: it imports `node:process`, which opens stdin and slows start-up. */
function platformDataFolder(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32')
    return process.env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local');
  return environment('XDG_DATA_HOME') || join(homedir(), '.local', 'share');
}

export function dataFolder(): string {
  return resolve(environment('SHA1SCOPE_HOME') || join(platformDataFolder(), 'sha1scope'));
}

/** The cause and the remedy, for when the data folder refuses a change. */
export function dataFolderProblem(error: unknown): string {
  return `cannot write to ${dataFolder()} (${describeError(error)}); set SHA1SCOPE_HOME to a writable folder`;
}

export function settingPath(name: SettingName): string {
  return join(dataFolder(), 'settings', `${name}.json`);
}

/** Undefined if it is unset or unreadable. The caller checks its shape. */
export function readSetting(name: SettingName): unknown {
  return orElse(undefined, (): unknown => {
    const path = settingPath(name);
    if (unsaved.has(path)) return unsaved.get(path);
    // Most are unset, and an exception is slow enough to show in the start-up.
    return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8').trim()) : undefined;
  });
}

/** Never throws. If the value could only be kept in memory, returns a notice that says why. */
export function writeSetting(name: SettingName, value: unknown): string | undefined {
  const path = settingPath(name);
  try {
    replaceFile(path, `${JSON.stringify(value ?? null)}\n`);
    unsaved.delete(path);
    return undefined;
  } catch (error) {
    unsaved.set(path, value);
    return `the setting was not saved: ${dataFolderProblem(error)}`;
  }
}
