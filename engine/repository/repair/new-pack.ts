/** The one way in which objects enter a store: as a pack whose every object has been hashed. */
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { UserError } from '../../errors.ts';
import { rmSync, writeFile } from '../../file-system.ts';
import { ID_BYTES, PIECE_BYTES } from '../formats/bytes.ts';
import { indexPack } from '../index-pack.ts';
import { OpenFile } from '../snapshot/files.ts';
import { lackOfRoom, temporaryFolder } from './disk.ts';
import { type Git, sift, typesIn } from './git.ts';
import { idsListedIn, indexAt } from './listed.ts';
import type { Site } from './site.ts';

/** Indexes a pack, and returns whether it is sound. Throws if a limit was reached, since that proves neither. */
export async function indexed(site: Site, pack: string, index: string): Promise<boolean> {
  const { signal } = site.context;
  const objectFormat = site.format.objects;
  const { verdict, problems } = await indexPack(pack, index, { objectFormat, signal });
  signal?.throwIfAborted();
  const excess = problems.find(({ limit }) => limit);
  if (excess) throw new UserError(excess.message);
  return verdict === 'verified';
}

export class NewPack {
  readonly ids = new Set<string>();
  readonly #site: Site;
  readonly #store: string;
  readonly #folder: string;
  /** Packs whose deltas name their bases by id, and whose entries can therefore be joined. */
  readonly #parts: string[] = [];

  constructor(site: Site, store = site.store) {
    this.#site = site;
    this.#store = store;
    this.#folder = temporaryFolder(store);
  }

  /** Each object is written twice, in a part and in the new pack. Absurd sizes from a damaged index are ignored. */
  async #checkRoom(git: Git, ids: readonly string[]): Promise<void> {
    const { lines } = await git(['cat-file', '--batch-check=%(objectsize:disk)'], ids);
    const sizes = lines.map(Number).filter((size) => size < 2 ** 40);
    const lack = lackOfRoom(this.#store, 2 * sizes.reduce((sum, size) => sum + size, 0));
    if (lack) throw new UserError(lack);
  }

  /** Takes each object from the first of the sources that has it with the right content. */
  async take(ids: readonly string[], sources: readonly Git[]): Promise<this> {
    for (const git of sources) {
      const wanted = ids.filter((id) => !this.ids.has(id));
      const there = [...(await typesIn(git, wanted)).keys()];
      if (there.length > 0) await this.#checkRoom(git, there);
      await sift(there, async (some) => {
        const stem = join(this.#folder, `${this.#parts.length}`);
        const pack = `${stem}.pack`;
        const index = `${stem}.idx`;
        // pack-objects copies stored bytes unchecked. For a lone object, `--no-reuse-object` makes it try other copies too.
        const how = some.length > 1 ? '--window=0' : '--no-reuse-object';
        const { ok } = await git(['pack-objects', '-q', '--stdout', how], some, pack);
        if (!ok || !(await indexed(this.#site, pack, index))) return false;
        const got = new Set(idsListedIn(indexAt(stem), this.#site.format.objects));
        if (!some.every((id) => got.has(id))) return false;
        for (const id of some) this.ids.add(id);
        this.#parts.push(pack);
        return true;
      });
    }
    return this;
  }

  *#bytes(count: number, entries: Iterable<Buffer>): Generator<Buffer> {
    const header = Buffer.from('PACK\0\0\0\x02\0\0\0\0');
    header.writeUInt32BE(this.ids.size + count, 8);
    yield header;
    for (const part of this.#parts) {
      const file = new OpenFile(part);
      const end = file.size - ID_BYTES[this.#site.format.objects];
      for (let at = 12; at < end; at += PIECE_BYTES)
        yield file.read(at, Math.min(PIECE_BYTES, end - at));
      file.close();
      rmSync(part);
    }
    yield* entries;
  }

  /**
   * Puts the objects into the store, with `count` more `entries`, and gives the pack's path less its
   * ending. `marks` are the files that go with the pack, by their endings. False if there is no object.
   */
  async install(
    marks: Record<string, string | Buffer | undefined> = {},
    count = 0,
    entries: Iterable<Buffer> = [],
  ): Promise<string | false> {
    if (this.ids.size + count === 0) return false;
    const hash = createHash(this.#site.format.objects);
    const pieces = this.#bytes(count, entries);
    const summed = function* (): Generator<Buffer> {
      for (const piece of pieces) {
        hash.update(piece);
        yield piece;
      }
      yield hash.copy().digest();
    };
    const temporary = (ending: string): string => join(this.#folder, `new.${ending}`);
    await writeFile(temporary('pack'), summed(), { signal: this.#site.context.signal });
    if (!(await indexed(this.#site, temporary('pack'), temporary('idx')))) {
      throw new UserError('the new pack could not be verified, and was not used');
    }
    const stem = join(this.#store, 'pack', `pack-${hash.digest('hex')}`);
    const marked = Object.keys(marks).filter((ending) => marks[ending] !== undefined);
    for (const ending of marked) await writeFile(temporary(ending), marks[ending]!);
    // The index comes last, because it is what makes git see the pack.
    for (const ending of [...marked, 'pack', 'idx']) {
      this.#site.disk.place(temporary(ending), `${stem}.${ending}`, 0o444);
    }
    return stem;
  }
}
