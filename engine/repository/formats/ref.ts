/** Refs and their names, however they are stored. */
import type { ObjectFormat } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { ID_BYTES } from './bytes.ts';

/** The kind of file that holds a ref. 'ref' is a loose file of its own. */
export type RefSource = 'ref' | 'packed-refs' | 'reftable';

/** A ref as a file stores it. With neither `id` nor `target`, it is a loose file that cannot be parsed. */
export interface StoredRef {
  readonly name: string;
  readonly file: string;
  readonly source: RefSource;
  readonly id?: string;
  /** The object at the end of a chain of tags, which is stored to save reading them. */
  peeled?: string | undefined;
  /** The name of another ref. */
  readonly target?: string;
  /** A reftable's record that hides the ref in older tables. */
  readonly deleted?: true;
}

/** An object that git keeps, with all that it links to. */
export interface Root {
  readonly source: RefSource | 'bundle' | 'reflog' | 'staging-index';
  /** Such as `refs/heads/main`, `refs/stash@{1}` or `worktrees/fix/index`. */
  readonly name: string;
  readonly id: string;
  /** Where the id is written. */
  readonly file: string;
  readonly peeled?: string | undefined;
  /** Its path in a staging index. */
  readonly path?: string | undefined;
}

/** An array, or a list that is too long to keep an object for each item. */
export type List<Item> = Pick<readonly Item[], 'length' | 'at'> & Iterable<Item>;

/** Refs, sorted by name. */
export type RefList = List<StoredRef> & {
  /** For some positions, how many of the next refs have the same id and namespace, a sound name, and no ref inside. */
  readonly repeats?: ReadonlyMap<number, number>;
};

export const lazyList = <Item>(length: number, at: (position: number) => Item): List<Item> => ({
  length,
  at,
  *[Symbol.iterator]() {
    for (let position = 0; position < length; position++) yield at(position);
  },
});

/** See git-check-ref-format(1). The first pattern is a quick way to pass the usual names. */
export const isRefName = (name: string): boolean =>
  /^refs(?:\/[\w-]+){1,99}$/.test(name) ||
  // oxlint-disable-next-line no-control-regex
  !/[\0-\x20\x7f~^:?*[\\]|\.\.|@\{|(?:^|\/)(?:[./]|$)|\.lock(?:\/|$)|\.$|^@$/.test(name);

/** Whether a name is `HEAD`, `ORIG_HEAD` or the like. `FETCH_HEAD` and `MERGE_HEAD` are lists, not refs. */
export const isTopLevelRef = (name: string): boolean =>
  /^(?!(FETCH|MERGE)_HEAD$)(([A-Z_-]*_)?HEAD|AUTO_MERGE|BISECT_EXPECTED_REV|MERGE_AUTOSTASH|NOTES_MERGE_(PARTIAL|REF))$/.test(
    name,
  );

/** Whether each worktree has its own ref of this name. See git-worktree(1), "Refs". */
export const isPerWorktree = (name: string): boolean =>
  /^([A-Z_-]+$|refs\/(bisect|rewritten|worktree)\/)/.test(name);

/** Parses a loose ref's file, given with one character a byte. */
export function parseLooseRef(
  text: string,
  format: ObjectFormat,
): Pick<StoredRef, 'id' | 'target'> {
  if (text.startsWith('ref:')) {
    const [, target = ''] = /^ref:[ \t\r\n]*([^\0]*[^\0 \t\r\n])?/.exec(text) ?? [];
    return { target: pathFromLatin1(target) };
  }
  const id = /^[\da-f]+(?=[ \t\r\n\0]|$)/i.exec(text)?.[0];
  return id?.length === 2 * ID_BYTES[format] ? { id: id.toLowerCase() } : {};
}

/** Whether `name`, or one that sorts after it, may start with `earlier` and a slash. */
export const mayBeInside = (name: string, earlier: string): boolean =>
  name.charCodeAt(earlier.length) <= '/'.charCodeAt(0) && name.startsWith(earlier);

/** Sorts refs by name, keeps the last of each name, and drops the deleted ones. */
export function merged(refs: StoredRef[]): StoredRef[] {
  return refs
    .sort((a, b) => (a.name > b.name ? 1 : a.name === b.name ? 0 : -1))
    .filter((ref, at, sorted) => !ref.deleted && sorted[at + 1]?.name !== ref.name);
}

export function findRef(sorted: List<StoredRef>, name: string): StoredRef | undefined {
  for (let [low, high] = [0, sorted.length]; low < high;) {
    const middle = (low + high) >>> 1;
    const ref = sorted.at(middle)!;
    if (ref.name === name) return ref;
    if (ref.name < name) low = middle + 1;
    else high = middle;
  }
  return undefined;
}
