/**
 * Looking at a repository's files, any of which may be missing, huge, or a pipe. Most are tiny, and
 * a call that waits for one takes a tenth of the time of a promise.
 */
import { isAbsolute, sep } from 'node:path';
import { errorCode } from '../errors.ts';
import {
  closeSync,
  constants,
  type FileHandle,
  fstatSync,
  lstatSync,
  open,
  openSync,
  readdirSync,
  readSync,
  statSync,
  type Stats,
} from '../file-system.ts';
import { pathFromBytes } from '../paths.ts';

const CHUNK_BYTES = 2 ** 20;
const LARGEST_TEXT_BYTES = 64 * 2 ** 20;
/** The most that Node reads in one call. */
const LARGEST_FILE_BYTES = 2 ** 31 - 1;

/** Opening a pipe must not wait for a writer. */
export const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK;

/** Leaves ".." for the system to resolve, which unlike `resolve` it does after symbolic links. */
export const relativeTo = (folder: string, path: string): string =>
  isAbsolute(path) ? path : `${folder}${sep}${path}`;

export const isIn = (folder: string, file: string): boolean =>
  file === folder || file.startsWith(folder + sep);

function onlyIfMissing(error: unknown): undefined {
  if (errorCode(error) !== 'ENOENT' && errorCode(error) !== 'ENOTDIR') throw error;
}

/** Undefined where there is no such file. Any other failure is passed on. */
export function ifThere<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    return onlyIfMissing(error);
  }
}

/** For a look whose failure is reported elsewhere, or changes nothing. */
export function orElse<Result, Other>(other: Other, attempt: () => Result): Result | Other {
  try {
    return attempt();
  } catch {
    return other;
  }
}

export const unlessMissing = <Result>(attempt: Promise<Result>): Promise<Result | undefined> =>
  attempt.catch(onlyIfMissing);

export const statIfThere = (path: string): Stats | undefined =>
  ifThere(() => statSync(path, { throwIfNoEntry: false }));

export const lstatIfThere = (path: string): Stats | undefined =>
  ifThere(() => lstatSync(path, { throwIfNoEntry: false }));

/** Sorted, and empty where there is nothing of that name. A broken link to a folder is an error. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (lstatIfThere(folder)) throw error;
    return [];
  }
}

/** A regular file, which stays the same one if git replaces or deletes it meanwhile. */
export class OpenFile {
  readonly size: number;
  readonly #descriptor: number;

  constructor(path: string) {
    this.#descriptor = openSync(path, READ_FLAGS);
    const stats = fstatSync(this.#descriptor);
    this.size = stats.size;
    if (stats.isFile()) return;
    this.close();
    throw new Error('not a regular file');
  }

  /** Fewer bytes where the file ends first. */
  read(offset: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, this.size - offset)));
    let filled = 0;
    for (let count = 1; count > 0 && filled < bytes.length; filled += count) {
      count = readSync(this.#descriptor, bytes, filled, bytes.length - filled, offset + filled);
    }
    return bytes.subarray(0, filled);
  }

  /** Whether `path` still leads to it. */
  isAt(path: string): boolean {
    return statIfThere(path)?.ino === fstatSync(this.#descriptor).ino;
  }

  close(): void {
    closeSync(this.#descriptor);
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

/** Enough to know a file's kind by, one character a byte. */
export const firstBytes = (path: string): string =>
  withFile(path, (file) => file.read(0, 80).toString('latin1'));

/** Undefined if the file is not there. */
export function readBytes(path: string, mostBytes = LARGEST_FILE_BYTES): Buffer | undefined {
  const whole = (file: OpenFile): Buffer => {
    if (file.size > mostBytes) throw new Error('too large for a file of its kind');
    return file.read(0, file.size);
  };
  // Most of the files that are asked for are not there, and an exception costs more than a look.
  return statIfThere(path) && ifThere(() => withFile(path, whole));
}

/** A small file such as `config` or `alternates`, with every byte kept, as git reads it. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path, LARGEST_TEXT_BYTES);
  return bytes && pathFromBytes(bytes);
}

/** Refuses a pipe or a device, without waiting for it. */
export async function withRegularFile<Result>(
  path: string,
  read: (file: FileHandle, size: number) => Promise<Result>,
): Promise<Result> {
  const file = await open(path, READ_FLAGS);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Error('not a regular file');
    return await read(file, stats.size);
  } finally {
    await file.close();
  }
}

/** The lines from the start of a file, one character a byte, until one has no end in sight. */
export async function* linesOf(file: FileHandle): AsyncGenerator<{ line: string; offset: number }> {
  const buffer = Buffer.alloc(CHUNK_BYTES);
  for (let offset = 0; ;) {
    const { bytesRead } = await file.read(buffer, 0, CHUNK_BYTES, offset);
    const text = buffer.toString('latin1', 0, bytesRead);
    if (!text.includes('\n')) return;
    for (let from = 0, to; (to = text.indexOf('\n', from)) >= 0; from = to + 1) {
      yield { line: text.slice(from, to), offset };
      offset += to + 1 - from;
    }
  }
}
