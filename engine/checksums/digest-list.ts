/** The digests of dropped files and folders, as one list for the app. */
import { dirname, relative } from 'node:path';
import type { JobContext } from '../api/job.ts';
import { describeError } from '../errors.ts';
import { FileHasher } from './file-hasher.ts';
import { formatEntry } from './list-format.ts';
import { type Found, walk } from './walk.ts';

export type DigestRow = {
  readonly path: string;
  /** From the folder that holds what was dropped. */
  readonly name: string;
} & (
  | {
      readonly status: 'clean' | 'attack';
      readonly sha1: string;
      readonly bytes: number;
      /** As `sha1scope hash` writes it. */
      readonly line: string;
    }
  | { readonly status: 'skipped' | 'unreadable'; readonly reason: string }
);

export interface DigestList {
  readonly rows: readonly DigestRow[];
  /** Why there are files that were not reached, if there are. */
  readonly stopped?: 'cancelled' | 'limit';
}

export interface DigestProgress {
  readonly files: number;
  readonly path: string;
  /** Of the file being read, if it is large. */
  readonly fraction: number | undefined;
}

/** The list crosses to the window in one message. The command line has no such limit. */
const MAX_ROWS = 100_000;

async function rowOf(found: Found, base: string, hasher: FileHasher): Promise<DigestRow> {
  const path = found.path.toString();
  const name = relative(base, path);
  if (found.kind !== 'file') return { path, name, status: found.kind, reason: found.reason };
  try {
    const { sha1, bytes, collision } = await hasher.hash(found.path);
    const latin1 = formatEntry({ name: Buffer.from(name), sha1 }, {});
    const line = Buffer.from(latin1, 'latin1').toString();
    return { path, name, status: collision ? 'attack' : 'clean', sha1, bytes, line };
  } catch (error) {
    return { path, name, status: 'unreadable', reason: describeError(error) };
  }
}

export async function listDigests(
  paths: readonly string[],
  { signal, progress }: JobContext<DigestProgress>,
): Promise<DigestList> {
  const hasher = new FileHasher({
    regularOnly: true,
    signal,
    onProgress: ({ input, bytes, size, files }) =>
      progress({ files, path: input.toString(), fraction: size ? bytes / size : undefined }),
  });
  const rows: DigestRow[] = [];
  for (const path of paths) {
    for (const found of walk(Buffer.from(path))) {
      if (rows.length === MAX_ROWS) return { rows, stopped: 'limit' };
      const row = await rowOf(found, dirname(path), hasher);
      if (signal.aborted) return { rows, stopped: 'cancelled' };
      rows.push(row);
    }
  }
  return { rows };
}
