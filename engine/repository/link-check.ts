/** Asks the reader which objects the refs need and lack, once all that is stored has passed it. */
import { sep } from 'node:path';
import {
  createObjectTable,
  type Finding,
  type GitReader,
  type ObjectTable,
} from '../../native/git.ts';
import { withCommas } from '../text.ts';
import type { Inventory, Promises } from './inventory.ts';
import { explained, problemOf } from './needs.ts';
import type { Problem } from './problem.ts';
import { isBranch } from './refs.ts';

export interface LinkResult {
  /** The problems that were given, explained, and then the new ones. */
  problems: Problem[];
  unlisted: number;
  /** What could not be read a second time. */
  findings: Finding[];
}

const isIn = (store: string, file: string): boolean =>
  file === store || file.startsWith(store + sep);

/** Keeps a table for each object store, and remembers which are not wholly known. */
export class LinkCheck {
  readonly #reader: GitReader;
  readonly #tables = new Map<string, ObjectTable>();
  readonly #partlyUnknown = new Set<string>();

  constructor(reader: GitReader) {
    this.#reader = reader;
  }

  tableOf(store: string): ObjectTable {
    const table = this.#tables.get(store) ?? createObjectTable();
    this.#tables.set(store, table);
    return table;
  }

  release(): void {
    for (const table of this.#tables.values()) table.release();
  }

  /** Takes what was found in a file that git can see. */
  note(store: string, findings: readonly Finding[]): void {
    const hidesIds = findings.some(({ kind, oid }) => kind === 'unchecked' && oid === undefined);
    const isDamaged = findings.some(({ kind }) => kind === 'corrupt');
    if (hidesIds && !isDamaged) this.#partlyUnknown.add(store);
  }

  /** Takes files that are listed but would not open. */
  noteUnopened(findings: readonly Finding[]): void {
    for (const store of this.#tables.keys()) {
      if (findings.some(({ file }) => isIn(store, file))) this.#partlyUnknown.add(store);
    }
  }

  async run(inventory: Inventory, stored: readonly Problem[]): Promise<LinkResult> {
    const result: LinkResult = { problems: [...stored], unlisted: 0, findings: [] };
    for (const promises of inventory.promises) await this.#check(promises, inventory, result);
    return result;
  }

  async #check(promises: Promises, inventory: Inventory, result: LinkResult): Promise<void> {
    const { path, stores, tips, grafts, partial } = promises;
    // A problem that an earlier repository has put a ref to is not asked about again.
    const isOpen = ({ file, oid, ref }: Problem): boolean =>
      oid !== undefined && ref === undefined && stores.some((store) => isIn(store, file));
    const { needs, unlistedNeeds, findings } = await this.#reader.findNeeds({
      path,
      format: promises.format ?? (tips[0]?.id.length === 64 ? 'sha256' : 'sha1'),
      tables: stores.map((store) => this.tableOf(store)),
      tips: tips.map(({ id, name }) => ({ id, type: isBranch(name) ? 'commit' : undefined })),
      grafts,
      partial,
      asked: result.problems.filter(isOpen).flatMap(({ oid }) => oid ?? []),
    });
    result.findings.push(...findings);

    const answers = new Map(
      needs.filter(({ reason }) => reason === 'asked').map((need) => [need.oid, need]),
    );
    result.problems = result.problems.map((problem) => {
      const need = isOpen(problem) && answers.get(problem.oid ?? '');
      return need ? explained(problem, need, promises) : problem;
    });

    const isUnknown = (store: string): boolean =>
      this.#partlyUnknown.has(store) || inventory.partlyUnknown.has(store);
    const inDoubt = stores.some(isUnknown);
    const renamed = (file: string): string | undefined =>
      inventory.litter.find((litter) => litter.startsWith(file));
    const unopened = new Set(result.problems.map(({ oid }) => oid));
    let unfound = inDoubt ? unlistedNeeds : 0;
    for (const need of needs) {
      if (need.reason === 'missing' && inDoubt) unfound += Number(!unopened.has(need.oid));
      else if (need.reason !== 'asked') result.problems.push(problemOf(need, promises, renamed));
    }
    if (!inDoubt) result.unlisted += unlistedNeeds;
    if (unfound > 0) {
      const message = `${withCommas(unfound)} of the objects that the refs need may be in what could not be checked, and ${unfound === 1 ? 'is' : 'are'} nowhere else`;
      result.problems.push({ kind: 'unchecked', message, file: path });
    }
  }
}
