/** Sorts the files of one objects folder into objects, derived files and litter. */
import { join } from 'node:path';
import type { ObjectFormat } from '../../native/git.ts';
import { readdirSync, statSync } from '../file-system.ts';
import { firstBytes, namesIn, orElse } from './files.ts';
import { Listing } from './inventory.ts';
import { pauseIfDue } from './pause.ts';

/** The names that git gives a file while it is writing it. */
const UNFINISHED = /^(tmp_|\.tmp-)/;
const DERIVED = /^(multi-pack-index|commit-graph)|^(?!\._).*\.(bitmap|rev|mtimes)$/s;
const APPLE_DOUBLE = '\x00\x05\x16\x07';

export const loosePath = (store: string, id: string): string =>
  join(store, id.slice(0, 2), id.slice(2));

/** macOS puts a file's attributes in a twin, whose name ends as the file's does. */
const isAppleTwin = (folder: string, name: string): boolean =>
  name.startsWith('._') &&
  orElse('', () => firstBytes(join(folder, name))).startsWith(APPLE_DOUBLE);

async function listLoose(
  store: string,
  names: string[],
  listing: Listing,
  signal?: AbortSignal,
): Promise<void> {
  const [visible, invisible]: [string[], string[]] = [[], []];
  for (const name of names) {
    await pauseIfDue();
    if (signal?.aborted) return;
    const path = join(store, name);
    if (!/^[\da-f]{2}$/i.test(name)) {
      if (!['pack', 'info', 'loose-object-idx'].includes(name)) listing.litter.push(path);
      continue;
    }
    for (const rest of listing.readingStore(store, path, () => namesIn(path)) ?? []) {
      const [id, lowerCase] = [name + rest, (name + rest).toLowerCase()];
      if (!/^([\da-f]{38}|[\da-f]{62})$/i.test(rest)) listing.litter.push(join(path, rest));
      else if (id === lowerCase) visible.push(id);
      // git asks for the name in lower case, which finds this file only where case is ignored.
      else if (isSameFile(loosePath(store, id), loosePath(store, lowerCase))) visible.push(id);
      else invisible.push(id);
    }
  }
  for (const [format, digits] of [
    ['sha1', 40],
    ['sha256', 64],
  ] as const) {
    for (const list of [visible, invisible]) {
      const ids = list.filter((id) => id.length === digits);
      if (ids.length > 0)
        listing.loose.push({ directory: store, format, ids, invisible: list === invisible });
    }
  }
}

function isSameFile(...paths: [string, string]): boolean {
  const [a, b] = paths.map((path) => orElse(undefined, () => statSync(path, { bigint: true })));
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

function listPacks(store: string, format: ObjectFormat | undefined, listing: Listing): void {
  const folder = join(store, 'pack');
  const names = new Set(listing.readingStore(store, folder, () => namesIn(folder)));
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
      if (!index) listing.notices.push(`${path} has no index, so git cannot see its objects.`);
      const promisor = names.has(`${stem}.promisor`);
      listing.addPack({
        path,
        start: 0,
        format,
        index,
        promisor,
        inRepository: true,
      });
    } else if (DERIVED.test(name)) {
      listing.derived.push(path);
    } else if (!hasPack || !/\.(idx|keep|promisor)$/.test(name)) {
      listing.litter.push(path);
    }
  }
}

export async function listStore(
  store: string,
  format: ObjectFormat | undefined,
  signal?: AbortSignal,
): Promise<Listing> {
  const listing = new Listing();
  const names = listing.readingStore(store, store, () => readdirSync(store));
  if (!names) return listing;
  // Loose objects come first. One that `git gc` packs meanwhile is then seen at least once.
  await listLoose(store, names.sort(), listing, signal);
  listPacks(store, format, listing);
  const info = join(store, 'info');
  for (const name of listing.reading(info, () => namesIn(info)) ?? []) {
    if (DERIVED.test(name)) listing.derived.push(join(info, name));
  }
  return listing;
}
