/** All that the lab needs of Node. host.browser.ts takes its place in the one-file lesson. */
import { createHash, type Hash } from 'node:crypto';
import { basename } from 'node:path';
import { packageFile } from '../../native/package-root.ts';
import { cannot, UserError } from '../errors.ts';
import { type BigIntStats, type FileHandle, open, READ_WITHOUT_WAITING } from '../file-system.ts';
import { changedError, type Content, type ExampleFile, type Work } from './content.ts';

export { readAhead as inPieces } from '../checksums/read-ahead.ts';

export const startSha256 = async (): Promise<Hash> => createHash('sha256');

export const sameBytes = (a: Uint8Array, b: Uint8Array): boolean => Buffer.compare(a, b) === 0;

const stampOf = ({ ino, size, mtimeNs }: BigIntStats): string => `${ino}:${size}:${mtimeNs}`;

async function readFully(file: FileHandle, buffer: Uint8Array, position: number): Promise<boolean> {
  for (let done = 0; done < buffer.length;) {
    const { bytesRead } = await file.read(buffer, done, buffer.length - done, position + done);
    if (bytesRead === 0) return false;
    done += bytesRead;
  }
  return true;
}

export async function withFile<Result>(path: string, work: Work<Result>): Promise<Result> {
  const name = basename(path);
  const unreadable = cannot(`read ${path}`);
  const file = await open(path, READ_WITHOUT_WAITING).catch(unreadable);
  try {
    const status = await file.stat({ bigint: true });
    if (status.isDirectory())
      throw new UserError(`cannot open ${name}: it is a folder; choose a file in it`);
    const size = Number(status.size);
    // Files under /proc claim to be regular and empty, and are neither.
    const regular =
      status.isFile() &&
      (size > 0 || !(await readFully(file, Buffer.alloc(1), 0).catch(unreadable)));
    if (!regular)
      throw new UserError(`cannot open ${name}: not a regular file; save its bytes to one first`);

    const stamp = stampOf(status);
    const fill: Content['fill'] = async (buffer, position) => {
      if (!(await readFully(file, buffer, position).catch(unreadable))) throw changedError(name);
    };
    const result = await work({ name, size, stamp, fill });
    if (stampOf(await file.stat({ bigint: true })) !== stamp) throw changedError(name);
    return result;
  } finally {
    await file.close();
  }
}

export function withExample<Result>(name: ExampleFile, work: Work<Result>): Promise<Result> {
  return withFile(packageFile('assets', 'collisions', name), work);
}
