/** Finds every repository below some folders. */
import { basename, dirname, join } from 'node:path';
import { describeError, errorCode } from '../../errors.ts';
import { type Entry, readEntriesSync, realpathSync } from '../../file-system.ts';
import { resolve } from '../../paths.ts';
import { isIn, orElse, statIfThere } from '../files.ts';
import { followGitFolder, isGitFolder, locate, type Location } from '../locate.ts';
import { pauseIfDue } from '../pause.ts';

/** Something to verify, or a place that may hide something and why it could not be looked into. */
export type Target = Location | { readonly path: string; readonly fault: string };

/** A folder without any of these, and with an ordinary name, is not worth a closer look. */
const SIGNS = new Set(['HEAD', 'objects', 'refs', 'packed-refs', 'config']);
/** What a git folder has of its own. A repository may lie in any other folder of it. */
const GIT_OWN =
  /^(objects|refs|reftable|logs|hooks|info|worktrees|modules|lfs|rr-cache|damaged-\d{8}T.*)$/;

class Search {
  readonly targets = new Map<string, Target>();
  readonly #signal: AbortSignal;
  #found = 0;

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  #fail(path: string, fault: string): void {
    this.#found++;
    this.targets.set(path, { path, fault });
  }

  #add(location: Location): void {
    this.#found++;
    // Of a repository's working trees, the main one has the submodules.
    const isMain = 'workTree' in location && location.workTree === dirname(location.path);
    if (isMain || !this.targets.has(location.path)) this.targets.set(location.path, location);
  }

  async below(given: string): Promise<void> {
    const before = this.#found;
    const top = orElse(resolve(given), () => realpathSync(given));
    const folders = [top];
    const links: string[] = [];
    // Real paths: the folder that was given, and those outside it that links lead to.
    const tops = new Set(folders);
    while (folders.length + links.length > 0) {
      await pauseIfDue();
      if (this.#signal.aborted) return this.#fail(top, 'the run was cancelled during the search');
      const folder = folders.pop() ?? this.#follow(links.pop() ?? '', top, tops);
      if (folder === undefined) continue;
      for (const entry of this.#visit(folder, folder === top)) {
        const path = join(folder, entry.name);
        if (entry.isSymbolicLink()) links.push(path);
        else if (entry.isDirectory() && !tops.has(path)) folders.push(path);
      }
    }
    if (this.#found === before) this.#fail(top, 'there is no git repository in this folder');
  }

  /** The folder that a link leads to, unless the search covers it, or it holds the whole search. */
  #follow(link: string, top: string, tops: Set<string>): string | undefined {
    try {
      const stats = statIfThere(link);
      if (!stats && link.endsWith('.git')) this.#fail(link, 'the link leads nowhere');
      if (!stats?.isDirectory()) return undefined;
      const target = realpathSync(link);
      if (isIn(target, top) || target === dirname(target)) return undefined;
      for (let above = target; above !== dirname(above); above = dirname(above)) {
        if (tops.has(above)) return undefined;
      }
      tops.add(target);
      return target;
    } catch (error) {
      if (errorCode(error) !== 'ELOOP')
        this.#fail(link, `cannot read this: ${describeError(error)}`);
      return undefined;
    }
  }

  /** Notes the repository that a folder is or has, and gives the entries to search further. */
  #visit(folder: string, isTop: boolean): Entry[] {
    let entries: Entry[] = [];
    try {
      entries = readEntriesSync(folder);
      const isNamedSo = folder.endsWith('.git');
      if (entries.some(({ name }) => name === '.git')) {
        entries = entries.filter(({ name }) => name !== '.git');
        this.#add(followGitFolder(join(folder, '.git'), folder));
      } else if (isNamedSo && entries.length === 0) {
        this.#fail(folder, 'the folder is named like a repository, and is empty');
      } else if (
        (isNamedSo || entries.some(({ name }) => SIGNS.has(name))) &&
        isGitFolder(folder)
      ) {
        entries = entries.filter(({ name }) => !GIT_OWN.test(name));
        this.#add(
          followGitFolder(folder, basename(folder) === '.git' ? dirname(folder) : undefined),
        );
      }
    } catch (error) {
      // A folder that was deleted since it was listed hides nothing.
      const isGone = errorCode(error) === 'ENOENT' && entries.length === 0 && !isTop;
      if (!isGone) this.#fail(folder, `cannot read this: ${describeError(error)}`);
    }
    return entries;
  }

  at(path: string): void {
    try {
      this.#add(locate(path));
    } catch (error) {
      this.#fail(resolve(path), describeError(error));
    }
  }
}

export interface Places {
  /** Each is searched for repositories. */
  readonly folders?: readonly string[] | undefined;
  /** Each is a repository or a folder inside one, a pack or a bundle. */
  readonly paths?: readonly string[] | undefined;
}

/** Each repository comes once. */
export async function findTargets(
  { folders = [], paths = [] }: Places,
  signal: AbortSignal,
): Promise<Target[]> {
  const search = new Search(signal);
  for (const folder of folders) {
    if (orElse(undefined, () => statIfThere(folder))?.isFile()) search.at(folder);
    else await search.below(folder);
  }
  // A submodule whose store is in its superproject's git folder is verified with that.
  for (const path of search.targets.keys()) {
    for (const { index } of path.matchAll(/([/\\]worktrees[/\\][^/\\]+)?[/\\]modules[/\\]/g)) {
      if (search.targets.has(path.slice(0, index))) search.targets.delete(path);
    }
  }
  for (const path of paths) search.at(path);
  return [...search.targets.values()];
}
