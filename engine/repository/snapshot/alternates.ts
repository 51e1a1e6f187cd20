/** The other object stores that a store borrows from, found just as git finds them. */
import { join } from 'node:path';
import { resolve } from '../../paths.ts';
import { Notes } from '../faults.ts';
import { parseAlternates } from '../formats/alternates.ts';
import { readText, realFolder, relativeTo } from './files.ts';

/** git follows a chain of this many alternates, and ignores the rest. */
const DEEPEST = 6;

/** The real paths that some `lines` of `file` lead to, and what is wrong with the other lines. */
class Lenders extends Notes {
  readonly stores: string[] = [];

  add(lines: readonly string[], from: string, file: string): this {
    for (const line of lines) {
      const look = (): unknown => {
        const store = realFolder(relativeTo(from, line));
        if (store !== undefined) return this.stores.push(store);
        const cleaned = line.replaceAll(/^\ufeff|\r$/g, '');
        return this.faults.push(
          cleaned !== line && realFolder(relativeTo(from, cleaned))
            ? { type: 'misspelt-alternate', file, store: cleaned }
            : { type: 'lost-alternate', file, store: line, hides: from },
        );
      };
      this.reading(resolve(from, line), look, from);
    }
    return this;
  }
}

/** Reads each store's list once, however many other stores lead to it. */
export class Alternates {
  readonly #read = new Map<string, Lenders>();

  /** The real path `own`, then the stores that `extra` names and all their alternates, each once. */
  storesOf(own: string, extra: readonly string[], notes: Notes): string[] {
    const stores = new Set([own]);
    const take = (lenders: Lenders, depth: number): void => {
      for (const fault of lenders.faults)
        notes.faults.push({ ...fault, hides: fault.hides && own });
      for (const store of lenders.stores) {
        if (stores.size < stores.add(store).size) follow(store, depth);
      }
    };
    const follow = (store: string, depth: number): void => {
      const file = join(store, 'info', 'alternates');
      let lenders = this.#read.get(store);
      if (!lenders) {
        this.#read.set(store, (lenders = new Lenders()));
        const text = lenders.reading(file, () => readText(file), store);
        lenders.add(parseAlternates(text ?? ''), store, file);
      }
      if (depth < DEEPEST) take(lenders, depth + 1);
      else if (lenders.stores.length + lenders.faults.length > 0) {
        notes.observations.push({ type: 'deep-alternates', file });
      }
    };
    if (extra.length > 0) take(new Lenders().add(extra, resolve(), own), 1);
    follow(own, 0);
    return [...stores];
  }
}
