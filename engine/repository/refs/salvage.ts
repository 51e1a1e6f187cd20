/** What can still be read from ref storage that git refuses, so that a repair loses none of it. */
import { isNullId } from '../bytes.ts';
import type { RepositoryFormat } from '../config/format.ts';
import { Notes } from '../notes.ts';
import { readRefFiles } from './loose.ts';
import { isRefName, type RefStorage, type StoredRef } from './ref.ts';
import { readAllTables, readStack } from './stack.ts';
import { type Worktree, worktreesOf } from './worktrees.ts';

/** A linked worktree's names start with "worktrees/NAME/". Any id here may itself be damaged. */
export interface Salvaged {
  readonly refs: Pick<StoredRef, 'name' | 'file' | 'id' | 'target'>[];
  /** The id that each reflog ends with. */
  readonly reflogTips: { readonly name: string; readonly id: string }[];
  /** The ids in the reflog of `refs/stash`, newest first. */
  readonly stashes: string[];
}

function storageOf(
  { prefix, refsFolder }: Worktree,
  format: RepositoryFormat,
): RefStorage | undefined {
  const notes = new Notes();
  if (!format.reftable)
    return readRefFiles(refsFolder, format.objects, prefix ? 'none' : 'all', notes);
  const listed = readStack(refsFolder, format.objects, notes);
  if (notes.problems.length === 0 && listed.refs.some(({ name }) => name === 'HEAD')) return listed;
  return notes.reading(refsFolder, () => readAllTables(refsFolder, format.objects, notes));
}

export function salvageRefs(gitDir: string, format: RepositoryFormat): Salvaged {
  const salvaged: Salvaged = { refs: [], reflogTips: [], stashes: [] };
  for (const worktree of worktreesOf(gitDir, format, new Notes())) {
    const { refs = [], reflogs = [] } = storageOf(worktree, format) ?? {};
    for (const { name, file, id, target } of refs) {
      if (!isRefName(name) || !/^(refs\/|HEAD$)/.test(name)) continue;
      const ref = { name: worktree.prefix + name, file };
      if (id !== undefined && !isNullId(id)) salvaged.refs.push({ ...ref, id });
      if (target !== undefined && isRefName(target)) salvaged.refs.push({ ...ref, target });
    }
    for (const { name, entries } of reflogs) {
      const id = entries[0]?.to;
      if (id && !isNullId(id)) salvaged.reflogTips.push({ name: worktree.prefix + name, id });
      if (name !== 'refs/stash') continue;
      for (const { to } of entries) if (!isNullId(to)) salvaged.stashes.push(to);
    }
  }
  return salvaged;
}
