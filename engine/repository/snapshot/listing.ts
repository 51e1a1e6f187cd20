/** Sorts the files of one objects folder into objects, derived files and litter. */
import { join } from 'node:path';
import type { Holdings, LooseFiles, ObjectFormat, PackFiles } from '../../../native/git.ts';
import { orElse } from '../../errors.ts';
import { readdirSync, statSync } from '../../file-system.ts';
import { Notes } from '../faults.ts';
import { isId } from '../formats/bytes.ts';
import { firstBytes, isSameFile, namesIn, noteOldLock, pauseIfDue } from './files.ts';

/** A place that holds objects: a folder of them, or a `pack` or bundle by itself. */
export interface Store {
  readonly path: string;
  readonly format: ObjectFormat | undefined;
  readonly pack?: PackFiles;
  /** Whether its links are checked. A quarantine's are not, since git checks them before it runs a hook. */
  readonly hasRefs?: true;
  /** The stores that git searches from this one, itself first. Left out if they are not all known. */
  readonly sees?: readonly string[];
  /** Of a quarantine: the stores of the repository that the push is for. */
  readonly pushedTo?: readonly string[];
}

export type SizedPack = PackFiles & { readonly bytes: number };
/** What the reader checks in one task. */
export type Files = SizedPack | LooseFiles;

/** The assumed size of a loose object, for progress and scheduling. It saves a stat of each file. */
const LOOSE_OBJECT_BYTES = 4096;

export const weightOf = (files: Files): number =>
  'ids' in files ? files.ids.length * LOOSE_OBJECT_BYTES : files.bytes;

/** The files of one store at one moment. */
export class Listing extends Notes {
  readonly packs: SizedPack[] = [];
  readonly loose: LooseFiles[] = [];
  /** Files that are no part of a repository. */
  readonly litter: string[] = [];
  /** Files that git derives from the objects, and can make again. */
  readonly derived: string[] = [];

  addPack(files: PackFiles): this {
    // A failed stat is ignored here, because the reader reports a pack that it cannot open.
    this.packs.push({ ...files, bytes: orElse(0, () => statSync(files.path).size) });
    return this;
  }
}

/** The objects that git can see in some stores. */
export const holdingsOf = (listings: readonly Listing[]): Holdings => ({
  loose: listings.flatMap(({ loose }) => loose).filter(({ invisible }) => !invisible),
  packs: listings.flatMap(({ packs }) => packs).filter(({ index }) => index !== undefined),
});

export const listHoldings = async (stores: readonly string[], format: Store['format']) =>
  holdingsOf(await Promise.all(stores.map((path) => listStore({ path, format }))));

/** The names that git gives a file while it is writing it. */
const UNFINISHED = /^(tmp_|\.tmp-)/;
const DERIVED = /^(multi-pack-index|commit-graph)|^(?!\._).*\.(bitmap|rev|mtimes)$/s;
const APPLE_DOUBLE = '\x00\x05\x16\x07';

export const loosePath = (store: string, id: string): string =>
  join(store, id.slice(0, 2), id.slice(2));

/** Whether a file is an AppleDouble "._NAME", in which macOS keeps the attributes of NAME. */
const isAppleTwin = (folder: string, name: string): boolean =>
  name.startsWith('._') &&
  orElse('', () => firstBytes(join(folder, name))).startsWith(APPLE_DOUBLE);

async function listLoose(store: string, names: string[], listing: Listing, signal?: AbortSignal) {
  const groups = (['sha1', 'sha256'] as const).flatMap((format) =>
    [false, true].map((invisible) => ({
      directory: store,
      format,
      invisible,
      ids: Array<string>(),
    })),
  );
  for (const name of names) {
    await pauseIfDue();
    if (signal?.aborted) return;
    const path = join(store, name);
    if (!/^[\da-f]{2}$/i.test(name)) {
      noteOldLock(path, listing);
      if (!['pack', 'info', 'loose-object-idx'].includes(name)) listing.litter.push(path);
      continue;
    }
    for (const rest of listing.reading(path, () => namesIn(path), store) ?? []) {
      const id = name + rest;
      const lowerCase = id.toLowerCase();
      // git asks for the name in lower case, which finds a file with capitals only where case is ignored.
      const isSeen = id === lowerCase || isSameFile(join(path, rest), loosePath(store, lowerCase));
      const group = groups.find(
        ({ format, invisible }) => invisible !== isSeen && isId(id, format),
      );
      if (group) group.ids.push(id);
      else listing.litter.push(join(path, rest));
    }
  }
  listing.loose.push(...groups.filter(({ ids }) => ids.length > 0));
}

/** Adds a derived file, unless it is a lock. A chain is a folder, so its lock is looked for inside. */
function addDerived(path: string, listing: Listing): void {
  const chain = /(commit-graph(?=s$)|multi-pack-index(?=\.d$))/.exec(path)?.[0];
  if (chain) noteOldLock(join(path, `${chain}-chain.lock`), listing);
  if (!noteOldLock(path, listing)) listing.derived.push(path);
}

function listPacks(store: string, format: ObjectFormat | undefined, listing: Listing): void {
  const folder = join(store, 'pack');
  const names = new Set(listing.reading(folder, () => namesIn(folder), store));
  for (const name of names) {
    const path = join(folder, name);
    const stem = name.replace(/\.[^.]*$/, '');
    const [hasPack, hasIndex] = [names.has(`${stem}.pack`), names.has(`${stem}.idx`)];
    // git serves any pack that has an index, whatever its name.
    const isLitter =
      isAppleTwin(folder, hasIndex ? `${stem}.idx` : name) ||
      (UNFINISHED.test(name) && !(hasPack && hasIndex));
    if (isLitter) {
      listing.litter.push(path);
    } else if (name.endsWith('.pack')) {
      const index = hasIndex ? join(folder, `${stem}.idx`) : undefined;
      if (!index) listing.observations.push({ type: 'unindexed', file: path });
      const promisor = names.has(`${stem}.promisor`);
      listing.addPack({ path, start: 0, format, index, promisor, inRepository: true });
    } else if (DERIVED.test(name)) {
      addDerived(path, listing);
    } else if (!hasPack || !/\.(idx|keep|promisor)$/.test(name)) {
      listing.litter.push(path);
    }
  }
}

export async function listStore(of: Store, signal?: AbortSignal): Promise<Listing> {
  const { path: store, format, pack } = of;
  const listing = new Listing();
  if (pack) return listing.addPack(pack);
  const names = listing.reading(store, () => readdirSync(store), store);
  if (!names) return listing;
  // Loose objects are listed before packs, so that one which `git gc` packs meanwhile is seen at least once.
  await listLoose(store, names.sort(), listing, signal);
  listPacks(store, format, listing);
  const info = join(store, 'info');
  for (const name of listing.reading(info, () => namesIn(info)) ?? []) {
    if (DERIVED.test(name)) addDerived(join(info, name), listing);
  }
  return listing;
}
