/** All that keeps objects alive in a repository: each worktree's refs, reflogs and staging index. */
import { join } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import { readlinkSync } from '../../file-system.ts';
import type { Notes } from '../faults.ts';
import type { Bytes } from '../formats/bytes.ts';
import { parseGrafts, parseShallow } from '../formats/grafts.ts';
import { findRef } from '../formats/ref.ts';
import { parseStagingIndex, type Staged } from '../formats/staging-index.ts';
import {
  firstBytes,
  lstatIfThere,
  namesIn,
  pathIn,
  readText,
  relativeTo,
  statIfThere,
  withFileIfThere,
} from './files.ts';
import type { RepositoryFormat } from './format.ts';
import { readRefFiles, readStack, type RefStorage } from './refs.ts';

export interface Worktree extends RefStorage {
  /** What comes before the names of its own refs: nothing, or "worktrees/NAME/". */
  readonly prefix: string;
  /** Where its staging index is. */
  readonly folder: string;
  /** The same folder, unless the config puts the refs elsewhere. */
  readonly refsFolder: string;
  readonly staged: Staged | undefined;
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

/** Notes the loss of any file without which git does not open the worktree. */
function noteLayout(prefix: string, folder: string, holdsRef: boolean, { faults }: Notes): void {
  const file = join(folder, 'HEAD');
  const stats = lstatIfThere(file);
  if (!stats || !holdsRef || stats.isDirectory()) {
    const text = stats?.isSymbolicLink()
      ? `ref: ${readlinkSync(file)}`
      : stats?.isFile() && firstBytes(file);
    if (!text || !/^(ref:[ \t\r\n]*refs\/|[\da-fA-F]{40})/.test(text)) {
      faults.push({ type: 'head-file', file, ref: `${prefix}HEAD`, exists: !!stats, holdsRef });
    }
  }
  if (prefix === '') {
    const refs = join(folder, 'refs');
    if (!statIfThere(refs)?.isDirectory()) faults.push({ type: 'refs-folder', file: refs });
  } else {
    const common = pathIn(folder, 'commondir');
    if (common && statIfThere(relativeTo(common, 'objects'))) return;
    const file = join(folder, 'commondir');
    faults.push({ type: 'commondir', file, exists: !!lstatIfThere(file) });
  }
}

export function readStaged(folder: string, format: ObjectFormat, notes: Notes): Staged | undefined {
  const file = join(folder, 'index');
  const parse = (bytes: Bytes): Staged =>
    parseStagingIndex(bytes, format, (name, read) => withFileIfThere(join(folder, name), read));
  return notes.parsing({ type: 'staging-index', file }, () => withFileIfThere(file, parse));
}

/** Reads the worktrees, the main one first. As in git, a linked one counts while its `gitdir` file is not empty. */
export function readWorktrees(gitDir: string, format: RepositoryFormat, notes: Notes): Worktree[] {
  const all = join(gitDir, 'worktrees');
  const counts = (name: string): unknown => statIfThere(join(all, name, 'gitdir'))?.size;
  const linked = notes.reading(all, () => (lstatIfThere(all) ? namesIn(all).filter(counts) : []));
  return ['', ...(linked ?? []).map((name) => `worktrees/${name}/`)].map((prefix) => {
    const folder = join(gitDir, prefix.slice(0, -1));
    const refsFolder = prefix ? join(format.refsFolder, prefix.slice(0, -1)) : format.refsFolder;
    const holdsRef = !format.reftable && refsFolder === folder;
    notes.reading(folder, () => noteLayout(prefix, folder, holdsRef, notes));
    const before = notes.faults.length;
    const storage = format.reftable
      ? readStack(refsFolder, format.objects, notes)
      : readRefFiles(refsFolder, format.objects, prefix === '', notes);
    if (!holdsRef && notes.faults.length === before && !findRef(storage.refs, 'HEAD')) {
      const file = join(refsFolder, format.reftable ? 'reftable/tables.list' : 'HEAD');
      const source = format.reftable ? 'reftable' : 'ref';
      notes.faults.push({ type: 'head-unlisted', file, ref: `${prefix}HEAD`, source });
    }
    const staged = readStaged(folder, format.objects, notes);
    return { prefix, folder, refsFolder, ...storage, staged };
  });
}

/** Reads `info/grafts` and `shallow`, as rows of a commit and its parents. Later rows win. `store` is the repository's own. */
export function readGrafts(
  gitDir: string,
  format: ObjectFormat,
  store: string,
  notes: Notes,
): string[][] {
  const textOf = (file: string): string => notes.reading(file, () => readText(file), store) ?? '';
  const grafts = parseGrafts(textOf(join(gitDir, 'info', 'grafts')), format);
  const file = join(gitDir, 'shallow');
  const shallow = parseShallow(textOf(file), format);
  if (shallow.length > 0) notes.observations.push({ type: 'shallow-clone' });
  if (shallow.includes(undefined)) notes.faults.push({ type: 'shallow', file });
  return grafts.concat(shallow.flatMap((id) => (id ? [[id]] : [])));
}
