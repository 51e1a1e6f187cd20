/** All that keeps objects alive in a repository: each worktree's refs, reflogs and staging index. */
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { History } from '../../../native/git.ts';
import { isNullId } from '../bytes.ts';
import type { RepositoryFormat } from '../config/format.ts';
import { Notes } from '../notes.ts';
import type { Problem } from '../problem.ts';
import { readGrafts } from './grafts.ts';
import { RefLookup } from './lookup.ts';
import { readRefFiles } from './loose.ts';
import {
  branchesFirst,
  findRef,
  type Reflog,
  type RefStorage,
  REMEDIES,
  type Root,
  type StoredRef,
} from './ref.ts';
import { readStack } from './stack.ts';
import { readStagingIndex } from './staging-index.ts';
import { checkLayout, mayBeChanging, type Worktree, worktreesOf } from './worktrees.ts';

export type { Root };

export interface Roots {
  /** Branches, tags and other refs, then reflogs, then staging indexes. */
  readonly roots: Root[];
  /** How many of the roots are refs. */
  readonly refs: number;
  /** How many more refs there are, each with the id of one of those. */
  readonly repeats: number;
  readonly grafts: History['grafts'];
  readonly problems: Problem[];
  readonly notices: string[];
  /** The grafts could not be read, so it is not known where the history ends. */
  readonly partlyUnknown: boolean;
}

/** In milliseconds, for git to finish adding or removing a worktree. */
const PAUSES = [5, 20, 75, 200, 700, 2000];

/** An id that a reflog has many times is one root, under the newest entry's name. */
function rootsOfReflog({ name, entries }: Reflog, prefix: string): Root[] {
  const roots = new Map<string, Root>();
  const add = (id: string, age: number, file: string): void => {
    if (roots.has(id) || isNullId(id)) return;
    roots.set(id, { source: 'reflog', name: `${prefix}${name}@{${age}}`, id, file });
  };
  for (const [age, { to, file }] of entries.entries()) add(to, age, file);
  for (const [age, { from, file }] of entries.entries()) add(from, age + 1, file);
  return [...roots.values()];
}

/** `linked` has the refs of the other worktrees, if this is the main one. */
function readWorktree(
  worktree: Worktree,
  format: RepositoryFormat,
  notes: Notes,
  linked?: StoredRef[],
): Worktree & RefStorage {
  const { prefix, folder, refsFolder } = worktree;
  checkLayout(worktree, format, notes);
  const before = notes.problems.length;
  const storage = format.reftable
    ? readStack(refsFolder, format.objects, notes)
    : readRefFiles(refsFolder, format.objects, linked ? { linked } : 'none', notes);
  const hasOwnFile = !format.reftable && refsFolder === folder;
  if (!hasOwnFile && notes.problems.length === before && !findRef(storage.refs, 'HEAD')) {
    const cause = format.reftable ? 'reftable' : 'head';
    const file = join(refsFolder, format.reftable ? 'reftable/tables.list' : 'HEAD');
    const message = 'HEAD is not among the refs';
    notes.damage({ message, file, ref: `${prefix}HEAD`, cause, remedy: REMEDIES[cause] });
  }
  return { ...worktree, ...storage };
}

function readOnce(gitDir: string, format: RepositoryFormat): Roots & { isChanging: boolean } {
  const notes = new Notes();
  const [first, ...others] = worktreesOf(gitDir, format, notes);
  const linked = others.map((worktree) => readWorktree(worktree, format, notes));
  const main = readWorktree(
    first,
    format,
    notes,
    linked.flatMap(({ refs }) => refs),
  );
  const worktrees = [main, ...linked];
  const lookup = new RefLookup(worktrees, format, notes);
  const refs = worktrees.map((worktree) => branchesFirst(lookup.rootsOf(worktree)));
  // A stash is work that is nowhere else, so it is the reflog to name.
  const logged = worktrees.flatMap(({ reflogs, prefix }) =>
    reflogs
      .toSorted((a, b) => Number(b.name === 'refs/stash') - Number(a.name === 'refs/stash'))
      .flatMap((reflog) => rootsOfReflog(reflog, prefix)),
  );
  const staged = worktrees.map(({ folder, prefix }) =>
    readStagingIndex(folder, prefix, format.objects, notes),
  );
  const before = notes.problems.length;
  const grafts = readGrafts(gitDir, format.objects, notes);
  const { problems, notices } = notes;
  const isBlamed = ({ folder, refsFolder }: Worktree): boolean =>
    problems.some(({ file }) => file.startsWith(folder) || file.startsWith(refsFolder));
  return {
    roots: ([] as Root[]).concat(...refs, logged, ...staged),
    refs: refs.reduce((sum, { length }) => sum + length, 0),
    repeats: main.repeats ?? 0,
    grafts,
    problems,
    notices,
    partlyUnknown: problems.slice(before).some(({ kind }) => kind === 'unchecked'),
    isChanging: worktrees.some(
      (worktree) =>
        isBlamed(worktree) && notes.reading(worktree.folder, () => mayBeChanging(worktree)),
    ),
  };
}

/** Never fails: what is damaged or cannot be read is among the problems. */
export async function readRoots(gitDir: string, format: RepositoryFormat): Promise<Roots> {
  let roots = readOnce(gitDir, format);
  for (const pause of PAUSES) {
    if (!roots.isChanging) break;
    await setTimeout(pause);
    roots = readOnce(gitDir, format);
  }
  return roots;
}
