/** Damaged and lost packs, and their indexes. */
import { basename, dirname, join } from 'node:path';
import type { Fault } from '../faults.ts';
import { namesIfThere, namesIn, OpenFile, readBytes, statIfThere } from '../snapshot/files.ts';
import { ATTIC, temporaryFolder } from './disk.ts';
import { copiesOf, soundEntries, unbuilt } from './entries.ts';
import { idsOf, lacking } from './git.ts';
import { idsIn, idsListedIn, indexAt, stemsIn } from './listed.ts';
import { indexed, NewPack } from './new-pack.ts';
import { oidsOf, type Site, type Task } from './site.ts';

/** The files that say how git is to treat a pack, and so pass to its replacement. */
const MARKS = ['keep', 'promisor'];

/** Moves a pack's files to the attic. A multi-pack index names the pack, so it is moved first and then written anew. */
async function retire(site: Site, stem: string, store: string): Promise<void> {
  const indexes = namesIn(dirname(stem)).filter((name) => name.startsWith('multi-pack-index'));
  site.disk.setAside(...indexes.map((name) => join(dirname(stem), name)));
  const endings = ['pack', 'idx', 'rev', 'bitmap', 'mtimes', ...MARKS];
  site.disk.setAside(...endings.map((ending) => `${stem}.${ending}`));
  // git would copy the faults of another pack's index into the new one.
  const others = site
    .of('stored')
    .filter(({ file }) => file.endsWith('.idx') && file !== `${stem}.idx`);
  if (indexes.length > 0 && others.length === 0)
    await site.gitOn(store)(['multi-pack-index', 'write']);
}

/**
 * Gives the store a sound pack in place of the one at `stem`. It has the entries that are sound, and
 * for the rest what the clones or git can supply. Of a pack that is no longer `inUse`, it takes only
 * what the store lacks. A pack stays in use while an object in it is `needed` and cannot be had.
 */
async function salvage(
  site: Site,
  stem: string,
  store: string,
  inUse: boolean,
  needed: readonly string[] = [],
): Promise<boolean> {
  const index = indexAt(stem);
  const sources = [...site.sources, site.objects];
  const pack = statIfThere(`${stem}.pack`) && new OpenFile(`${stem}.pack`);
  try {
    let wanted = idsListedIn(index, site.format.objects);
    let entries = pack ? soundEntries(pack, index, wanted, site.format.objects) : [];
    if (pack && entries.length === 0) {
      // Without an index that has CRCs, git unpacks as far as it can.
      const unpacked = temporaryFolder(store);
      await site.gitOn(unpacked)(['unpack-objects', '-q', '-r'], pack.read(0, 2 ** 31 - 1));
      wanted = wanted.concat(idsIn(unpacked, site.format.objects));
      sources.push(site.gitOn(unpacked));
    }
    if (!inUse) {
      const lacked = new Set((wanted = await lacking(site.objects, wanted)));
      entries = entries.filter(({ id }) => lacked.has(id));
    }
    const sound = new Set(idsOf(entries));
    const absent = wanted
      .concat(inUse ? [] : entries.flatMap(({ base }) => base ?? []))
      .filter((id) => !sound.has(id));
    const fresh = await new NewPack(site, store).take(
      [...unbuilt(entries, absent, new Set())],
      sources,
    );
    const lost = unbuilt(entries, absent, fresh.ids);
    if (needed.some((id) => lost.has(id)) || (!inUse && wanted.every((id) => lost.has(id))))
      return false;
    const copied = entries.filter(({ id }) => !lost.has(id) && !fresh.ids.has(id));
    const marks = Object.fromEntries(
      MARKS.map((ending) => [ending, readBytes(`${stem}.${ending}`)]),
    );
    const made = await fresh.install(marks, copied.length, pack ? copiesOf(pack, copied) : []);
    if (inUse && made !== stem) await retire(site, stem, store);
    return true;
  } finally {
    pack?.close();
  }
}

async function indexAgain(site: Site, stem: string, store: string): Promise<boolean> {
  const index = join(temporaryFolder(store), 'new.idx');
  if (!(await indexed(site, `${stem}.pack`, index))) return salvage(site, stem, store, true);
  site.disk.place(index, `${stem}.idx`, 0o444);
  return true;
}

const corrupt = (site: Site): Fault<'stored'>[] =>
  site.of('stored').filter(({ finding }) => finding.kind === 'corrupt');

/** The packs that have to be written anew. */
export const damagedPacks = (site: Site): string[] => [
  ...new Set(corrupt(site).flatMap(({ file, pack }) => (file === pack ? pack : []))),
];

/** The packs whose index is damaged or gone. */
export const unindexedPacks = (site: Site): string[] => [
  ...new Set(
    corrupt(site)
      .flatMap(({ file, pack }) => (file !== pack && pack) || [])
      .concat(site.unindexed),
  ),
];

export function* mendPacks(site: Site): Generator<Task> {
  const damaged = damagedPacks(site);
  // Indexes come first: until a pack is replaced, a multi-pack index may do a damaged one's work.
  const packs = unindexedPacks(site).filter((pack) => !damaged.includes(pack));
  for (const pack of [...packs, ...damaged]) {
    const stem = pack.slice(0, -5);
    const store = dirname(dirname(pack));
    const opens = !site.missing.some(({ need }) => need.lostCopy === pack);
    const needed = opens && !site.context.giveUp ? oidsOf(site.unreadable) : [];
    const replace = (): Promise<boolean> => salvage(site, stem, store, true, needed);
    yield damaged.includes(pack)
      ? { message: `replace the damaged pack ${pack}`, run: replace }
      : { message: `index ${pack} again`, run: () => indexAgain(site, stem, store) };
  }
}

/** Restores missing objects by the index of a vanished pack, or from a pack in the attic whose deltas' bases are back. */
export function* mendLostPacks(site: Site): Generator<Task> {
  const missing = new Set(oidsOf(site.missing));
  if (missing.size === 0) return;
  const { stores } = site.repository;
  const homes = new Set([site.home, ...stores.map(dirname)]);
  const attics = [...homes].flatMap((home) =>
    namesIfThere(home).flatMap((name) =>
      name.startsWith(ATTIC) ? join(home, name, 'objects') : [],
    ),
  );
  const vanished = stores.flatMap(stemsIn).filter((stem) => !statIfThere(`${stem}.pack`));
  for (const stem of [...vanished, ...attics.flatMap(stemsIn)]) {
    if (!idsListedIn(indexAt(stem), site.format.objects).some((id) => missing.has(id))) continue;
    const store = stores.find((each) => each === dirname(dirname(stem))) ?? site.store;
    const message = `restore what can be had of ${basename(stem)}.pack, as ${missing.size} needed objects are missing`;
    yield { message, run: () => salvage(site, stem, store, false) };
  }
}
