/** A repository or a bundle, with the roots whose objects it must hold and the commits where its history ends. */
import { join } from 'node:path';
import { type History, type ObjectFormat, TYPE_NUMBERS } from '../../../native/git.ts';
import type { Fault, FaultType, Notes } from '../faults.ts';
import type { BundleHeader } from '../formats/bundle.ts';
import { ID_BYTES } from '../formats/bytes.ts';
import type { Root } from '../formats/ref.ts';
import type { Reflog } from '../formats/reflog.ts';
import type { Graph, Repository } from '../snapshot/graph.ts';
import { readGrafts, readWorktrees, type Worktree } from '../snapshot/worktrees.ts';
import { RefCheck } from './refs.ts';

export interface Holder {
  /** The git folder or the bundle. */
  readonly path: string;
  /** The paths of its object stores, its own first. */
  readonly stores: readonly string[];
  /** What the reader walks. The tips are branches, tags and other refs, then reflogs, then staging indexes. */
  readonly history: Omit<History, 'tables' | 'asked'>;
  /** The roots for the first tips of `history`: the refs and the reflogs' entries. */
  readonly named: readonly Root[];
  readonly worktrees: readonly Worktree[];
  /** The refs that are not where their reflogs end, and may be behind. */
  readonly moved: readonly Fault<'stray-reflog'>[];
  /** Every ref could be read, and git may delete what none of them leads to. */
  readonly mayPrune: boolean;
}

/** The root for the tip at that position of the holder's `history`. */
export function rootAt({ named, worktrees, history }: Holder, position: number): Root | undefined {
  let at = position - named.length;
  if (at < 0) return named[position];
  for (const { staged, prefix, folder } of worktrees) {
    if (staged && at < staged.types.length) {
      const idBytes = ID_BYTES[history.format];
      const id = staged.ids.toString('hex', at * idBytes, (at + 1) * idBytes);
      return {
        source: 'staging-index',
        name: `${prefix}index`,
        id,
        file: join(folder, 'index'),
        path: staged.pathAt(at),
      };
    }
    at -= staged?.types.length ?? 0;
  }
  return undefined;
}

/** Orders branches, then tags, then the rest. A fault names the first ref that needs its object, and a branch is clearest. */
function branchesFirst(refs: readonly Root[]): Root[] {
  const [branches, tags, others]: [Root[], Root[], Root[]] = [[], [], []];
  for (const ref of refs) {
    if (ref.name.startsWith('refs/heads/')) branches.push(ref);
    else (ref.name.startsWith('refs/tags/') ? tags : others).push(ref);
  }
  return branches.concat(tags, others);
}

/** The first `refs` of the `named` roots are refs. */
function historyOf(
  path: string,
  format: ObjectFormat,
  named: readonly Root[],
  refs: number,
): Pick<History, 'path' | 'format' | 'tips' | 'refs' | 'peeled'> {
  const idsOf = (ids: readonly (string | undefined)[]): Buffer => Buffer.from(ids.join(''), 'hex');
  const types = new Uint8Array(named.length);
  const tags: number[] = [];
  for (let at = 0; at < refs; at++) {
    const { name, peeled } = named[at]!;
    if (/^(refs\/heads\/|(worktrees\/[^/]+\/)?HEAD$)/.test(name)) types[at] = TYPE_NUMBERS.commit;
    if (peeled) tags.push(at);
  }
  const peeled = { tips: tags, ids: idsOf(tags.map((at) => named[at]!.peeled)) };
  return { path, format, tips: [{ ids: idsOf(named.map(({ id }) => id)), types }], refs, peeled };
}

function bundleHolder(
  path: string,
  { format, tips, isFiltered, prerequisites }: BundleHeader,
): Holder {
  const named = branchesFirst(tips);
  const partial = isFiltered || prerequisites > 0;
  const history = { ...historyOf(path, format, named, named.length), grafts: [], partial };
  return { path, stores: [path], history, named, worktrees: [], moved: [], mayPrune: false };
}

/** The faults after which a ref may exist although it was not read. */
const HIDES_REFS: readonly FaultType[] = ['unreadable', 'packed-refs', 'reftable', 'reftable-list'];

function repositoryHolder({ path, format, stores }: Repository, notes: Notes): Holder[] {
  if (!format || !stores[0]) return [];
  const before = notes.faults.length;
  const worktrees = readWorktrees(path, format, notes);
  const isWhole = !notes.faults.slice(before).some(({ type }) => HIDES_REFS.includes(type));
  const check = new RefCheck(worktrees, format, notes);
  const refs = ([] as Root[]).concat(
    ...worktrees.map((each) => branchesFirst(check.rootsOf(each))),
  );
  if (worktrees[0]) check.checkReplacements(worktrees[0]);
  const moved = isWhole ? worktrees.flatMap((each) => check.checkReflogs(each, path)) : [];
  // The stash's reflog goes first so that faults name it, since a stash is work that exists nowhere else.
  const isStash = ({ name }: Reflog): number => Number(name === 'refs/stash');
  const logged = worktrees.flatMap(({ reflogs, prefix }) =>
    reflogs.toSorted((a, b) => isStash(b) - isStash(a)).flatMap((reflog) => reflog.roots(prefix)),
  );
  const named = refs.concat(logged);
  const { tips, ...rest } = historyOf(path, format.objects, named, refs.length);
  const history = {
    ...rest,
    tips: [...tips, ...worktrees.flatMap(({ staged }) => staged ?? [])],
    grafts: readGrafts(path, format.objects, stores[0], notes),
    partial: format.partial,
  };
  const mayPrune =
    isWhole && !format.precious && !notes.faults.slice(before).some(({ type }) => type === 'ref');
  return [{ path, stores, history, named, worktrees, moved, mayPrune }];
}

/** Reads the refs of a graph's bundle or repositories, and notes what is wrong with them. */
export function holdersOf({ target, bundle, repositories }: Graph, notes: Notes): Holder[] {
  if (bundle) return [bundleHolder(target.path, bundle)];
  return repositories.flatMap((repository) => repositoryHolder(repository, notes));
}

/** Whether two snapshots have the same tips, and so need the same objects. */
export const haveSameTips = (a: readonly Holder[], b: readonly Holder[]): boolean => {
  const [ours = [], theirs = []] = [a, b].map((all) => all.flatMap(({ history }) => history.tips));
  return ours.length === theirs.length && ours.every(({ ids }, at) => ids.equals(theirs[at]!.ids));
};
