/** git's usual ref storage: a file for each ref and each reflog, over `packed-refs`. */
import { join, sep } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import {
  closeSync,
  type Entry,
  openSync,
  readEntriesSync,
  readlinkSync,
  readSync,
  realpathSync,
} from '../../file-system.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { ID_BYTES } from '../bytes.ts';
import { ifThere, lstatIfThere, READ_FLAGS, readBytes, statIfThere } from '../files.ts';
import type { Notes } from '../notes.ts';
import { parseDistinctRefs, parsePackedRefs } from './packed.ts';
import {
  isRefName,
  isTopLevelRef,
  merged,
  type Reflog,
  type RefStorage,
  type StoredRef,
} from './ref.ts';
import { parseReflog } from './reflog.ts';

type Kind = Omit<Entry, 'name'>;

/** Longer than any path, and so than any symbolic ref. */
const start = Buffer.allocUnsafeSlow(8192);

/** In three system calls, since there may be 100,000 of these files. */
function startOf(file: string): string {
  const descriptor = openSync(file, READ_FLAGS);
  try {
    return start.toString('latin1', 0, readSync(descriptor, start, 0, start.length, 0));
  } finally {
    closeSync(descriptor);
  }
}

export function parseLooseRef(
  text: string,
  format: ObjectFormat,
): Pick<StoredRef, 'id' | 'target'> {
  if (text.startsWith('ref:')) {
    const [, target = ''] = /^ref:[ \t\r\n]*([^\0]*[^\0 \t\r\n])?/.exec(text) ?? [];
    return { target: pathFromLatin1(target) };
  }
  const id = /^[\da-f]+(?=[ \t\r\n\0]|$)/i.exec(text)?.[0];
  return id?.length === 2 * ID_BYTES[format] ? { id: id.toLowerCase() } : {};
}

/** Undefined if there is no such ref. */
export function readLooseRef(
  file: string,
  name: string,
  format: ObjectFormat,
  kind: Kind | undefined = lstatIfThere(file),
): StoredRef | undefined {
  return ifThere(() => {
    if (kind?.isSymbolicLink()) {
      const target = readlinkSync(file);
      if (target.startsWith('refs/')) return { name, file, cause: 'ref', target };
      kind = statIfThere(file);
    }
    if (!kind || kind.isDirectory()) return undefined;
    if (!kind.isFile()) throw new Error('not a regular file');
    return { name, file, cause: 'ref', ...parseLooseRef(startOf(file), format) };
  });
}

/** Visits all but folders. Each is named by `prefix` and its path from `top`. */
function walk(
  top: string,
  prefix: string,
  notes: Notes,
  visit: (file: string, name: string, kind: Kind) => void,
): void {
  const linked = new Set<string>();
  const folders = [{ folder: top, prefix }];
  for (const { folder, prefix } of folders) {
    for (const entry of notes.reading(folder, () => ifThere(() => readEntriesSync(folder))) ?? []) {
      const [file, name] = [folder + sep + entry.name, prefix + entry.name];
      if (entry.name.startsWith('.') || entry.name.endsWith('.lock')) continue;
      notes.reading(file, () => {
        if (entry.isSymbolicLink() && statIfThere(file)?.isDirectory()) {
          const real = realpathSync(file);
          if (linked.has(real) || (realpathSync(folder) + sep).startsWith(real + sep)) return;
          linked.add(real);
        } else if (!entry.isDirectory()) return visit(file, name, entry);
        folders.push({ folder: file, prefix: `${name}/` });
      });
    }
  }
}

/**
 * The refs and reflogs in a linked worktree's folder, or in the repository's, which has packed ones.
 * Of those it gives `all`, or else leaves out repeats that none of the `linked` refs points to.
 */
export function readRefFiles(
  folder: string,
  format: ObjectFormat,
  packing: 'none' | 'all' | { linked: readonly StoredRef[] },
  notes: Notes,
): RefStorage {
  const loose: StoredRef[] = [];
  const add = (file: string, name: string, kind: Kind): void => {
    const ref = readLooseRef(file, name, format, kind);
    if (ref) loose.push(ref);
  };
  const entries = notes.reading(folder, () => ifThere(() => readEntriesSync(folder))) ?? [];
  for (const entry of entries.filter(({ name }) => isTopLevelRef(name))) {
    const file = join(folder, entry.name);
    notes.reading(file, () => add(file, entry.name, entry));
  }
  walk(join(folder, 'refs'), 'refs/', notes, add);

  // `git pack-refs` writes its file before it deletes the loose ones, so this order misses none.
  const file = join(folder, 'packed-refs');
  const packed = notes.reading(file, () => {
    const bytes = packing !== 'none' && readBytes(file);
    if (!bytes) return undefined;
    if (packing === 'all') return { refs: parsePackedRefs(bytes, file, format, notes) };
    return parseDistinctRefs(bytes, file, format, loose.concat(packing.linked), notes);
  });

  const reflogs: Reflog[] = [];
  if (entries.some(({ name }) => name === 'logs')) {
    walk(join(folder, 'logs'), '', notes, (log, name) => {
      const bytes = isRefName(name) && readBytes(log);
      if (bytes) reflogs.push({ name, entries: parseReflog(bytes, log, format, notes) });
    });
  }
  return { refs: merged((packed?.refs ?? []).concat(loose)), repeats: packed?.repeats, reflogs };
}
