/** The changes of one ref, from a file under `logs` or from reftables. */
import type { ObjectFormat } from '../../../native/git.ts';
import { type Bytes, ID_BYTES, isNullId, piecesOf } from './bytes.ts';
import type { Root } from './ref.ts';

export interface Change {
  readonly from: string;
  readonly to: string;
  readonly file: string;
}

/** A reflog's distinct ids. It may have millions of entries, so those are not kept. */
export class Reflog {
  /** The name of its ref. */
  readonly name: string;
  readonly file: string;
  last: Change | undefined;
  #length = 0;
  /** The latest place of each id: the ref held it after `changes` entries. `wasSet` if it was an entry's new value. */
  readonly #ids = new Map<string, { changes: number; file: string; wasSet: boolean }>();

  constructor(name: string, file: string) {
    this.name = name;
    this.file = file;
  }

  /** Adds an entry. Entries must be added oldest first. */
  add(change: Change): void {
    if (change.from !== this.last?.to) this.#note(change.from, change.file, false);
    this.#length++;
    this.#note(change.to, change.file, true);
    this.last = change;
  }

  #note(id: string, file: string, wasSet: boolean): void {
    const known = this.#ids.get(id);
    if (known?.wasSet && !wasSet) return;
    // The id is copied, because a part of a string keeps the whole piece of the file in memory.
    this.#ids.set(known ? id : Buffer.from(id).toString(), { changes: this.#length, file, wasSet });
  }

  has(id: string): boolean {
    return this.#ids.has(id);
  }

  /** Each id under the name of its newest entry, newest first. `prefix` names a linked worktree. */
  roots(prefix = ''): Root[] {
    return [...this.#ids]
      .filter(([id]) => !isNullId(id))
      .sort(([, a], [, b]) => Number(b.wasSet) - Number(a.wasSet) || b.changes - a.changes)
      .map(([id, { changes, file }]) => {
        const name = `${prefix}${this.name}@{${this.#length - changes}}`;
        return { source: 'reflog', name, id, file };
      });
  }
}

/** Gives `into` each entry, and returns the number of lines that git passes over. */
export function parseReflog(
  bytes: Bytes,
  format: ObjectFormat,
  into: Pick<Reflog, 'file' | 'add'>,
): number {
  const digits = 2 * ID_BYTES[format];
  const identity = String.raw`[^>\0\n]*> [ \t]*[+-]?0*[1-9]\d* [+-]\d{4}`;
  const entry = RegExp(String.raw`[\da-f]{${digits}} [\da-f]{${digits}} ${identity}[^\n]*\n`, 'iy');
  let unread = 0;
  for (const { text } of piecesOf(bytes)) {
    const idAt = (at: number): string => text.slice(at, at + digits).toLowerCase();
    for (let at = 0; at < text.length; at = text.indexOf('\n', at) + 1 || text.length) {
      entry.lastIndex = at;
      if (!entry.test(text)) unread++;
      else into.add({ from: idAt(at), to: idAt(at + digits + 1), file: into.file });
    }
  }
  return unread;
}
