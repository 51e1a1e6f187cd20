/** The digests of dropped files and folders, as one list for the app. */
import { basename, dirname, relative, sep } from 'node:path';
import { splitBy } from '../../solver/bits.ts';
import type { JobContext } from '../api/job.ts';
import { describeError, errorCode } from '../errors.ts';
import { stat } from '../file-system.ts';
import { resolve } from '../paths.ts';
import { FileHasher, type FileHasherOptions, type Hashed } from './file-hasher.ts';
import { formatEntry } from './list-format.ts';
import { type Found, walk } from './walk.ts';

interface Named {
  readonly path: string;
  /** The path relative to the list's folder. */
  readonly name: string;
}

interface HashedRow extends Named {
  readonly status: 'clean' | 'attack';
  readonly sha1: string;
  readonly bytes: number;
  /** As `sha1scope hash` writes it, with a character for each byte. */
  readonly line: string;
  /** The path of a listed file that has the same SHA-1 and other content. */
  otherHalf?: string | undefined;
}

export type DigestRow =
  HashedRow | (Named & { readonly status: 'skipped' | 'unreadable'; readonly reason: string });

export interface DigestList {
  /** The nearest folder that holds all that was dropped, from which the list is checked. Copies have none. */
  readonly folder: string | undefined;
  readonly rows: readonly DigestRow[];
  /** The dropped paths that do not exist. They get no row, and do not affect `folder`. */
  readonly absent: readonly string[];
  /** Why there are files that were not reached, if there are. */
  readonly stopped?: 'cancelled' | 'limit' | undefined;
}

export interface DigestProgress {
  readonly files: number;
  readonly path: string;
  /** The part of the current file that has been read, if it is large. */
  readonly fraction: number | undefined;
}

/** The most rows in a list, which goes to the window in one message. The command line has no such limit. */
const MAX_ROWS = 100_000;

/** The nearest folder that holds all the paths. Paths on two Windows drives have none, and keep their full names. */
function commonFolder(paths: readonly string[]): string {
  return paths
    .map((path) => dirname(path))
    .reduce((common, folder) => {
      while (relative(common, folder).split(sep)[0] === '..') common = dirname(common);
      return common;
    });
}

function nameFrom(folder: string | undefined, path: string): string {
  const name = folder === undefined ? basename(path) : relative(folder, path) || '.';
  // In a list, "-" means standard input.
  return name === '-' ? './-' : name.replaceAll(sep, '/');
}

function rowOf(found: Hashed<Found>, folder: string | undefined): DigestRow {
  const { path } = found;
  const name = nameFrom(folder, path);
  if (found.kind !== 'file') return { path, name, status: found.kind, reason: found.reason };
  if ('error' in found) {
    return { path, name, status: 'unreadable', reason: describeError(found.error) };
  }
  const { sha1, bytes, collision } = found.digest;
  const line = formatEntry({ name, sha1 }, {});
  return { path, name, status: collision ? 'attack' : 'clean', sha1, bytes, line };
}

/** Sets `otherHalf` on attacked files. The safe hash differs between the halves of a collision, but not between copies. */
async function pairHalves(rows: readonly DigestRow[], hasher: FileHasher): Promise<void> {
  const attacked = rows.flatMap((row) => (row.status === 'attack' ? { input: row.path, row } : []));
  const hashed = [];
  for await (const batch of hasher.hashAll(attacked))
    hashed.push(...batch.filter((item) => 'digest' in item));
  for (const colliding of splitBy(hashed, ({ row }) => row.sha1)) {
    const halves = splitBy(colliding, ({ digest }) => digest.sha1).map(([first]) => first);
    for (const { row, digest } of colliding)
      row.otherHalf = halves.find((half) => half.digest.sha1 !== digest.sha1)?.row.path;
  }
}

/** Hashes the dropped files and folders. With `copies`, they are uploads with no known folder, and are listed by name. */
export async function listDigests(
  dropped: readonly string[],
  { signal, progress }: JobContext<DigestProgress>,
  copies = false,
): Promise<DigestList> {
  const errors = await Promise.all(dropped.map((path) => stat(path).catch(errorCode)));
  const absent = dropped.filter((_, at) => errors[at] === 'ENOENT');
  const paths = dropped.filter((_, at) => errors[at] !== 'ENOENT').map((path) => resolve(path));
  const folder = copies || paths.length === 0 ? undefined : commonFolder(paths);
  const options: FileHasherOptions = {
    regularOnly: true,
    signal,
    onProgress: ({ input, bytes, size, files }) =>
      progress({ files, path: String(input), fraction: size ? bytes / size : undefined }),
  };
  let stopped: DigestList['stopped'];
  function* files(): Generator<Found> {
    // One dropped folder may lie inside another.
    const seen = new Set<string>();
    for (const path of paths) {
      for (const found of walk(path)) {
        const file = resolve(found.path);
        if (seen.has(file)) continue;
        if (seen.add(file).size > MAX_ROWS) return void (stopped = 'limit');
        yield found;
      }
    }
  }

  const rows: DigestRow[] = [];
  try {
    for await (const batch of new FileHasher(options).hashAll(files())) {
      for (const found of batch) rows.push(rowOf(found, folder));
    }
    await pairHalves(rows, new FileHasher({ ...options, safeHash: true }));
  } catch (error) {
    if (!signal.aborted) throw error;
    stopped = 'cancelled';
  }
  return { folder, rows, absent, stopped };
}
