/** The repositories and object stores of one path: its repository, the submodules of that, and all their alternates. */
import { join, sep } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import { realpathSync } from '../../file-system.ts';
import { resolve } from '../../paths.ts';
import { Notes } from '../faults.ts';
import { type BundleHeader, parseBundleHeader } from '../formats/bundle.ts';
import { type ConfigEntry, parseConfig } from '../formats/config.ts';
import { Malformed } from '../formats/flaw.ts';
import { Alternates } from './alternates.ts';
import { ifThere, namesIn, readText, statIfThere, withFile } from './files.ts';
import { readFormat, type RepositoryFormat } from './format.ts';
import { listStore, type Files, type Store } from './listing.ts';
import { followGitFolder, isGitFolder, type RepositoryLocation, type Target } from './locate.ts';

export interface Repository {
  /** The git folder. */
  readonly path: string;
  readonly workTree: string | undefined;
  /** Undefined if git does not open it. */
  readonly format: RepositoryFormat | undefined;
  /** The paths of its object stores, its own first. It is empty if `objects` is lost. */
  readonly stores: readonly string[];
}

/** The layout of one path. It leaves out refs and the stores' files, which are many and change often, and are read when checked. */
export class Graph extends Notes {
  readonly target: Target;
  /** Submodules come after the repository that has them. */
  readonly repositories: Repository[] = [];
  readonly stores = new Map<string, Store>();
  format: ObjectFormat | undefined;
  bundle: BundleHeader | undefined;
  readonly #alternates = new Alternates();
  /** Real paths, so that diamonds, cycles and symbolic links lead to each folder once. */
  readonly #seen = new Set<string>();

  /** Never fails: what cannot be read is among its faults. */
  constructor(target: Target) {
    super();
    this.target = target;
    const { path } = target;
    if ('fault' in target) this.faults.push(target.fault);
    else if (target.kind === 'repository') this.#repository(target);
    else if (target.kind === 'bundle') this.reading(path, () => this.#bundle(path));
    else this.stores.set(path, { path, format: target.format, pack: { ...target, start: 0 } });
  }

  /** The last store that the repository borrows from, or else its own. Its forks have the same one. */
  get pool(): string | undefined {
    return this.repositories[0]?.stores.at(-1);
  }

  #isNew(folder: string): boolean {
    return this.#seen.size < this.#seen.add(folder).size;
  }

  #bundle(file: string): void {
    const header = withFile(file, (bytes) => parseBundleHeader(bytes, file));
    const { flaw, offset, format, prerequisites, isFiltered } = header;
    if (isFiltered) this.observations.push({ type: 'filtered-bundle' });
    if (flaw) return void this.faults.push({ type: 'bundle', file, flaw, offset });
    if (prerequisites > 0)
      this.faults.push({ type: 'incremental-bundle', file, count: prerequisites, offset: 0 });
    this.bundle = header;
    this.format = format;
    // A filtered or incremental bundle must hold its tips, but not all that they link to.
    const pack = { path: file, start: offset, format, promisor: isFiltered || prerequisites > 0 };
    this.stores.set(file, { path: file, format, pack, hasRefs: true });
  }

  #repository({ path, workTree, objects, quarantine, alternates = [] }: RepositoryLocation): void {
    if (this.#isNew(path)) {
      const format = readFormat(path, this, workTree);
      this.format ??= format?.objects;
      if (quarantine !== undefined) {
        const extra = [join(path, 'objects'), ...alternates];
        const pushedTo = this.#alternates.storesOf(quarantine, extra, new Notes()).slice(1);
        return void this.stores.set(quarantine, {
          path: quarantine,
          format: this.format,
          pushedTo,
        });
      }
      if (format?.partial) this.observations.push({ type: 'partial-clone' });
      const lfs = join(path, 'lfs', 'objects');
      if (this.#children(lfs).length > 0) this.observations.push({ type: 'lfs', file: lfs });
      const stores = this.#storesOf(objects ?? join(path, 'objects'), alternates, format?.objects);
      this.repositories.push({ path, workTree, format, stores });
      const folders = [path, ...this.#children(join(path, 'worktrees'))];
      for (const folder of folders) this.#modules(join(folder, 'modules'));
    }
    if (workTree !== undefined) this.#modulesInWorkTree(workTree);
  }

  #storesOf(file: string, alternates: readonly string[], format?: ObjectFormat): string[] {
    const own = this.reading(file, () => ifThere(() => realpathSync(file)) ?? null);
    if (own === null) this.faults.push({ type: 'objects-folder', file });
    const stores = own ? this.#alternates.storesOf(own, alternates, this) : [];
    for (const path of stores.filter((each) => !this.stores.has(each))) {
      const notes = new Notes();
      const sees = this.#alternates.storesOf(path, [], notes);
      const isKnown = notes.faults.length === 0 && sees.every((each) => stores.includes(each));
      this.stores.set(path, { path, format, hasRefs: true, ...(isKnown && { sees }) });
    }
    return stores;
  }

  /** The paths in a folder, if it is one. */
  #children(folder: string): string[] {
    const list = (): string[] => (statIfThere(folder)?.isDirectory() ? namesIn(folder) : []);
    return this.reading(folder, list)?.map((name) => join(folder, name)) ?? [];
  }

  /** Adds the submodules below a `modules` folder. A name may hold slashes, so they can be at any depth. */
  #modules(folder: string): void {
    this.reading(folder, () => {
      if (!statIfThere(folder)?.isDirectory()) return;
      if (isGitFolder(folder)) return this.#repository(followGitFolder(folder));
      if (!this.#isNew(realpathSync(folder))) return;
      for (const child of this.#children(folder)) this.#modules(child);
    });
  }

  /** Adds the submodules that .gitmodules lists, since a git folder may be in the working tree and not under `modules`. */
  #modulesInWorkTree(workTree: string): void {
    const file = join(workTree, '.gitmodules');
    if (!this.#isNew(file)) return;
    let entries: ConfigEntry[] = [];
    try {
      entries = parseConfig(this.reading(file, () => readText(file)) ?? '');
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      // A malformed .gitmodules is only a notice, since it is a working file and may be in the middle of a merge.
      this.observations.push({ type: 'gitmodules', file, flaw: error.flaw });
    }
    for (const { name, value = '' } of entries) {
      const folder = resolve(workTree, value);
      if (!/^submodule\..*\.path$/s.test(name) || !folder.startsWith(workTree + sep)) continue;
      const dotGit = join(folder, '.git');
      this.reading(dotGit, () => {
        if (statIfThere(dotGit)) this.#repository(followGitFolder(dotGit, realpathSync(folder)));
      });
    }
  }
}

/** Every pack and list of loose objects of a location, for callers that sample or race and do not verify. */
export async function listFiles(target: Target, signal?: AbortSignal): Promise<Files[]> {
  const stores = [...new Graph(target).stores.values()];
  const listings = await Promise.all(stores.map((store) => listStore(store, signal)));
  return [...listings.flatMap(({ loose }) => loose), ...listings.flatMap(({ packs }) => packs)];
}
