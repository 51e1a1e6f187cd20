/** A repository or a bundle, with the roots whose objects it must hold and the commits where its history ends. */
import { join } from 'node:path';
import { type History, type ObjectFormat, TYPE_NUMBERS } from '../../../native/git.ts';
import type { Fault, FaultType, Notes } from '../faults.ts';
import { ID_BYTES } from '../formats/bytes.ts';
import { lazyList, type List, type Root } from '../formats/ref.ts';
import type { Reflog } from '../formats/reflog.ts';
import type { Graph, Repository } from '../snapshot/graph.ts';
import { readGrafts, readWorktrees, type Worktree } from '../snapshot/worktrees.ts';
import { rankOf, RefCheck } from './refs.ts';

export interface Holder {
  /** The git folder or the bundle. */
  readonly path: string;
  /** The paths of its object stores, its own first. */
  readonly stores: readonly string[];
  /** What the reader walks. The tips are branches, tags and other refs, then reflogs, then staging indexes. */
  readonly history: Omit<History, 'tables' | 'asked'>;
  /** The roots of those tips, in their order. */
  readonly roots: readonly List<Root>[];
  /** How many refs keep objects alive, which may be more than there are tips. */
  readonly refs: number;
  readonly hasReflogs?: boolean;
  readonly worktrees: readonly Worktree[];
  /** The refs that are not where their reflogs end, and may be behind. */
  readonly moved?: readonly Fault<'stray-reflog'>[];
  /** Every ref could be read, and git may delete what none of them leads to. */
  readonly mayPrune?: boolean;
}

/** The root for the tip at that position of the holder's `history`. */
export function rootAt({ roots }: Holder, position: number): Root | undefined {
  for (const list of roots) {
    if (position < list.length) return list.at(position);
    position -= list.length;
  }
  return undefined;
}

function stagedRoots({ staged, prefix, folder }: Worktree, idBytes: number): List<Root> {
  if (!staged) return [];
  const file = join(folder, 'index');
  return lazyList(staged.types.length, (at) => {
    const id = staged.ids.toString('hex', at * idBytes, (at + 1) * idBytes);
    return { source: 'staging-index', name: `${prefix}index`, id, file, path: staged.pathAt(at) };
  });
}

/** The part of a history that comes from some lists of refs, and from the reflogs' entries. */
function historyOf(path: string, format: ObjectFormat, lists: List<Root>[], logged: Root[] = []) {
  const refs = lists.reduce((sum, { length }) => sum + length, 0);
  const types = new Uint8Array(refs + logged.length);
  const ids = Buffer.alloc(types.length * ID_BYTES[format]);
  const tags = new Map<number, string>();
  let at = 0;
  for (const list of [...lists, logged]) {
    for (const { name, id, peeled } of list) {
      const isCommit = at < refs && /^(refs\/heads\/|(worktrees\/[^/]+\/)?HEAD$)/.test(name);
      if (isCommit) types[at] = TYPE_NUMBERS.commit;
      if (peeled) tags.set(at, peeled);
      ids.write(id, at++ * ID_BYTES[format], 'hex');
    }
  }
  const peeled = { tips: [...tags.keys()], ids: Buffer.from([...tags.values()].join(''), 'hex') };
  return { path, format, tips: [{ ids, types }], refs, peeled };
}

/** The faults after which a ref may exist although it was not read. */
const HIDES_REFS: readonly FaultType[] = ['unreadable', 'packed-refs', 'reftable', 'reftable-list'];

function repositoryHolder({ path, format, stores }: Repository, notes: Notes): Holder[] {
  if (!format || !stores[0]) return [];
  const before = notes.faults.length;
  const found = (types: readonly FaultType[]): boolean =>
    notes.faults.slice(before).some(({ type }) => types.includes(type));
  const worktrees = readWorktrees(path, format, notes);
  const isWhole = !found(HIDES_REFS);
  const check = new RefCheck(worktrees, format, notes);
  const refs = worktrees.map((each) => check.rootsOf(each));
  check.checkReplacements();
  const moved = isWhole ? worktrees.flatMap((each) => check.checkReflogs(each, path)) : [];
  // The stash's reflog goes first so that faults name it, since a stash is work that exists nowhere else.
  const isStash = ({ name }: Reflog): number => Number(name === 'refs/stash');
  const logged = worktrees.flatMap(({ reflogs, prefix }) =>
    reflogs.toSorted((a, b) => isStash(b) - isStash(a)).flatMap((reflog) => reflog.roots(prefix)),
  );
  const named = historyOf(path, format.objects, refs, logged);
  const tips = [...named.tips, ...worktrees.flatMap(({ staged }) => staged ?? [])];
  const grafts = readGrafts(path, format.objects, stores[0], notes);
  const history = { ...named, tips, grafts, partial: format.partial };
  const staged = worktrees.map((each) => stagedRoots(each, ID_BYTES[format.objects]));
  const roots = [...refs, logged, ...staged];
  const mayPrune = isWhole && !format.precious && !found(['ref']);
  const counts = { refs: check.count, hasReflogs: logged.length > 0 };
  return [{ path, stores, history, roots, ...counts, worktrees, moved, mayPrune }];
}

/** Reads the refs of a graph's bundle or repositories, and notes what is wrong with them. */
export function holdersOf(
  { target: { path }, bundle, repositories }: Graph,
  notes: Notes,
): Holder[] {
  if (!bundle) return repositories.flatMap((repository) => repositoryHolder(repository, notes));
  const roots = [bundle.tips.toSorted((a, b) => rankOf(a.name) - rankOf(b.name))];
  const partial = bundle.isFiltered || bundle.prerequisites > 0;
  const history = { ...historyOf(path, bundle.format, roots), grafts: [], partial };
  return [{ path, stores: [path], history, roots, refs: history.refs, worktrees: [] }];
}

/** Whether two snapshots have the same tips, and so need the same objects. */
export const haveSameTips = (a: readonly Holder[], b: readonly Holder[]): boolean => {
  const [ours = [], theirs = []] = [a, b].map((all) => all.flatMap(({ history }) => history.tips));
  return ours.length === theirs.length && ours.every(({ ids }, at) => ids.equals(theirs[at]!.ids));
};
