/** Hashes what one store holds, once, for all the repositories that use it. */
import {
  type Checked,
  createObjectTable,
  type Finding,
  type GitReader,
  type LooseFiles,
  type NewIndex,
  type ObjectFormat,
  type ObjectTable,
  type ReaderStatistics,
} from '../../native/git.ts';
import { describeError } from '../errors.ts';
import { storesOf } from './alternates.ts';
import { checkDerived } from './derived/check.ts';
import { Listing, StoreNotes, type SizedPack, type Store, weightOf } from './inventory.ts';
import { BY_SCRIPT, reindexing } from './needs.ts';
import type { Run } from './run.ts';
import { loosePath } from './store.ts';
import { withoutCopiedBases } from './thin-push.ts';

export interface StoreOptions {
  /** Whether links will be checked, which takes a table. */
  readonly links?: boolean;
  readonly newIndex?: NewIndex;
}

/** Each `git gc` takes one more. */
const MOST_LISTINGS = 8;
/** Keeps each hand-over to the reader short. */
const LOOSE_BATCH = 20_000;

function isListed({ packs, loose }: Listing): (finding: Finding) => boolean {
  const files = new Set(packs.flatMap(({ path, index }) => [path, index]));
  for (const { directory, ids } of loose) for (const id of ids) files.add(loosePath(directory, id));
  return ({ file }) => files.has(file);
}

/** Its notes are what hashing found. Those of `listing` and `derived` may change with the files. */
export class StoreCheck extends StoreNotes {
  readonly store: Store;
  readonly table: ObjectTable | undefined;
  readonly formats = new Set<ObjectFormat>();
  readonly statistics: ReaderStatistics[] = [];
  listing = new Listing();
  derived: Pick<StoreNotes, 'problems' | 'notices'> = new StoreNotes();
  unlisted = 0;
  /** How many times the reader was given files. */
  changes = 0;
  readonly #run: Run;
  readonly #newIndex: NewIndex | undefined;
  /** Loose objects by id, and packs by their index, or their own path if they have none. */
  readonly #seen = new Set<string>();
  #vanished: Finding[] = [];
  #updated: Promise<void> | undefined;

  constructor(store: Store, run: Run, { links, newIndex }: StoreOptions) {
    super();
    this.store = store;
    this.table = links ? createObjectTable() : undefined;
    this.#run = run;
    this.#newIndex = newIndex;
  }

  /** Resolves when all that was stored at the first call has been checked. */
  once(): Promise<void> {
    return (this.#updated ??= this.#update(true));
  }

  /** Lists the store again, and checks what is new. */
  again(): Promise<void> {
    return (this.#updated = this.once().then(() => this.#update(this.derived.problems.length > 0)));
  }

  async #update(withDerived: boolean): Promise<void> {
    try {
      for (let count = 1; count === 1 || this.#vanished.length > 0; count++) {
        this.listing = await this.store.list();
        // What is listed again and yet would not open, such as a broken link, was not moved by git.
        if (count > 1) this.#giveUpOn(this.#vanished.filter(isListed(this.listing)));
        await this.#hashNew();
        if (count === MOST_LISTINGS) this.#giveUpOn(this.#vanished);
      }
      if (withDerived) await this.#checkDerived();
    } catch (error) {
      // Such as a thread that could not be started for want of memory.
      const message = `the run could not go on: ${describeError(error)}`;
      this.#giveUpOn([{ kind: 'unchecked', message, file: this.store.path }]);
    }
  }

  #giveUpOn(findings: readonly Finding[]): void {
    for (const finding of findings) this.problems.push({ ...finding, kind: 'unchecked' });
    if (findings.length > 0) this.partlyUnknown.add(this.store.path);
    this.#vanished = [];
  }

  #notYetSeen(): (LooseFiles | SizedPack)[] {
    const isNew = (key: string): boolean => this.#seen.size < this.#seen.add(key).size;
    const batches = this.listing.loose.flatMap((files) => {
      const ids = files.ids.filter(isNew);
      return Array.from({ length: Math.ceil(ids.length / LOOSE_BATCH) }, (_, batch) => ({
        ...files,
        ids: ids.slice(batch * LOOSE_BATCH, (batch + 1) * LOOSE_BATCH),
      }));
    });
    // A pack that has gained its index since is another matter to git.
    return [...batches, ...this.listing.packs.filter(({ path, index }) => isNew(index ?? path))];
  }

  async #hashNew(): Promise<void> {
    const tasks = this.#notYetSeen();
    if (tasks.length === 0) return;
    const { meter } = this.#run;
    const weight = tasks.reduce((sum, files) => sum + weightOf(files), 0);
    meter.expect(weight);
    await this.#run.withReader(weight, this.statistics, async (reader) => {
      for (const files of tasks) {
        if (this.#run.cancelled) return;
        meter.startTask(reader, weightOf(files));
        if ('ids' in files) this.#record(await reader.checkLoose({ ...files, table: this.table }));
        else await this.#checkPack(reader, files);
      }
    });
    this.changes++;
  }

  async #checkPack(reader: GitReader, files: SizedPack): Promise<void> {
    const found = await reader.checkPack({ ...files, table: this.table }, this.#newIndex);
    const checked = await withoutCopiedBases(reader, this.store, files, found);
    if (!files.inRepository || files.index !== undefined) {
      const isOfPack = ({ kind, file }: Finding): boolean =>
        kind === 'corrupt' && file === files.path;
      const forPack = files.inRepository ? BY_SCRIPT : undefined;
      const remedy = checked.findings.some(isOfPack) ? forPack : reindexing(files.path);
      const findings = checked.findings.map((finding) =>
        remedy && finding.kind === 'corrupt' ? { ...finding, remedy } : finding,
      );
      return this.#record({ ...checked, findings });
    }
    // git never serves a pack that has no index, so damage in one harms nothing.
    const findings = checked.findings.filter(
      ({ kind, offset }) => kind !== 'corrupt' && (kind !== 'unchecked' || offset === undefined),
    );
    if (findings.length < checked.findings.length) {
      this.notices.push(`${files.path} is not a whole, sound pack, and is ignored as litter.`);
    }
    this.#record({ findings, unlisted: 0 }, false);
  }

  #record({ format, findings, unlisted }: Checked, isVisible = true): void {
    if (format) this.formats.add(format);
    this.unlisted += unlisted;
    const hidesIds = findings.some(({ kind, oid }) => kind === 'unchecked' && oid === undefined);
    const isDamaged = findings.some(({ kind }) => kind === 'corrupt');
    if (isVisible && hidesIds && !isDamaged) this.partlyUnknown.add(this.store.path);
    for (const finding of findings) {
      const { kind } = finding;
      if (kind === 'vanished') this.#vanished.push(finding);
      else this.problems.push({ ...finding, kind });
    }
  }

  async #checkDerived(): Promise<void> {
    const files = this.listing.derived;
    const { path: store, format = [...this.formats][0] ?? 'sha1' } = this.store;
    const notes = new StoreNotes();
    const others = files.length > 0 ? storesOf(store, [], notes).slice(1) : [];
    const alternates = notes.problems.length > 0 ? undefined : others;
    const { signal } = this.#run;
    this.derived = await checkDerived({ store, format, files, alternates, signal });
  }
}

/** The checks of the stores that some repository of a run has yet to finish with. */
export class StoreChecks {
  readonly #run: Run;
  readonly #options: StoreOptions;
  readonly #held = new Map<string, { users: number; byFormat: Map<unknown, StoreCheck> }>();

  constructor(run: Run, options: StoreOptions) {
    this.#run = run;
    this.#options = options;
  }

  /** Keeps whatever is learnt of a store, until `release` is called as often. */
  hold(path: string): Map<unknown, StoreCheck> {
    const held = this.#held.get(path) ?? { users: 0, byFormat: new Map() };
    this.#held.set(path, held);
    held.users++;
    return held.byFormat;
  }

  /** Holds a store, and gives its check. A fork that names another hash than its pool reads it anew. */
  take(store: Store): StoreCheck {
    const checks = this.hold(store.path);
    const check = checks.get(store.format) ?? new StoreCheck(store, this.#run, this.#options);
    checks.set(store.format, check);
    return check;
  }

  release(path: string): void {
    const held = this.#held.get(path);
    if (!held || --held.users > 0) return;
    for (const { table } of held.byFormat.values()) table?.release();
    this.#held.delete(path);
  }
}
