/** Finds a repository's roots, and every place where it keeps objects: alternates and submodules too. */
import { join, sep } from 'node:path';
import type { LooseFiles, ObjectFormat } from '../../native/git.ts';
import { describeError } from '../errors.ts';
import { realpathSync } from '../file-system.ts';
import { resolve } from '../paths.ts';
import { storesOf } from './alternates.ts';
import { listBundle } from './bundle.ts';
import { readFormat, type RepositoryFormat } from './config/format.ts';
import { parseConfig } from './config/syntax.ts';
import { ifThere, namesIn, readText, statIfThere } from './files.ts';
import { type Holder, Inventory, type SizedPack, storeOfPack } from './inventory.ts';
import { followGitFolder, isGitFolder, type Location, type Repository } from './locate.ts';
import { readRoots } from './refs/roots.ts';
import { listStore } from './store.ts';

export interface DiscoverOptions {
  /** Also read the refs. */
  readonly links?: boolean;
  readonly signal?: AbortSignal | undefined;
}

class Discovery {
  readonly #inventory: Inventory;
  readonly #options: DiscoverOptions;
  /** Real paths, so that diamonds, cycles and symbolic links lead to each folder once. */
  readonly #seen = new Set<string>();

  constructor(inventory: Inventory, options: DiscoverOptions) {
    this.#inventory = inventory;
    this.#options = options;
  }

  #isNew(folder: string): boolean {
    if (this.#seen.has(folder) || this.#options.signal?.aborted) return false;
    this.#seen.add(folder);
    return true;
  }

  /** Undefined for a repository that git does not open. */
  #formatOf(path: string): RepositoryFormat | undefined {
    const read = readFormat(path);
    this.#inventory.add(read);
    this.#inventory.format ??= read.format?.objects;
    return read.format;
  }

  #addStore(path: string, format: ObjectFormat | undefined, pushedTo?: string[]): void {
    const list = (): ReturnType<typeof listStore> => listStore(path, format, this.#options.signal);
    this.#inventory.addStore({ path, format, list, pushedTo });
  }

  async repository(repository: Repository): Promise<void> {
    const { path, workTree, quarantine, alternates = [] } = repository;
    if (quarantine !== undefined) {
      const pushedTo = [join(path, 'objects'), ...alternates];
      return this.#addStore(quarantine, this.#formatOf(path)?.objects, pushedTo);
    }
    if (this.#isNew(path)) {
      await this.#holder(repository);
      const folders = [path, ...this.#children(join(path, 'worktrees'))];
      for (const folder of folders) await this.#modules(join(folder, 'modules'));
    }
    if (workTree !== undefined) await this.#modulesInWorkTree(workTree);
  }

  async #holder({ path, workTree, objects, alternates = [] }: Repository): Promise<void> {
    const inventory = this.#inventory;
    const format = this.#formatOf(path);
    if (format?.partial) {
      inventory.notices.push(
        'This is a partial clone. Objects that its remote has promised are no gap in its connectivity.',
      );
    }
    const file = objects ?? join(path, 'objects');
    const own = inventory.reading(file, () => ifThere(() => realpathSync(file)) ?? null);
    if (own === null) {
      const message = 'the objects folder is missing';
      inventory.problems.push({ kind: 'corrupt', cause: 'objects-folder', message, file });
    }
    const stores = own ? storesOf(own, alternates, inventory) : [];
    for (const store of stores) this.#addStore(store, format?.objects);
    let holder: Holder = { path, format: format?.objects, stores, workTree };
    if (this.#options.links && format && own) {
      const { roots, refs, repeats, grafts, ...notes } = await readRoots(path, format);
      inventory.add(notes);
      if (notes.partlyUnknown) inventory.partlyUnknown.add(own);
      holder = { ...holder, history: { roots, refs, repeats, grafts, partial: format.partial } };
    }
    inventory.holders.push(holder);
  }

  /** The paths in a folder, if it is one. */
  #children(folder: string): string[] {
    const list = (): string[] => (statIfThere(folder)?.isDirectory() ? namesIn(folder) : []);
    return this.#inventory.reading(folder, list)?.map((name) => join(folder, name)) ?? [];
  }

  /** A submodule's name may hold slashes, so its store can be at any depth. */
  async #modules(folder: string): Promise<void> {
    const found = this.#inventory.reading(folder, () => {
      if (!statIfThere(folder)?.isDirectory()) return [];
      if (isGitFolder(folder)) return followGitFolder(folder);
      return this.#isNew(realpathSync(folder)) ? this.#children(folder) : [];
    });
    if (found && !Array.isArray(found)) return this.repository(found);
    for (const child of found ?? []) await this.#modules(child);
  }

  /** A submodule's store is usually under `modules`, but may be in its working tree. */
  async #modulesInWorkTree(workTree: string): Promise<void> {
    const file = join(workTree, '.gitmodules');
    if (!this.#isNew(file)) return;
    const text = this.#inventory.reading(file, () => readText(file));
    let paths: string[] = [];
    try {
      paths = parseConfig(text ?? '').flatMap(({ name, value }) =>
        value !== undefined && /^submodule\..*\.path$/s.test(name) ? resolve(workTree, value) : [],
      );
    } catch (error) {
      // It is a file of the working tree, and may well be in the middle of a merge.
      this.#inventory.notices.push(
        `Submodules were not looked for by ${file}: ${describeError(error)}.`,
      );
    }
    for (const folder of paths.filter((path) => path.startsWith(workTree + sep))) {
      const dotGit = join(folder, '.git');
      const module = this.#inventory.reading(
        dotGit,
        () => statIfThere(dotGit) && followGitFolder(dotGit, realpathSync(folder)),
      );
      if (module) await this.repository(module);
    }
  }
}

/** Never fails: what cannot be read is among the inventory's problems. */
export async function discover(
  location: Location,
  options: DiscoverOptions = {},
): Promise<Inventory> {
  const inventory = new Inventory();
  const { path } = location;
  if (location.kind === 'repository') {
    await new Discovery(inventory, options).repository(location);
  } else if (location.kind === 'bundle') {
    await listBundle(path, options.links ?? false, inventory).catch((error: unknown) =>
      inventory.unreadable(path, error),
    );
  } else {
    const index = path.replace(/\.pack$/, '.idx');
    const indexed = index !== path && inventory.reading(index, () => statIfThere(index));
    inventory.addStore(storeOfPack({ path, start: 0, index: indexed ? index : undefined }));
  }
  return inventory;
}

/** Every pack and list of loose objects, for those who only read some. */
export async function listFiles(
  location: Location,
  signal?: AbortSignal,
): Promise<(LooseFiles | SizedPack)[]> {
  const { stores } = await discover(location, { signal });
  const listings = await Promise.all(Array.from(stores.values(), async ({ list }) => list()));
  return [...listings.flatMap(({ loose }) => loose), ...listings.flatMap(({ packs }) => packs)];
}
