/** Finds every repository below some folders. */
import { basename, dirname, join, relative } from 'node:path';
import { describeError, errorCode, orElse } from '../../errors.ts';
import { type Entry, readEntriesSync, realpathSync } from '../../file-system.ts';
import { resolve } from '../../paths.ts';
import { slashed } from '../../shell-words.ts';
import type { Fault } from '../faults.ts';
import { matchesGlob } from '../formats/glob.ts';
import { isIn, pauseIfDue, statIfThere } from './files.ts';
import { atGitFolder, followGitFolder, isGitFolder, locate, type Target } from './locate.ts';

export interface Places {
  /** Each is searched for repositories. */
  readonly folders?: readonly string[] | undefined;
  /** Each is a repository or a folder inside one, a pack or a bundle. */
  readonly paths?: readonly string[] | undefined;
}

/** The folders that a system keeps for itself on a volume, and that only its administrator may read. */
const SYSTEM_OWN =
  /^(lost\+found|\.Trash(es|-\d+)|\.fseventsd|\.Spotlight-V100|System Volume Information|\$RECYCLE\.BIN)$/;
/** The entries that suggest a git folder. A folder with none, whose name does not end in ".git", is not examined. */
const SIGNS = new Set(['HEAD', 'objects', 'refs', 'packed-refs', 'config']);
/** git's own subfolders, which the search skips. Any other subfolder of a git folder may hold a repository. */
const GIT_OWN =
  /^(objects|refs|reftable|logs|hooks|info|worktrees|modules|lfs|rr-cache|damaged-\d{8}T.*)$/;

class Search {
  readonly targets = new Map<string, Target>();
  readonly #signal: AbortSignal;
  readonly #exclude: readonly string[];
  #found = 0;

  constructor(signal: AbortSignal, exclude: readonly string[]) {
    this.#signal = signal;
    this.#exclude = exclude.map((glob) => slashed(glob).replaceAll(/^\.(?=\/)|\/+$/g, ''));
  }

  #add(target: Target): void {
    this.#found++;
    // Of a repository's working trees the main one is preferred, since the submodules are found through it.
    const isMain = 'workTree' in target && target.workTree === dirname(target.path);
    if (isMain || 'fault' in target || !this.targets.has(target.path))
      this.targets.set(target.path, target);
  }

  #fail(fault: Fault): void {
    this.#add({ path: fault.file, fault });
  }

  /** As in gitignore(5), a pattern with no slash matches a name at any depth. Any other matches from `top`, or the whole path. */
  #isExcluded(path: string, given: string, top: string): boolean {
    return this.#exclude.some((glob) => {
      if (!glob.includes('/')) return matchesGlob(glob, basename(path));
      const below = relative(top, path);
      if (matchesGlob(glob.replace(/^\//, ''), slashed(below))) return true;
      const spellings = [path, join(given, below), resolve(given, below)];
      return spellings.some((each) => matchesGlob(glob, slashed(each)));
    });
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
      if (this.#signal.aborted) return this.#fail({ type: 'search-cancelled', file: top });
      const folder = folders.pop() ?? this.#follow(links.pop() ?? '', top, tops);
      if (folder === undefined) continue;
      for (const entry of this.#visit(folder, folder === top)) {
        const path = join(folder, entry.name);
        if (this.#isExcluded(path, given, top)) continue;
        if (entry.isSymbolicLink()) links.push(path);
        else if (entry.isDirectory() && !tops.has(path)) folders.push(path);
      }
    }
    if (this.#found === before) this.#fail({ type: 'no-repository', file: top });
  }

  /** The folder that a link leads to, unless the search covers it, or it holds the whole search. */
  #follow(link: string, top: string, tops: Set<string>): string | undefined {
    try {
      const stats = statIfThere(link);
      if (!stats && link.endsWith('.git')) this.#fail({ type: 'broken-link', file: link });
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
        this.#fail({ type: 'unreadable', file: link, reason: describeError(error) });
      return undefined;
    }
  }

  /** Notes the repository that a folder is or has, and gives the entries to search further. */
  #visit(folder: string, isTop: boolean): Entry[] {
    let entries: Entry[] = [];
    try {
      entries = readEntriesSync(folder);
      const isNamedSo = folder.endsWith('.git');
      const isSuspect = isNamedSo || entries.some(({ name }) => SIGNS.has(name));
      if (entries.some(({ name }) => name === '.git')) {
        entries = entries.filter(({ name }) => name !== '.git');
        this.#add(followGitFolder(join(folder, '.git'), folder));
      } else if (isNamedSo && entries.length === 0) {
        this.#fail({ type: 'empty-repository', file: folder });
      } else if (isSuspect && isGitFolder(folder)) {
        entries = entries.filter(({ name }) => !GIT_OWN.test(name));
        this.#add(atGitFolder(folder));
      }
    } catch (error) {
      // A folder that was deleted since it was listed hides nothing.
      const isHarmless = errorCode(error) === 'ENOENT' || SYSTEM_OWN.test(basename(folder));
      if (isHarmless && entries.length === 0 && !isTop) return [];
      this.#fail({ type: 'unreadable', file: folder, reason: describeError(error) });
    }
    return entries;
  }

  at(path: string): void {
    try {
      this.#add(locate(path));
    } catch (error) {
      this.#fail({ type: 'not-located', file: resolve(path), reason: describeError(error) });
    }
  }
}

/** Finds the targets in and below these places, each repository once. */
export async function findTargets(
  { folders = [], paths = [] }: Places,
  signal: AbortSignal,
  exclude: readonly string[] = [],
): Promise<Target[]> {
  const search = new Search(signal, exclude);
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
