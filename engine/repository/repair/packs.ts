/** Damaged and lost packs, and their indexes. */
import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { crc32, inflateSync } from 'node:zlib';
import { Cursor, ID_BYTES } from '../formats/bytes.ts';
import { namesIn, OpenFile, orElse, readBytes, statIfThere } from '../snapshot/files.ts';
import { ATTIC, temporaryFolder } from './disk.ts';
import { lacking } from './git.ts';
import { indexed, NewPack } from './new-pack.ts';
import { type Site, stemsIn, type Task } from './site.ts';

const [OFFSET_DELTA, ID_DELTA] = [6, 7];
/** A larger entry is not read whole, and git copies its object. */
const LARGEST_ENTRY = 2 ** 28;
const MARKS = ['keep', 'promisor'];

/** An entry whose CRC is right. Its type and size take `header` bytes, and its stream starts at `data`. */
type Entry = {
  id: string;
  offset: number;
  header: number;
  data: number;
  end: number;
  base: string | undefined;
};

function soundEntries(
  pack: OpenFile,
  listed: Awaited<ReturnType<Site['entriesOf']>>,
  idBytes: number,
): Entry[] {
  const ids = new Map(listed.map(({ offset, id }) => [offset, id]));
  return listed
    .sort((a, b) => a.offset - b.offset)
    .flatMap(({ id, offset, crc }, at) =>
      orElse([], () => {
        const next = listed[at + 1]?.offset;
        const bytes = pack.read(offset, Math.min((next ?? pack.size) - offset, LARGEST_ENTRY));
        const [cursor, type] = [new Cursor(bytes), (bytes[0]! >> 4) & 7];
        const header = (cursor.varint(), cursor.at);
        const base =
          type === OFFSET_DELTA
            ? ids.get(offset - cursor.varint())
            : type === ID_DELTA
              ? cursor.hex(idBytes)
              : undefined;
        // The checksum after the last entry may be cut or gone, so only its stream says where it ends.
        const stream = () =>
          inflateSync(bytes.subarray(cursor.at), { info: true }) as unknown as {
            engine: { bytesWritten: number };
          };
        const length = next ? bytes.length : cursor.at + stream().engine.bytesWritten;
        if (crc32(bytes.subarray(0, length)) !== crc) return [];
        return [{ id, offset, header, data: offset + cursor.at, end: offset + length, base }];
      }),
    );
}

/** The entries as they are, but that each delta names its base by id. */
function* copiesOf(pack: OpenFile, entries: Iterable<Entry>): Generator<Buffer> {
  for (const { offset, header, data, end, base } of entries) {
    const bytes = pack.read(offset, end - offset);
    if (base) bytes[0]! |= ID_DELTA << 4;
    yield* [
      bytes.subarray(0, header),
      Buffer.from(base ?? '', 'hex'),
      bytes.subarray(data - offset),
    ];
  }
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
  const idBytes = ID_BYTES[site.format.objects];
  const index = readBytes(`${stem}.idx`) ?? Buffer.alloc(0);
  const listed = await site.entriesOf(`${stem}.idx`);
  const isTrusted = createHash(site.format.objects)
    .update(index.subarray(0, -idBytes))
    .digest()
    .equals(index.subarray(-idBytes));
  const pack = statIfThere(`${stem}.pack`) && new OpenFile(`${stem}.pack`);
  const sources = [...site.sources, site.objects];
  try {
    let ids = listed.map(({ id }) => id);
    const sound = pack && isTrusted ? soundEntries(pack, listed, idBytes) : [];
    if (pack && sound.length === 0) {
      // Without an index that has CRCs, git unpacks as far as it can.
      const unpacked = temporaryFolder(store);
      await site.gitOn(unpacked)(['unpack-objects', '-q', '-r'], pack.read(0, 2 ** 31 - 1));
      ids = ids.concat(await site.idsIn(unpacked));
      sources.push(site.gitOn(unpacked));
    }
    const wanted = new Set(inUse ? ids : await lacking(site.objects, ids));
    const entries = sound.filter(({ id }) => wanted.has(id));
    const children = new Map<string | undefined, Entry[]>();
    for (const entry of entries)
      (children.get(entry.base) ?? children.set(entry.base, []).get(entry.base)!).push(entry);
    /** Each object that can be built from these, with the entry that builds it. */
    const built = (given: Iterable<string>): Map<string | undefined, Entry | undefined> => {
      const all = new Map<string | undefined, Entry | undefined>(
        [undefined, ...given].map((id) => [id, undefined]),
      );
      for (const id of all.keys())
        for (const entry of children.get(id) ?? [])
          if (!all.has(entry.id)) all.set(entry.id, entry);
      return all;
    };
    const alone = built([]);
    const rest = [
      ...new Set([...wanted, ...children.keys()].filter((id) => !alone.has(id))),
    ] as string[];
    const fresh = await new NewPack(site, store).take(rest, sources);
    const all = built(fresh.ids);
    if (![...wanted].some((id) => all.has(id)) && !inUse) return false;
    if (needed.some((id) => wanted.has(id) && !all.has(id))) return false;
    const copied = entries.filter((entry) => all.get(entry.id) === entry);
    const marks = MARKS.flatMap((ending) =>
      [[ending, readBytes(`${stem}.${ending}`)]].filter(([, bytes]) => bytes),
    );
    const made = await fresh.install(
      Object.fromEntries(marks) as Record<string, Buffer>,
      copied.length,
      pack ? copiesOf(pack, copied) : [],
    );
    if (!inUse || made === stem) return true;
    const folder = dirname(stem);
    const indexes = namesIn(folder).filter((name) => name.startsWith('multi-pack-index'));
    site.disk.setAside(...indexes.map((name) => join(folder, name)));
    site.disk.setAside(
      ...['pack', 'idx', 'rev', 'bitmap', 'mtimes', ...MARKS].map((ending) => `${stem}.${ending}`),
    );
    if (indexes.length > 0) await site.gitOn(store)(['multi-pack-index', 'write']);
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

/** The packs that have to be written anew. */
export const damagedPacks = (site: Site): string[] => [
  ...new Set(
    site
      .of('stored')
      .flatMap(({ file, pack, finding }) =>
        file === pack && finding.kind === 'corrupt' ? pack : [],
      ),
  ),
];

export function* mendPacks(site: Site): Generator<Task> {
  const faults = site.of('stored').filter(({ finding }) => finding.kind === 'corrupt');
  const damaged = damagedPacks(site);
  const unseen = site.missing.map(({ need }) => need.invisibleCopy);
  for (const pack of new Set([...faults.map((fault) => fault.pack), ...unseen])) {
    if (!pack?.endsWith('.pack')) continue;
    const [stem, store] = [pack.slice(0, -5), dirname(dirname(pack))];
    if (!damaged.includes(pack)) {
      yield { message: `index ${pack} again`, run: () => indexAgain(site, stem, store) };
      continue;
    }
    const opens = !site.missing.some(({ need }) => need.lostCopy === pack);
    const needed = opens && !site.context.giveUp ? site.unreadable.map(({ need }) => need.oid) : [];
    yield {
      message: `replace the damaged pack ${pack}`,
      run: () => salvage(site, stem, store, true, needed),
    };
  }
}

/** A pack that is gone has left its index, and one that was replaced may hold deltas on a base that is back. */
export async function* mendLostPacks(site: Site): AsyncGenerator<Task> {
  const missing = new Set(site.missing.map(({ need }) => need.oid));
  if (missing.size === 0) return;
  const homes = new Set([site.home, ...site.repository.stores.map((store) => dirname(store))]);
  const attics = [...homes].flatMap((home) =>
    orElse([], () => namesIn(home)).flatMap((name) =>
      name.startsWith(ATTIC) ? join(home, name, 'objects') : [],
    ),
  );
  const stems = [
    ...site.repository.stores.flatMap(stemsIn).filter((stem) => !statIfThere(`${stem}.pack`)),
    ...attics.flatMap(stemsIn),
  ];
  for (const stem of stems) {
    if (!(await site.entriesOf(`${stem}.idx`)).some(({ id }) => missing.has(id))) continue;
    const store =
      site.repository.stores.find((each) => each === dirname(dirname(stem))) ?? site.store;
    const message = `restore what can be had of ${basename(stem)}.pack, as ${missing.size} needed objects are missing`;
    yield { message, run: () => salvage(site, stem, store, false) };
  }
}
