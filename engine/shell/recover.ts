/** The files that a path may mean, since Electron's dialogs and drops put U+FFFD for bytes that are not UTF-8. */
import { basename, dirname, join } from 'node:path';
import { mayHaveLostBytes } from '../../native/path-bytes.ts';
import { UserError } from '../errors.ts';
import { existsSync, readdir } from '../file-system.ts';
import { lossy } from '../paths.ts';

async function candidates(path: string): Promise<string[]> {
  if (!mayHaveLostBytes(path)) return [path];
  const name = basename(path);
  const found: string[] = [];
  for (const folder of await candidates(dirname(path))) {
    const names = mayHaveLostBytes(name) ? await readdir(folder).catch(() => []) : [name];
    found.push(...names.filter((each) => lossy(each) === name).map((each) => join(folder, each)));
  }
  return found.filter((each) => existsSync(each));
}

/** The one path that reads like this one. Where there are several, none is guessed. */
export async function recoverPath(path: string): Promise<string> {
  const [only = path, ...others] = await candidates(path);
  if (others.length === 0) return only;
  throw new UserError(
    `${others.length + 1} names that are not UTF-8 read as ${path}; choose a folder above them, or use the command line`,
  );
}
