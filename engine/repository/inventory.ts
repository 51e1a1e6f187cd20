/** What there is to check, and what was noticed while finding it. */
import type { History, LooseFiles, ObjectFormat, PackFiles } from '../../native/git.ts';
import { orElse, statIfThere } from './files.ts';
import { Notes } from './notes.ts';
import type { Problem } from './problem.ts';
import type { Root } from './refs/roots.ts';

/** Notes about stores, some of which may hold objects, or have alternates, that nobody could list. */
export class StoreNotes extends Notes {
  readonly partlyUnknown = new Set<string>();

  /** For a file without which it cannot be known what `store` holds. */
  readingStore<Result>(store: string, file: string, read: () => Result): Result | undefined {
    try {
      return read();
    } catch (error) {
      this.unreadable(file, error);
      this.partlyUnknown.add(store);
      return undefined;
    }
  }

  add({ problems, notices = [] }: { problems: Problem[]; notices?: string[] }): void {
    for (const problem of problems) this.problems.push(problem);
    this.notices.push(...notices);
  }
}

export type SizedPack = PackFiles & { readonly bytes: number };

/** What a loose object is taken to weigh beside a pack, which saves looking at each file. */
const LOOSE_OBJECT_BYTES = 4096;

export const weightOf = (files: SizedPack | LooseFiles): number =>
  'ids' in files ? files.ids.length * LOOSE_OBJECT_BYTES : files.bytes;

/** The files of one store at one moment. */
export class Listing extends StoreNotes {
  readonly packs: SizedPack[] = [];
  readonly loose: LooseFiles[] = [];
  /** Files that are no part of a repository. */
  readonly litter: string[] = [];
  /** Files that git derives from the objects, and can make again. */
  readonly derived: string[] = [];

  addPack(files: PackFiles): this {
    // The reader reports a pack that cannot be opened.
    const stats = orElse(undefined, () => statIfThere(files.path));
    this.packs.push({ ...files, bytes: stats?.size ?? 0 });
    return this;
  }
}

/** A place that holds objects: a folder of them, or a pack or bundle by itself. */
export interface Store {
  readonly path: string;
  readonly format: ObjectFormat | undefined;
  readonly list: () => Listing | Promise<Listing>;
  /** Of a quarantine: the stores of the repository that the push is for. */
  readonly pushedTo?: readonly string[] | undefined;
}

export const storeOfPack = (files: PackFiles): Store => ({
  path: files.path,
  format: files.format,
  list: () => new Listing().addPack(files),
});

/** A repository or bundle: where git would look for its objects, and which ones it must have. */
export interface Holder {
  readonly path: string;
  readonly format: ObjectFormat | undefined;
  /** Its own comes first. */
  readonly stores: readonly string[];
  readonly workTree?: string | undefined;
  readonly isBundle?: boolean;
  /** Left out if the refs were not read. The first `refs` roots are refs, and `repeats` more have their ids. */
  readonly history?: Pick<History, 'grafts' | 'partial'> & {
    roots: Root[];
    refs: number;
    repeats?: number;
  };
}

/** All that one path stands for. */
export class Inventory extends StoreNotes {
  format: ObjectFormat | undefined;
  readonly stores = new Map<string, Store>();
  /** Submodules come after the repository that has them. */
  readonly holders: Holder[] = [];

  addStore(store: Store): this {
    if (!this.stores.has(store.path)) this.stores.set(store.path, store);
    return this;
  }
}
