/** Refs and their names, however they are stored. */
import type { ObjectType } from '../../../native/git.ts';
import type { Problem } from '../problem.ts';

/** With neither `id` nor `target`, it is a loose file that holds something else. */
export interface StoredRef {
  readonly name: string;
  readonly file: string;
  readonly cause: 'ref' | 'packed-refs' | 'reftable';
  readonly id?: string;
  /** The object at the end of a chain of tags, which is stored to save reading them. */
  readonly peeled?: string | undefined;
  /** The name of another ref. */
  readonly target?: string;
  /** A reftable's record that hides the ref in older tables. */
  readonly deleted?: true;
}

/** The ids that one ref has had. `name` is the ref's, and the newest entry comes first. */
export interface Reflog {
  readonly name: string;
  readonly entries: { readonly from: string; readonly to: string; readonly file: string }[];
}

/** What one worktree's folder holds. The refs are sorted by name. */
export interface RefStorage {
  readonly refs: readonly StoredRef[];
  /** How many more packed refs there are, each with the id of one in `refs`. */
  readonly repeats?: number | undefined;
  readonly reflogs: readonly Reflog[];
}

/** An object that git keeps, with all that it links to. */
export interface Root {
  readonly source: 'ref' | 'reflog' | 'staging-index';
  /** Such as `refs/heads/main`, `refs/stash@{1}` or `worktrees/fix/index`. */
  readonly name: string;
  readonly id: string;
  /** Where the id is written. */
  readonly file: string;
  readonly type?: ObjectType | undefined;
  readonly peeled?: string | undefined;
  /** Its path in a staging index. */
  readonly path?: string;
}

export const REMEDIES = {
  ref: 'delete or rename the ref, or restore it from its reflog or a clone',
  'packed-refs': 'mend or delete the line; "git ls-remote" on a clone lists what the refs were',
  reftable: 'make the refs again from a clone, as the repair script does',
  head: 'write a line such as "ref: refs/heads/main" to it',
} satisfies Partial<Record<NonNullable<Problem['cause']>, string>>;

/** See git-check-ref-format(1). */
export const isRefName = (name: string): boolean =>
  // oxlint-disable-next-line no-control-regex
  !/[\0-\x20\x7f~^:?*[\\]|\.\.|@\{|(?:^|\/)(?:[./]|$)|\.lock(?:\/|$)|\.$|^@$/.test(name);

/** `HEAD`, `ORIG_HEAD` and the like. `FETCH_HEAD` and `MERGE_HEAD` are lists, and no refs. */
export const isTopLevelRef = (name: string): boolean =>
  /^(?!(FETCH|MERGE)_HEAD$)(([A-Z_-]*_)?HEAD|AUTO_MERGE|BISECT_EXPECTED_REV|MERGE_AUTOSTASH|NOTES_MERGE_(PARTIAL|REF))$/.test(
    name,
  );

/** Whether each worktree has its own ref of this name. See git-worktree(1), "Refs". */
export const isPerWorktree = (name: string): boolean =>
  /^([A-Z_-]+$|refs\/(bisect|rewritten|worktree)\/)/.test(name);

/** Problems name the first ref that needs an object, and a branch says the most. */
export function branchesFirst<Named extends { name: string }>(refs: readonly Named[]): Named[] {
  const [branches, tags, others]: [Named[], Named[], Named[]] = [[], [], []];
  for (const ref of refs) {
    if (ref.name.startsWith('refs/heads/')) branches.push(ref);
    else (ref.name.startsWith('refs/tags/') ? tags : others).push(ref);
  }
  return branches.concat(tags, others);
}

/** Sorted by name. A ref overrides those of its name that come before it. */
export function merged(refs: readonly StoredRef[]): StoredRef[] {
  return refs
    .toSorted((a, b) => (a.name > b.name ? 1 : a.name === b.name ? 0 : -1))
    .filter((ref, at, sorted) => !ref.deleted && sorted[at + 1]?.name !== ref.name);
}

export function findRef(sorted: readonly StoredRef[], name: string): StoredRef | undefined {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]!.name < name) low = middle + 1;
    else high = middle;
  }
  return sorted[low]?.name === name ? sorted[low] : undefined;
}
