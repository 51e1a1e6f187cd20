/** Hashes what one store holds, once, for all the repositories that use it. */
import { basename, dirname } from 'node:path';
import {
  type Checked,
  createObjectTable,
  type GitReader,
  type LooseFiles,
  type NewIndex,
  type ObjectFormat,
  type ObjectTable,
} from '../../../native/git.ts';
import { type Fault, type Observation, stoppedAt } from '../faults.ts';
import { Listing, listStore, type SizedPack, type Store, weightOf } from '../snapshot/listing.ts';
import { checkDerived } from './derived.ts';
import { Account, type Verification } from './verification.ts';
import { withoutCopiedBases } from './thin-push.ts';

export interface StoreOptions {
  /** Whether links will be checked, which takes a table. */
  readonly links: boolean;
  readonly newIndex?: NewIndex | undefined;
}

/** The most loose objects in one call to the reader, which keeps each call short. */
const LOOSE_BATCH = 20_000;

/** A pack's key in `#hashed`. It changes when the pack gains an index, since git then serves it and it is checked again. */
const keyOf = ({ path, index }: SizedPack): string => index ?? path;

export class StoreCheck {
  readonly store: Store;
  readonly table: ObjectTable | undefined;
  readonly formats = new Set<ObjectFormat>();
  readonly account = new Account();
  /** What is wrong with the bytes that were read, which no later snapshot can change. */
  readonly stored: Fault[] = [];
  readonly observations: Observation[] = [];
  unlisted = 0;
  listing = new Listing();
  /** The files of that listing that were gone when their turn came. `git gc` may have moved them. */
  vanished: Fault[] = [];
  readonly #verification: Verification;
  readonly #newIndex: NewIndex | undefined;
  /** The loose objects and the packs that have been hashed. */
  readonly #hashed = new Set<string>();
  #updated: Promise<void> | undefined;
  #derived: Promise<Fault[]> | undefined;

  constructor(store: Store, verification: Verification, { links, newIndex }: StoreOptions) {
    this.store = store;
    this.table = links ? createObjectTable() : undefined;
    this.#verification = verification;
    this.#newIndex = newIndex;
  }

  /** Grows whenever the store has new files. */
  get version(): number {
    return this.#hashed.size;
  }

  /** Lists the store and hashes what is new in it. Without `again`, an earlier call's work will do. */
  update(again: boolean): Promise<void> {
    this.#updated = again ? this.#updated?.then(() => this.#update()) : this.#updated;
    return (this.#updated ??= this.#update());
  }

  /** Checks the derived files, and with `again` rechecks them if they had faults. `listings` are of the stores it sees. */
  async derived(listings: readonly Listing[] | undefined, again: boolean): Promise<Fault[]> {
    if (again && (await this.#derived)?.length) this.#derived = undefined;
    const { format = [...this.formats][0] ?? 'sha1' } = this.store;
    const where = { ...this.store, format, listings, signal: this.#verification.signal };
    return (this.#derived ??= this.account.spend(() => checkDerived(this.listing.derived, where)));
  }

  async #update(): Promise<void> {
    const { meter, signal } = this.#verification;
    const vanished: Fault[] = [];
    try {
      const listing = await this.account.spend(() => listStore(this.store, signal));
      const tasks = this.#notYetHashed(listing);
      const weight = tasks.reduce((sum, files) => sum + weightOf(files), 0);
      meter.expect(weight);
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
      [this.listing, this.vanished] = [listing, vanished];
    } catch (error) {
      this.stored.push(stoppedAt(this.store.path, error));
    }
  }

  #notYetHashed({ loose, packs }: Listing): (LooseFiles | SizedPack)[] {
    const isNew = (key: string): boolean => this.#hashed.size < this.#hashed.add(key).size;
    const batches = loose.flatMap((files) => {
      const ids = files.ids.filter(isNew);
      return Array.from({ length: Math.ceil(ids.length / LOOSE_BATCH) }, (_, batch) => ({
        ...files,
        ids: ids.slice(batch * LOOSE_BATCH, (batch + 1) * LOOSE_BATCH),
      }));
    });
    return [...batches, ...packs.filter((pack) => isNew(keyOf(pack)))];
  }

  async #checkPack(reader: GitReader, pack: SizedPack): Promise<Checked> {
    const found = await reader.checkPack({ ...pack, table: this.table }, this.#newIndex);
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
      const hides = kind === 'vanished' || (mayHide && kind === 'unchecked' && oid === undefined);
      const fault = {
        type: 'stored',
        file,
        finding,
        store,
        pack: pack?.path,
        hides: hides ? store : undefined,
      } as const;
      (kind === 'vanished' ? vanished : this.stored).push(fault);
      if (kind === 'vanished')
        this.#hashed.delete(pack ? keyOf(pack) : basename(dirname(file)) + basename(file));
    }
  }
}

const isVisible = ({ inRepository, index }: SizedPack): boolean =>
  !inRepository || index !== undefined;
