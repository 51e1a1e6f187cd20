/** Folder listings for the path picker of `serve`, where the files are on the server. */
import { dirname, join } from 'node:path';
import { cannot } from '../errors.ts';
import { readEntries, stat } from '../file-system.ts';
import { homedir, resolve } from '../paths.ts';

const MAX_ENTRIES = 1000;
const byName = new Intl.Collator('en', { numeric: true }).compare;

/** A path as a person types it: relative to where the server started, or starting with `~`. */
function resolveTyped(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, homedir));
}

/** A folder's first entries, with folders first. `omitted` counts the rest, whose paths can still be typed. */
export async function listFolder(typed: string) {
  const path = resolveTyped(typed);
  const found = await readEntries(path).catch(cannot(`list ${path}`));
  const listed = found.sort((a, b) => byName(a.name, b.name)).slice(0, MAX_ENTRIES);
  const described = listed.map(async (entry) => {
    const inside = join(path, entry.name);
    const target = entry.isSymbolicLink() ? await stat(inside).catch(() => entry) : entry;
    return { name: entry.name, path: inside, isFolder: target.isDirectory() };
  });
  const entries = (await Promise.all(described)).sort((a, b) => +b.isFolder - +a.isFolder);
  return { path, parent: dirname(path), entries, omitted: found.length - listed.length };
}

/** The absolute form of a typed path, and what is there now. */
export async function locate(typed: string) {
  const path = resolveTyped(typed);
  const status = await stat(path).catch(() => undefined);
  if (!status) return { path, kind: 'missing' } as const;
  return { path, kind: status.isDirectory() ? 'folder' : 'file' } as const;
}
