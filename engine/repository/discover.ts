/** Finds every place where a repository keeps objects: its own store, alternates, submodules. */
import { realpath } from 'node:fs/promises';
import { join, resolve, sep } from 'node:path';
import type { ObjectFormat } from '../../native/git.ts';
import { listBundle } from './bundle.ts';
import { namesIn, readText, statIfThere, unlessMissing } from './files.ts';
import { type ConfigEntry, parseAlternates, parseConfig } from './git-text.ts';
import { Inventory } from './inventory.ts';
import {
  isGitFolder,
  type Location,
  openRepository,
  relativeTo,
  type Repository,
} from './locate.ts';
import { listStore, PARTIAL_NOTICE } from './store.ts';

const lastValue = (config: ConfigEntry[] | undefined, name: string): string | undefined =>
  config?.findLast((entry) => entry.name === name)?.value;

class Discovery {
  readonly #inventory: Inventory;
  /** Real paths, so that diamonds, cycles and symbolic links lead to each folder once. */
  readonly #seen = new Set<string>();

  constructor(inventory: Inventory) {
    this.#inventory = inventory;
  }

  #isNew(folder: string): boolean {
    if (this.#seen.has(folder)) return false;
    this.#seen.add(folder);
    return true;
  }

  #config(path: string): Promise<ConfigEntry[] | undefined> {
    return this.#inventory.reading(path, async () => {
      const text = await readText(path);
      return text === undefined ? undefined : parseConfig(text);
    });
  }

  async repository({ path, workTree }: Repository): Promise<void> {
    if (this.#isNew(path)) await this.#ownObjects(path);
    // A submodule's store is usually under `modules`, but may be in its working tree.
    if (workTree !== undefined && this.#isNew(join(workTree, '.gitmodules'))) {
      for (const { name, value } of (await this.#config(join(workTree, '.gitmodules'))) ?? []) {
        const dotGit = resolve(workTree, value, '.git');
        if (name !== 'submodule.path' || !dotGit.startsWith(workTree + sep)) continue;
        await this.#inventory.reading(dotGit, async () => {
          if (!(await statIfThere(dotGit))) return;
          const folder = await realpath(resolve(workTree, value));
          await this.repository(await openRepository(dotGit, folder));
        });
      }
    }
  }

  async #ownObjects(path: string): Promise<void> {
    const inventory = this.#inventory;
    const config = await this.#config(join(path, 'config'));
    const format = config && (lastValue(config, 'extensions.objectformat') ?? 'sha1');
    if (format !== undefined && format !== 'sha1' && format !== 'sha256') {
      const message = `the repository has the unknown object format ${JSON.stringify(format)}`;
      inventory.problems.push({ kind: 'unchecked', message, file: join(path, 'config') });
      return;
    }
    inventory.format ??= format;
    if (lastValue(config, 'extensions.partialclone') || lastValue(config, 'remote.promisor')) {
      inventory.notices.add(PARTIAL_NOTICE);
    }
    await inventory.reading(path, async () => {
      if (!(await statIfThere(join(path, 'shallow')))) return;
      inventory.notices.add(
        'This is a shallow clone. History that it does not store is not an error: connectivity is not checked.',
      );
    });

    const objects = join(path, 'objects');
    await inventory.reading(objects, async () => this.#store(await realpath(objects), format));
    await this.#modules(join(path, 'modules'));
    const workTrees = join(path, 'worktrees');
    for (const name of (await inventory.reading(workTrees, () => namesIn(workTrees))) ?? []) {
      await this.#modules(join(workTrees, name, 'modules'));
    }
  }

  async #store(directory: string, format: ObjectFormat | undefined): Promise<void> {
    if (!this.#isNew(directory)) return;
    const inventory = this.#inventory;
    await listStore(directory, format, inventory);
    const file = join(directory, 'info', 'alternates');
    for (const line of parseAlternates(
      (await inventory.reading(file, () => readText(file))) ?? '',
    )) {
      await inventory.reading(resolve(directory, line), async () => {
        const alternate = await unlessMissing(realpath(relativeTo(directory, line)));
        if (alternate !== undefined) return this.#store(alternate, format);
        const message = `the alternate object store ${line} does not exist`;
        inventory.problems.push({ kind: 'unchecked', message, file });
      });
    }
  }

  /** A submodule's name may hold slashes, so its store can be at any depth. */
  async #modules(folder: string): Promise<void> {
    await this.#inventory.reading(folder, async () => {
      if (!(await statIfThere(folder))?.isDirectory()) return;
      if (await isGitFolder(folder)) return this.repository(await openRepository(folder));
      if (!this.#isNew(await realpath(folder))) return;
      for (const name of await namesIn(folder)) await this.#modules(join(folder, name));
    });
  }
}

/** Never fails: what cannot be read is among the inventory's problems. */
export async function discover(location: Location, signal?: AbortSignal): Promise<Inventory> {
  const inventory = new Inventory(signal);
  const { path } = location;
  if (location.kind === 'repository') {
    await new Discovery(inventory).repository(location);
  } else if (location.kind === 'bundle') {
    await inventory.reading(path, () => listBundle(path, inventory));
  } else {
    const index = path.replace(/\.pack$/, '.idx');
    const indexed = index !== path && (await inventory.reading(index, () => statIfThere(index)));
    await inventory.addPack({ path, start: 0, index: indexed ? index : undefined });
  }
  return inventory;
}
