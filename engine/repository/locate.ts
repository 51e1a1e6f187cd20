/** What a path that the user gives stands for. See gitrepository-layout(5). */
import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { describeError, UserError } from '../errors.ts';
import { readText, statIfThere, withRegularFile } from './files.ts';

export interface Repository {
  readonly kind: 'repository';
  /** The folder that holds `objects` and `config`. */
  readonly path: string;
  readonly workTree?: string | undefined;
}

export type Location = Repository | { readonly kind: 'pack' | 'bundle'; readonly path: string };

/** Leaves ".." for the system to resolve, which unlike `resolve` it does after symbolic links. */
export const relativeTo = (folder: string, path: string): string =>
  isAbsolute(path) ? path : `${folder}${sep}${path}`;

const firstLine = (text: string): string => text.split(/\r?\n/, 1)[0] ?? '';

/** More lenient than git, so that a repository that has lost its HEAD can still be checked. */
export async function isGitFolder(folder: string): Promise<boolean> {
  const has = async (name: string): Promise<boolean> =>
    (await statIfThere(join(folder, name))) !== undefined;
  if (await has('HEAD')) return (await has('objects')) || has('commondir');
  if (!(await has('objects'))) return false;
  return basename(folder) === '.git' || ((await has('refs')) && has('config'));
}

/** Follows a `.git` folder or `gitdir:` file, and then `commondir`. */
export async function openRepository(dotGit: string, workTree?: string): Promise<Repository> {
  let folder = dotGit;
  if (!(await stat(dotGit)).isDirectory()) {
    const target = /^gitdir: (.+)/.exec(firstLine((await readText(dotGit)) ?? ''))?.[1];
    if (target === undefined) throw new Error(`${dotGit} has no "gitdir:" line`);
    folder = relativeTo(dirname(dotGit), target);
  }
  const common = await readText(relativeTo(folder, 'commondir'));
  if (common !== undefined) folder = relativeTo(folder, firstLine(common));
  if (!(await statIfThere(relativeTo(folder, 'objects')))) {
    throw new Error(`there is no objects folder in ${resolve(folder)}`);
  }
  return { kind: 'repository', path: await realpath(folder), workTree };
}

async function locateFolder(start: string): Promise<Location | undefined> {
  for (let folder = await realpath(start); ; folder = dirname(folder)) {
    // A broken `.git` is an error. Going on upwards would check some other repository.
    const dotGit = join(folder, '.git');
    if (await statIfThere(dotGit)) return openRepository(dotGit, folder);
    if (await isGitFolder(folder)) {
      return openRepository(folder, basename(folder) === '.git' ? dirname(folder) : undefined);
    }
    if (dirname(folder) === folder) return undefined;
  }
}

async function locateFile(path: string): Promise<Location | undefined> {
  const start = await withRegularFile(path, async (file) => {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(16), 0, 16, 0);
    return buffer.toString('latin1', 0, bytesRead);
  });
  if (/^# v\d git bundle\s/.test(start)) return { kind: 'bundle', path };
  if (start.startsWith('PACK\0')) return { kind: 'pack', path };
  if (start.startsWith('gitdir: ')) return openRepository(path, dirname(path));
  // The name decides for a file whose start is damaged.
  if (path.endsWith('.pack')) return { kind: 'pack', path };
  if (path.endsWith('.bundle')) return { kind: 'bundle', path };
  const pack = path.replace(/\.idx$/, '.pack');
  return pack !== path && (await statIfThere(pack)) ? { kind: 'pack', path: pack } : undefined;
}

/** Undefined for a file or folder of some other kind. */
export async function tryLocate(given: string): Promise<Location | undefined> {
  try {
    if ((await stat(given)).isDirectory()) return await locateFolder(given);
    return await locateFile(join(await realpath(dirname(given)), basename(given)));
  } catch (error) {
    throw new UserError(
      `cannot read ${given}: ${describeError(error)}; give a git repository, pack or bundle`,
    );
  }
}

export async function locate(given: string): Promise<Location> {
  const location = await tryLocate(given);
  if (location) return location;
  throw new UserError(
    `${given} is not a git repository, pack or bundle; give one of those, or a folder inside a repository`,
  );
}
