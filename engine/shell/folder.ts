/** Folder listings for the path picker of `serve`, where the files are on the server. */
import { dirname, join } from 'node:path';
import { describeError, UserError } from '../errors.ts';
import { type Entry, readEntries, stat } from '../file-system.ts';
import { homedir, resolve } from '../paths.ts';

interface FolderEntry {
  name: string;
  path: string;
  isFolder: boolean;
}

export interface FolderListing {
  path: string;
  parent: string;
  entries: FolderEntry[];
  /** How many entries are not listed. Their paths can still be typed. */
  omitted: number;
}

const MAX_ENTRIES = 1000;
const byName = new Intl.Collator('en', { numeric: true }).compare;

/** A path as a person types it: relative to where the server started, or starting with `~`. */
function resolveTyped(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, homedir));
}

async function describeEntry(folder: string, entry: Entry): Promise<FolderEntry> {
  const path = join(folder, entry.name);
  const target = entry.isSymbolicLink() ? await stat(path).catch(() => entry) : entry;
  return { name: entry.name, path, isFolder: target.isDirectory() };
}

export async function listFolder(typed: string): Promise<FolderListing> {
  const path = resolveTyped(typed);
  const found = await readEntries(path).catch((error: unknown) => {
    throw new UserError(`cannot list ${path}: ${describeError(error)}`);
  });
  const listed = found.sort((a, b) => byName(a.name, b.name)).slice(0, MAX_ENTRIES);
  const entries = await Promise.all(listed.map((entry) => describeEntry(path, entry)));
  return {
    path,
    parent: dirname(path),
    entries: entries.sort((a, b) => Number(b.isFolder) - Number(a.isFolder)),
    omitted: found.length - listed.length,
  };
}

/** The absolute form of a typed path, and what is there now. */
export async function locate(
  typed: string,
): Promise<{ path: string; kind: 'file' | 'folder' | 'missing' }> {
  const path = resolveTyped(typed);
  const status = await stat(path).catch(() => undefined);
  if (!status) return { path, kind: 'missing' };
  return { path, kind: status.isDirectory() ? 'folder' : 'file' };
}
