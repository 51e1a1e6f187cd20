/** What a path that the user gives stands for. See gitrepository-layout(5). */
import { basename, delimiter, dirname, join } from 'node:path';
import type { PackFiles } from '../../../native/git.ts';
import { describeError, orElse, UserError } from '../../errors.ts';
import { realpathSync, statSync } from '../../file-system.ts';
import { environment, resolve } from '../../paths.ts';
import type { Fault } from '../faults.ts';
import { parseAlternates } from '../formats/alternates.ts';
import { firstBytes, namesIfThere, readText, relativeTo, statIfThere } from './files.ts';

export interface RepositoryLocation {
  readonly kind: 'repository';
  /** The folder that holds `objects` and `config`. */
  readonly path: string;
  readonly workTree?: string | undefined;
  /** The rest is from git's environment: a folder in place of `objects`, and further stores. */
  readonly objects?: string | undefined;
  readonly alternates?: readonly string[];
  /** The folder of a push that is not accepted yet. It is checked in place of all else. */
  readonly quarantine?: string | undefined;
}

type PackLocation = Pick<PackFiles, 'path' | 'index' | 'format'> & { readonly kind: 'pack' };
type BundleLocation = { readonly kind: 'bundle'; readonly path: string };
export type Location = RepositoryLocation | PackLocation | BundleLocation;

/** Something to verify, or a place that may hide something and why it could not be looked into. */
export type Target = Location | { readonly path: string; readonly fault: Fault };

/** Whether a folder called `objects` is one of git's, and not some project's source. */
function isObjectStore(folder: string): boolean {
  const names = namesIfThere(folder);
  if (names.includes('info') && names.includes('pack')) return true;
  const holdsId = (name: string): boolean =>
    /[\da-f]{38}/.test(namesIfThere(join(folder, name)).join());
  return names.some((name) => /^(pack|[\da-f]{2})$/.test(name) && holdsId(name));
}

/**
 * Whether a folder is a git folder. This is more lenient than git, which wants HEAD, `objects` and `refs`, so
 * that a repository that has lost some of those is not skipped, nor the one around it checked in its place.
 */
export function isGitFolder(folder: string): boolean {
  const has = (name: string): boolean => statIfThere(join(folder, name)) !== undefined;
  const isNamedSo = folder.endsWith('.git');
  if (has('objects')) {
    if (isNamedSo || has('HEAD') || (has('refs') && has('config'))) return true;
    return isObjectStore(join(folder, 'objects'));
  }
  if (has('HEAD') && has('commondir')) return true;
  // Folders such as `logs` and `refs/remotes/origin` have a HEAD too, so HEAD alone is not enough.
  const head = orElse('', () => firstBytes(join(folder, 'HEAD')));
  const hasHead = /^(ref: refs\/|[\da-f]{40,64}\s*$)/.test(head);
  const others = ['refs', 'packed-refs', 'config'].map(has);
  return others.filter(Boolean).length >= (hasHead || isNamedSo ? 1 : 3);
}

/** Follows a `.git` folder or `gitdir:` file, and then `commondir`. */
export function followGitFolder(dotGit: string, workTree?: string): RepositoryLocation {
  let folder = dotGit;
  if (!statSync(dotGit).isDirectory()) {
    const target = /^gitdir: ([^\r\n]+)/.exec(readText(dotGit) ?? '')?.[1];
    if (target === undefined) throw new Error(`${dotGit} has no "gitdir:" line`);
    folder = relativeTo(dirname(dotGit), target);
  }
  const common = readText(relativeTo(folder, 'commondir'))?.split(/\r?\n/, 1)[0];
  if (common !== undefined) folder = relativeTo(folder, common);
  if (!statIfThere(folder)) throw new Error(`its git folder ${resolve(folder)} is missing`);
  return { kind: 'repository', path: realpathSync(folder), workTree };
}

/** The repository of a folder that `isGitFolder`. */
export const atGitFolder = (folder: string): RepositoryLocation =>
  followGitFolder(folder, basename(folder) === '.git' ? dirname(folder) : undefined);

function locateFolder(start: string): RepositoryLocation | undefined {
  for (let folder = realpathSync(start); ; folder = dirname(folder)) {
    // A broken `.git` is an error. Going on upwards would check some other repository.
    const dotGit = join(folder, '.git');
    if (statIfThere(dotGit)) return followGitFolder(dotGit, folder);
    if (isGitFolder(folder)) return atGitFolder(folder);
    if (dirname(folder) === folder) return undefined;
  }
}

function packAt(path: string): Location {
  const index = path.replace(/\.pack$/, '.idx');
  const hasIndex = index !== path && orElse(true, () => statIfThere(index));
  return { kind: 'pack', path, index: hasIndex ? index : undefined };
}

function locateFile(given: string): Location | undefined {
  const path = join(realpathSync(dirname(given)), basename(given));
  const start = firstBytes(path);
  if (/^# v\d git bundle\s/.test(start)) return { kind: 'bundle', path };
  if (start.startsWith('PACK\0')) return packAt(path);
  if (start.startsWith('gitdir: ')) return followGitFolder(path, dirname(path));
  // The name decides for a file whose start is damaged.
  if (path.endsWith('.pack')) return packAt(path);
  if (path.endsWith('.bundle')) return { kind: 'bundle', path };
  const pack = path.replace(/\.idx$/, '.pack');
  return pack !== path && statIfThere(pack) ? packAt(pack) : undefined;
}

/** The repository that git itself would work on here, with the stores that its variables name. */
function locateByEnvironment(): Location | undefined {
  const folder = (name: string): string | undefined => {
    const path = environment(name);
    if (!path) return undefined;
    try {
      return realpathSync(path);
    } catch (error) {
      throw new Error(`${name} is ${path}: ${describeError(error)}`, { cause: error });
    }
  };
  const gitDir = folder('GIT_COMMON_DIR') ?? folder('GIT_DIR');
  const found = gitDir === undefined ? locateFolder('.') : followGitFolder(gitDir);
  if (!found) return undefined;
  const alternates = environment('GIT_ALTERNATE_OBJECT_DIRECTORIES') ?? '';
  return {
    ...found,
    workTree: folder('GIT_WORK_TREE') ?? found.workTree,
    quarantine: folder('GIT_QUARANTINE_PATH'),
    objects: folder('GIT_OBJECT_DIRECTORY'),
    alternates: parseAlternates(alternates, delimiter),
  };
}

/** What a path is, or undefined if it is no repository, pack or bundle. With no path, git's environment decides. */
export function tryLocate(path: string | undefined): Location | undefined {
  try {
    if (path === undefined) return locateByEnvironment();
    return statSync(path).isDirectory() ? locateFolder(path) : locateFile(path);
  } catch (error) {
    throw new UserError(
      `cannot read ${path ?? 'the repository'}: ${describeError(error)}; give a git repository, pack or bundle`,
    );
  }
}

export function locate(given: string | undefined): Location {
  const location = tryLocate(given);
  if (location) return location;
  throw new UserError(
    `${given ?? '.'} is not a git repository, pack or bundle; give one of those, or a folder inside a repository`,
  );
}
