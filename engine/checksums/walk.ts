/** The files under a folder, in an order that does not depend on the file system. */
import { sep } from 'node:path';
import { describeError, errorCode, orElse } from '../errors.ts';
import { type Entry, readEntriesSync, statSync } from '../file-system.ts';
import { pathToLatin1 } from '../paths.ts';
import type { Input } from './input.ts';

export type Found =
  | { readonly kind: 'file'; readonly path: string; readonly input: Input }
  | { readonly kind: 'skipped' | 'unreadable'; readonly path: string; readonly reason: string };

type Pending = Found | { readonly kind: 'folder'; readonly path: string };

/** The errors that mean a symbolic link is broken. After any other, its target may exist and counts as unreadable. */
const BROKEN_LINK = new Set<unknown>(['ENOENT', 'ENOTDIR', 'ELOOP']);

const file = (path: string): Found => ({ kind: 'file', path, input: path });

/** A path that cannot be examined counts as a file, and opening it then reports why. */
const isFolder = (path: string): boolean => orElse(false, () => statSync(path).isDirectory());

/** A link to a file counts as that file. One to a folder is not followed, so no walk can loop. */
function classify(path: string, entry: Entry): Pending {
  if (entry.isDirectory()) return { kind: 'folder', path };
  try {
    const target = entry.isSymbolicLink() ? statSync(path) : entry;
    if (target.isFile()) return file(path);
    const reason = target.isDirectory() ? 'a link to a folder' : 'not a regular file';
    return { kind: 'skipped', path, reason };
  } catch (error) {
    const reason = describeError(error);
    return BROKEN_LINK.has(errorCode(error))
      ? { kind: 'skipped', path, reason: `a broken link: ${reason}` }
      : { kind: 'unreadable', path, reason };
  }
}

function children(folder: string): Pending[] {
  // Lists use "/" on every platform, so that they can be checked on another.
  const prefix = folder.endsWith('/') || folder.endsWith(sep) ? folder : `${folder}/`;
  try {
    return readEntriesSync(folder)
      .map((entry) => ({ entry, bytes: pathToLatin1(entry.name) }))
      .sort((a, b) => (a.bytes < b.bytes ? -1 : 1))
      .map(({ entry }) => classify(prefix + entry.name, entry));
  } catch (error) {
    return [{ kind: 'unreadable', path: folder, reason: describeError(error) }];
  }
}

/** Depth first, names in byte order. A root that is not a folder is given back as it is. */
export function* walk(root: string): Generator<Found> {
  const stack: Pending[] = [isFolder(root) ? { kind: 'folder', path: root } : file(root)];
  for (let item = stack.pop(); item; item = stack.pop()) {
    if (item.kind !== 'folder') yield item;
    else for (const child of children(item.path).reverse()) stack.push(child);
  }
}
