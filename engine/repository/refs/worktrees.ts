/** A repository's worktrees, and the files without which git does not open one. */
import { join } from 'node:path';
import { readlinkSync } from '../../file-system.ts';
import type { RepositoryFormat } from '../config/format.ts';
import { firstBytes, lstatIfThere, namesIn, readText, relativeTo, statIfThere } from '../files.ts';
import type { Notes } from '../notes.ts';
import { REMEDIES } from './ref.ts';

export interface Worktree {
  /** What comes before the names of its own refs: nothing, or "worktrees/NAME/". */
  readonly prefix: string;
  /** Where its staging index is. */
  readonly folder: string;
  /** The same folder, unless the config puts the refs elsewhere. */
  readonly refsFolder: string;
}

/** The main one comes first. As for git, a linked one counts while its `gitdir` file has a path. */
export function worktreesOf(
  gitDir: string,
  { refsFolder }: RepositoryFormat,
  notes: Notes,
): [Worktree, ...Worktree[]] {
  const all = join(gitDir, 'worktrees');
  const linked = notes.reading(all, () =>
    (lstatIfThere(all) ? namesIn(all) : []).filter(
      (name) => statIfThere(join(all, name, 'gitdir'))?.size,
    ),
  );
  return [
    { prefix: '', folder: gitDir, refsFolder },
    ...(linked ?? []).map((name) => ({
      prefix: `worktrees/${name}/`,
      folder: join(all, name),
      refsFolder: join(refsFolder, 'worktrees', name),
    })),
  ];
}

/** The path in a `gitdir` or `commondir` file. */
function pathIn(folder: string, name: string): string | undefined {
  const path = readText(join(folder, name))?.replace(/[\r\n]{1,9}$/, '');
  return path && !path.includes('\0') ? relativeTo(folder, path) : undefined;
}

/**
 * Whether git may be in the middle of adding or removing a linked worktree. It keeps a new one
 * locked until it is whole, and deletes an old one's working tree first.
 */
export function mayBeChanging({ prefix, folder }: Worktree): boolean {
  if (prefix === '') return false;
  const stats = statIfThere(folder);
  if (stats && Date.now() - stats.mtimeMs > 60_000) return false;
  const dotGit = pathIn(folder, 'gitdir');
  return !dotGit || !!statIfThere(join(folder, 'locked')) || !statIfThere(dotGit);
}

/** Where the refs are in reftables or elsewhere, `HEAD` is only a sign that this is a git folder. */
function checkHeadFile({ prefix, folder }: Worktree, holdsRef: boolean, notes: Notes): void {
  const file = join(folder, 'HEAD');
  const stats = lstatIfThere(file);
  if (stats && holdsRef && !stats.isDirectory()) return;
  const text = stats?.isSymbolicLink()
    ? `ref: ${readlinkSync(file)}`
    : stats?.isFile() && firstBytes(file);
  if (text && /^(ref:[ \t\r\n]*refs\/|[\da-fA-F]{40})/.test(text)) return;
  notes.damage({
    message: `HEAD is ${stats ? 'damaged' : 'missing'}, and git does not open a repository without it`,
    file,
    ref: `${prefix}HEAD`,
    cause: 'head',
    remedy: holdsRef ? REMEDIES.head : 'write the line "ref: refs/heads/.invalid" to it',
  });
}

export function checkLayout(worktree: Worktree, format: RepositoryFormat, notes: Notes): void {
  const { prefix, folder, refsFolder } = worktree;
  notes.reading(folder, () => {
    checkHeadFile(worktree, !format.reftable && refsFolder === folder, notes);
    if (prefix === '') {
      const file = join(folder, 'refs');
      if (statIfThere(file)?.isDirectory()) return;
      const message = 'the refs folder is missing, and git does not open a repository without it';
      const remedy = 'create the folder';
      notes.problems.push({ kind: 'unchecked', message, file, cause: 'refs-folder', remedy });
    } else {
      const common = pathIn(folder, 'commondir');
      if (common && statIfThere(relativeTo(common, 'objects'))) return;
      notes.damage({
        message: 'this file does not lead to the repository, so git cannot work in the worktree',
        file: join(folder, 'commondir'),
        cause: 'worktree',
        remedy: 'write the line "../.." to it',
      });
    }
  });
}
