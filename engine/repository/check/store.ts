/** Hashes what one store holds, once, for all the repositories that use it. */
import { basename, dirname, join } from 'node:path';
import {
  type Checked,
  createObjectTable,
  type GitReader,
  type ObjectFormat,
  type ObjectTable,
} from '../../../native/git.ts';
import { sum } from '../../../solver/bits.ts';
import { orElse } from '../../errors.ts';
import { statSync } from '../../file-system.ts';
import { type Fault, Notes, stoppedAt } from '../faults.ts';
import { namesIn } from '../snapshot/files.ts';
import {
  type Files,
  Listing,
  listStore,
  type SizedPack,
  type Store,
  weightOf,
} from '../snapshot/listing.ts';
import { checkDerived } from './derived.ts';
import { withoutCopiedBases } from './thin-push.ts';
import { Account, type Verification } from './verification.ts';

/** The most loose objects in one call to the reader, which keeps each call short. */
const LOOSE_BATCH = 20_000;

/** A pack's key in `hashed`. It changes when the pack gains an index, since git then serves it and it is checked again. */
const keyOf = ({ path, index }: SizedPack): string => index ?? path;

const isVisible = ({ inRepository, index }: SizedPack): boolean => !inRepository || !!index;

const packBytesIn = (folder: string): number =>
  sum(namesIn(folder), (name) => (name.endsWith('.pack') ? statSync(join(folder, name)).size : 0));

/** The check of one store. Its `faults` are in bytes that it has hashed, so no later snapshot can undo them. */
export class StoreCheck extends Notes {
  readonly store: Store;
  readonly formats = new Set<ObjectFormat>();
  readonly account = new Account();
  /** The loose objects and the packs that have been hashed. */
  readonly hashed = new Set<string>();
  table: ObjectTable | undefined;
  unlisted = 0;
  listing = new Listing();
  /** The files of that listing that were gone when their turn came. `git gc` may have moved them. */
  vanished: Fault[] = [];
  readonly #verification: Verification;
  /** The size of its packs, which counts towards the progress until the store is listed. */
  #estimate: number;
  #updated: Promise<void> | undefined;
  #derived: Promise<Fault[]> | undefined;

  constructor(store: Store, verification: Verification) {
    super();
    this.store = store;
    this.#verification = verification;
    this.#estimate = orElse(0, () => packBytesIn(join(store.path, 'pack')));
    verification.meter.totals.expected += this.#estimate;
  }

  /** Lists the store and hashes what is new in it. Without `again`, it only waits for the latest call, if there was one. */
  update(again: boolean): Promise<void> {
    this.#updated = again ? this.#updated?.then(() => this.#update()) : this.#updated;
    return (this.#updated ??= this.#update());
  }

  /** Checks the derived files, and with `again` rechecks them if they had faults. `sees` is as in a `Store`. */
  async derived(sees: readonly StoreCheck[] | undefined, again: boolean): Promise<Fault[]> {
    if (again && (await this.#derived)?.length) this.#derived = undefined;
    const { path, format = [...this.formats][0] ?? 'sha1' } = this.store;
    const listings = sees && new Map(sees.map(({ store, listing }) => [store.path, listing]));
    const where = { path, format, listings, signal: this.#verification.signal };
    return (this.#derived ??= this.account.spend(() => checkDerived(this.listing.derived, where)));
  }

  async #update(): Promise<void> {
    const { meter, signal, options } = this.#verification;
    if (this.store.hasRefs && !options.storedOnly) this.table ??= createObjectTable();
    const vanished: Fault[] = [];
    try {
      const listing = await this.account.spend(() => listStore(this.store, signal));
      const tasks = this.#notYetHashed(listing);
      const weight = sum(tasks, weightOf);
      meter.totals.expected += weight - this.#estimate;
      this.#estimate = 0;
      const hash = async (reader: GitReader): Promise<void> => {
        for (const files of tasks) {
          if (signal.aborted) return;
          meter.startTask(reader, weightOf(files));
          if ('ids' in files)
            this.#record(await reader.checkLoose({ ...files, table: this.table }), vanished);
          else this.#record(await this.#checkPack(reader, files), vanished, files);
        }
      };
      if (tasks.length > 0) await this.#verification.withReader(weight, this.account, hash);
      this.listing = listing;
      this.vanished = vanished;
    } catch (error) {
      this.faults.push(stoppedAt(this.store.path, error));
    }
  }

  #notYetHashed({ loose, packs }: Listing): Files[] {
    const isNew = (key: string): boolean => this.hashed.size < this.hashed.add(key).size;
    const batches: Files[] = [];
    for (const files of loose) {
      for (const ids = files.ids.filter(isNew); ids.length > 0;)
        batches.push({ ...files, ids: ids.splice(0, LOOSE_BATCH) });
    }
    return batches.concat(packs.filter((pack) => isNew(keyOf(pack))));
  }

  async #checkPack(reader: GitReader, pack: SizedPack): Promise<Checked> {
    const found = await reader.checkPack(
      { ...pack, table: this.table },
      this.#verification.newIndex,
    );
    const checked = await withoutCopiedBases(reader, this.store, pack, found);
    if (isVisible(pack)) return checked;
    // git never serves a pack that has no index, so damage in one harms nothing.
    const findings = checked.findings.filter(
      ({ kind, offset }) => kind !== 'corrupt' && (kind !== 'unchecked' || offset === undefined),
    );
    if (findings.length < checked.findings.length)
      this.observations.push({ type: 'partial-pack', file: pack.path });
    return { findings, unlisted: 0 };
  }

  #record({ format, findings, unlisted }: Checked, vanished: Fault[], pack?: SizedPack): void {
    if (format) this.formats.add(format);
    this.unlisted += unlisted;
    const store = this.store.path;
    const mayHide = (!pack || isVisible(pack)) && !findings.some(({ kind }) => kind === 'corrupt');
    for (const finding of findings) {
      const { kind, file, oid } = finding;
      const fault = { type: 'stored', file, finding, store, pack: pack?.path } as const;
      if (kind === 'vanished') {
        vanished.push({ ...fault, hides: store });
        this.hashed.delete(pack ? keyOf(pack) : basename(dirname(file)) + basename(file));
      } else {
        const hides = mayHide && kind === 'unchecked' && oid === undefined;
        this.faults.push(hides ? { ...fault, hides: store } : fault);
      }
    }
  }
}
