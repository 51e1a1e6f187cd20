/** Looking at a repository's files, any of which may be missing, huge, or a pipe. */
import { constants, type Stats } from 'node:fs';
import { type FileHandle, lstat, open, readdir, stat } from 'node:fs/promises';
import { errorCode } from '../errors.ts';
import { decodeText } from '../text.ts';

const LARGEST_TEXT_BYTES = 64 * 2 ** 20;

/** Undefined where there is no such file. Any other failure is passed on. */
export async function unlessMissing<Result>(attempt: Promise<Result>): Promise<Result | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export const statIfThere = (path: string): Promise<Stats | undefined> => unlessMissing(stat(path));

/** Sorted, and empty where there is nothing of that name. A broken link to a folder is an error. */
export async function namesIn(folder: string): Promise<string[]> {
  const names: string[] = await readdir(folder).catch(async (error: unknown) => {
    if (await unlessMissing(lstat(folder))) throw error;
    return [];
  });
  return names.sort();
}

/** Refuses a pipe or a device, without waiting for it. */
export async function withRegularFile<Result>(
  path: string,
  read: (file: FileHandle, size: number) => Promise<Result>,
): Promise<Result> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Error('not a regular file');
    return await read(file, stats.size);
  } finally {
    await file.close();
  }
}

/** A small file such as `config` or `alternates`; undefined if it is not there. */
export function readText(path: string): Promise<string | undefined> {
  return unlessMissing(
    withRegularFile(path, async (file, size) => {
      if (size > LARGEST_TEXT_BYTES) throw new Error('too large for a file of its kind');
      return decodeText(await file.readFile());
    }),
  );
}
