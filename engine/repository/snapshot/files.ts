/**
 * Reads a repository's files, any of which may be missing, huge, or a pipe. The calls are synchronous, because
 * most files are tiny and such a call takes a tenth of the time of a promise.
 */
import { isAbsolute, join, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { errorCode, orElse } from '../../errors.ts';
import * as fs from '../../file-system.ts';
import { pathFromBytes } from '../../paths.ts';
import type { Notes } from '../faults.ts';
import type { Bytes } from '../formats/bytes.ts';

const LARGEST_TEXT_BYTES = 64 * 2 ** 20;
/** The most that Node reads in one call. */
const LARGEST_FILE_BYTES = 2 ** 31 - 1;

/** Joins paths, and leaves ".." to the system, which unlike `resolve` applies it after following symbolic links. */
export const relativeTo = (folder: string, path: string): string =>
  isAbsolute(path) ? path : `${folder}${sep}${path}`;

export const isIn = (folder: string, file: string): boolean =>
  file === folder || file.startsWith(folder + sep);

/** Undefined where there is no such file. Any other failure is passed on. */
export function ifThere<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR') throw error;
    return undefined;
  }
}

export const statIfThere = (path: string): fs.Stats | undefined =>
  ifThere(() => fs.statSync(path, { throwIfNoEntry: false }));

export const lstatIfThere = (path: string): fs.Stats | undefined =>
  ifThere(() => fs.lstatSync(path, { throwIfNoEntry: false }));

/** Compares inodes as bigints, because Windows' file numbers have more bits than a double holds. */
export function isSameFile(...paths: [string, string]): boolean {
  const [a, b] = paths.map((path) => orElse(undefined, () => fs.statSync(path, { bigint: true })));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/** A folder's names, sorted, or none if it does not exist. A broken link to a folder is an error. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder).sort();
  } catch (error) {
    if (lstatIfThere(folder)) throw error;
    return [];
  }
}

export const namesIfThere = (folder: string): string[] => orElse([], () => namesIn(folder));

/** An open regular file. It can still be read if git replaces or deletes it meanwhile. */
export class OpenFile implements Bytes {
  readonly size: number;
  readonly #descriptor: number;

  constructor(path: string) {
    this.#descriptor = fs.openSync(path, fs.READ_WITHOUT_WAITING);
    const stats = fs.fstatSync(this.#descriptor);
    this.size = stats.size;
    if (stats.isFile()) return;
    this.close();
    throw new Error('not a regular file');
  }

  read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, this.size - offset)));
    let filled = 0;
    for (let count = 1; count > 0 && filled < bytes.length; filled += count) {
      count = fs.readSync(this.#descriptor, bytes, filled, bytes.length - filled, offset + filled);
    }
    return bytes.subarray(0, filled);
  }

  close(): void {
    fs.closeSync(this.#descriptor);
  }
}

export function withFile<Result>(path: string, read: (file: OpenFile) => Result): Result {
  const file = new OpenFile(path);
  try {
    return read(file);
  } finally {
    file.close();
  }
}

/** A file's first bytes as Latin-1, enough to tell its kind. */
export const firstBytes = (path: string): string =>
  withFile(path, (file) => file.read(0, 512).toString('latin1'));

/** Like `withFile`, for a file that may be absent. Most are, and a stat costs less than an exception. */
export const withFileIfThere = <Result>(
  path: string,
  read: (file: OpenFile) => Result,
): Result | undefined => statIfThere(path) && ifThere(() => withFile(path, read));

/** A whole file, or undefined if it is not there. */
export const readBytes = (path: string, mostBytes = LARGEST_FILE_BYTES): Buffer | undefined =>
  withFileIfThere(path, (file) => {
    if (file.size > mostBytes) throw new Error('too large for a file of its kind');
    return file.read(0, file.size);
  });

/** A small file such as `config` or `alternates`, with every byte kept, as git reads it. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path, LARGEST_TEXT_BYTES);
  return bytes && pathFromBytes(bytes);
}

/** The path in a `gitdir` or `commondir` file. */
export function pathIn(folder: string, name: string): string | undefined {
  const path = readText(join(folder, name))?.replace(/[\r\n]{1,9}$/, '');
  return path && !path.includes('\0') ? relativeTo(folder, path) : undefined;
}

export const realFolder = (path: string): string | undefined =>
  statIfThere(path)?.isDirectory() ? ifThere(() => fs.realpathSync(path)) : undefined;

/** Whether a file is one of git's locks. No command holds one for a day, so an older one is noted. */
export function noteOldLock(file: string, { observations }: Notes): boolean {
  if (!file.endsWith('.lock')) return false;
  const stats = orElse(undefined, () => lstatIfThere(file));
  if (stats && Date.now() - stats.mtimeMs > 86_400_000) observations.push({ type: 'lock', file });
  return true;
}

let lastPause = 0;

/** Yields to the event loop every 20 ms, so that a long synchronous loop lets signals, timers and the reader's results in. */
export async function pauseIfDue(): Promise<void> {
  if (Date.now() - lastPause < 20) return;
  await setImmediate();
  lastPause = Date.now();
}
