import { dirname, join } from 'node:path';
import { errorCode } from './errors.ts';
import * as fs from './file-system.ts';

/** Makes a folder and those above it, with exactly `mode` if one is given. Node's `recursive` spins for ever under /proc. */
export function makeFolder(path: string, mode?: number): void {
  if (fs.existsSync(path) || path === dirname(path)) return;
  makeFolder(dirname(path), mode);
  try {
    fs.mkdirSync(path, mode);
    if (mode) fs.chmodSync(path, mode);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
  }
}

/**
 * Writes a file and the folders above it. Whenever the process dies or the disk fills, the file
 * holds its old content or the new. (write-file-atomic would rename a short write into place.)
 */
export function replaceFile(path: string, content: string): void {
  makeFolder(dirname(path));
  const temporary = `${path}.${crypto.randomUUID()}.tmp`;
  try {
    fs.writeFileSync(temporary, content, { flag: 'wx', flush: true });
    fs.renameSync(temporary, path);
  } catch (error) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    throw error;
  }
}

/** Removes the temporary files of processes that were killed while they replaced these. */
export function removeLeftovers(paths: readonly string[]): void {
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
      const replaced = /^(.+)\.[\da-f-]{36}\.tmp$/.exec(name)?.[1];
      if (replaced && paths.includes(join(folder, replaced))) fs.rmSync(join(folder, name));
    }
  }
}
