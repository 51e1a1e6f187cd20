/** A file that starts with a signature and ends with the hash of all before it. */
import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { ObjectFormat } from '../../../native/git.ts';
import { check, Cursor, ID_BYTES } from '../bytes.ts';
import { ifThere, OpenFile } from '../files.ts';

const PIECE_BYTES = 2 ** 20;

export interface Reading {
  readonly format: ObjectFormat;
  readonly signal?: AbortSignal | undefined;
}

export interface Checksummed {
  readonly file: OpenFile;
  /** In hex. */
  readonly checksum: string;
}

/** Checks both, and gives the file to `inspect`. Undefined if the file is not there. */
export async function withChecksummed<Result>(
  path: string,
  signature: string,
  { format, signal }: Reading,
  inspect: (opened: Checksummed) => Result,
): Promise<Result | undefined> {
  const file = ifThere(() => new OpenFile(path));
  if (!file) return undefined;
  try {
    const end = file.size - ID_BYTES[format];
    check(end >= 8, 'it is cut short');
    check(
      file.read(0, 4).toString('latin1') === signature,
      `it does not start with "${signature}"`,
    );
    const hash = createHash(format);
    for (let at = 0; at < end; at += PIECE_BYTES) {
      if (at > 0) await setImmediate(undefined, { signal });
      hash.update(file.read(at, Math.min(PIECE_BYTES, end - at)));
    }
    const checksum = file.read(end, ID_BYTES[format]).toString('hex');
    check(hash.digest('hex') === checksum, 'its checksum does not match');
    return inspect({ file, checksum });
  } finally {
    file.close();
  }
}

export interface Chunk {
  readonly start: number;
  readonly length: number;
}

/** The table of contents that follows a header. See gitformat-chunk(5). */
export function chunksOf(
  file: OpenFile,
  headerBytes: number,
  needed: readonly string[],
): Map<string, Chunk> {
  const count = file.read(6, 1).readUInt8();
  const cursor = new Cursor(file.read(headerBytes, 12 * (count + 1)));
  const rows = Array.from({ length: count + 1 }, () => ({
    name: cursor.text(4),
    start: cursor.integer(4) * 2 ** 32 + cursor.integer(4),
  }));
  const chunks = new Map<string, Chunk>();
  for (const [i, { name, start }] of rows.slice(0, -1).entries()) {
    const end = rows[i + 1]!.start;
    check(start <= end && end <= file.size, 'its table of contents is wrong');
    chunks.set(name, { start, length: end - start });
  }
  for (const name of needed) check(chunks.has(name), `it has no ${name} chunk`);
  return chunks;
}

export const readChunk = (file: OpenFile, chunk: Chunk | undefined): Buffer =>
  file.read(chunk?.start ?? 0, chunk?.length ?? 0);
