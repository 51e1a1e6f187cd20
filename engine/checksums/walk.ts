/** The files under a folder, in an order that does not depend on the file system. */
import { type Dirent, readdirSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { describeError } from '../errors.ts';

export type Found =
  | { readonly kind: 'file'; readonly path: Buffer }
  | { readonly kind: 'skipped' | 'unreadable'; readonly path: Buffer; readonly reason: string };

type Pending = Found | { readonly kind: 'folder'; readonly path: Buffer };

/** Lists use "/" on every platform, so that they can be checked on another. */
const SLASH = Buffer.from('/');

function isFolder(path: Buffer): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false; // Opening it will report why.
  }
}

/** A link to a file counts as that file. One to a folder is not followed, so no walk can loop. */
function classify(path: Buffer, entry: Dirent<Buffer>): Pending {
  if (entry.isDirectory()) return { kind: 'folder', path };
  try {
    const target = entry.isSymbolicLink() ? statSync(path) : entry;
    if (target.isFile()) return { kind: 'file', path };
    const reason = target.isDirectory() ? 'a link to a folder' : 'not a regular file';
    return { kind: 'skipped', path, reason };
  } catch (error) {
    return { kind: 'skipped', path, reason: `a broken link: ${describeError(error)}` };
  }
}

function children(folder: Buffer): Pending[] {
  const endsInSeparator = ['/', sep].includes(folder.toString('latin1', folder.length - 1));
  const prefix = endsInSeparator ? folder : Buffer.concat([folder, SLASH]);
  try {
    return readdirSync(folder, { encoding: 'buffer', withFileTypes: true })
      .sort((a, b) => Buffer.compare(a.name, b.name))
      .map((entry) => classify(Buffer.concat([prefix, entry.name]), entry));
  } catch (error) {
    return [{ kind: 'unreadable', path: folder, reason: describeError(error) }];
  }
}

/** Depth first, names in byte order. A root that is not a folder is given back as it is. */
export function* walk(root: Buffer): Generator<Found> {
  const stack: Pending[] = [{ kind: isFolder(root) ? 'folder' : 'file', path: root }];
  for (let item = stack.pop(); item; item = stack.pop()) {
    if (item.kind !== 'folder') yield item;
    else for (const child of children(item.path).reverse()) stack.push(child);
  }
}
