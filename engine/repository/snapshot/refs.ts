/** Reads one worktree's refs and reflogs, from loose files and `packed-refs` or from reftables. */
import { dirname, join, sep } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import * as fs from '../../file-system.ts';
import { pathFromLatin1 } from '../../paths.ts';
import type { Notes } from '../faults.ts';
import { check } from '../formats/flaw.ts';
import { parsePackedRefs } from '../formats/packed-refs.ts';
import {
  isRefName,
  isTopLevelRef,
  merged,
  parseLooseRef,
  type RefList,
  type StoredRef,
} from '../formats/ref.ts';
import { parseReflog, Reflog } from '../formats/reflog.ts';
import { parseReftable, type Records } from '../formats/reftable.ts';
import {
  ifThere,
  isIn,
  lstatIfThere,
  noteOldLock,
  type OpenFile,
  readBytes,
  readText,
  statIfThere,
  withFileIfThere,
} from './files.ts';

export interface RefStorage {
  readonly refs: RefList;
  readonly reflogs: readonly Reflog[];
}

type Kind = Omit<fs.Entry, 'name'>;

/** The buffer for the start of a ref's file. It is longer than any path, and so than any symbolic ref. */
const start = Buffer.allocUnsafeSlow(8192);

/** Reads the start of a file in three system calls, since there may be 100,000 loose refs. */
function startOf(file: string): string {
  const descriptor = fs.openSync(file, fs.READ_WITHOUT_WAITING);
  try {
    return start.toString('latin1', 0, fs.readSync(descriptor, start, 0, start.length, 0));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Reads a loose ref, which may be a symbolic link. Undefined if there is no such ref. */
export function readLooseRef(
  file: string,
  name: string,
  format: ObjectFormat,
  kind: Kind | undefined = lstatIfThere(file),
): StoredRef | undefined {
  return ifThere(() => {
    if (kind?.isSymbolicLink()) {
      const target = fs.readlinkSync(file);
      if (target.startsWith('refs/')) return { name, file, source: 'ref', target };
      kind = statIfThere(file);
    }
    if (!kind || kind.isDirectory()) return undefined;
    if (!kind.isFile()) throw new Error('not a regular file');
    return { name, file, source: 'ref', ...parseLooseRef(startOf(file), format) };
  });
}

type Visit = (file: string, name: string, kind: Kind) => void;

const entriesOf = (folder: string, notes: Notes): fs.Entry[] =>
  notes.reading(folder, () => ifThere(() => fs.readEntriesSync(folder))) ?? [];

/** Visits the files below `top`, except locks and dot files. Each is named by `prefix` and its path from `top`. */
function walk(top: string, prefix: string, notes: Notes, visit: Visit): void {
  const linked = new Set<string>();
  const folders = [{ folder: top, prefix }];
  for (const { folder, prefix } of folders) {
    for (const entry of entriesOf(folder, notes)) {
      const file = folder + sep + entry.name;
      const name = prefix + entry.name;
      if (entry.name.startsWith('.') || noteOldLock(file, notes)) continue;
      notes.reading(file, () => {
        if (entry.isSymbolicLink() && statIfThere(file)?.isDirectory()) {
          const real = fs.realpathSync(file);
          if (linked.has(real) || isIn(real, fs.realpathSync(folder))) return;
          linked.add(real);
        } else if (!entry.isDirectory()) return visit(file, name, entry);
        folders.push({ folder: file, prefix: `${name}/` });
      });
    }
  }
}

/** Reads loose refs, `packed-refs` and reflogs. `hasPacked` is false for a linked worktree, which has no `packed-refs`. */
export function readRefFiles(
  folder: string,
  format: ObjectFormat,
  hasPacked: boolean,
  notes: Notes,
): RefStorage {
  const loose: StoredRef[] = [];
  const add: Visit = (file, name, kind) => {
    const ref = readLooseRef(file, name, format, kind);
    if (ref) loose.push(ref);
  };
  const entries = entriesOf(folder, notes);
  for (const entry of entries) {
    const file = folder + sep + entry.name;
    if (isTopLevelRef(entry.name)) notes.reading(file, () => add(file, entry.name, entry));
    else noteOldLock(file, notes);
  }
  walk(join(folder, 'refs'), 'refs/', notes, add);

  // `packed-refs` is read last. `git pack-refs` writes it before it deletes the loose refs, so this order misses none.
  const file = join(folder, 'packed-refs');
  const sorted = merged(loose);
  const parse = (bytes: OpenFile) => parsePackedRefs(bytes, file, format, sorted);
  const packed = hasPacked ? notes.reading(file, () => withFileIfThere(file, parse)) : undefined;
  if (packed?.damage) notes.faults.push({ type: 'packed-refs', file, ...packed.damage });

  const reflogs: Reflog[] = [];
  if (entries.some(({ name }) => name === 'logs')) {
    walk(join(folder, 'logs'), '', notes, (log, name) => {
      const reflog = new Reflog(name, log);
      const count = isRefName(name)
        ? withFileIfThere(log, (bytes) => parseReflog(bytes, format, reflog))
        : undefined;
      if (count !== undefined) reflogs.push(reflog);
      if (count) notes.observations.push({ type: 'reflog-lines', file: log, count });
    });
  }
  return { refs: packed?.refs ?? sorted, reflogs };
}

/** Reads and merges reftables. Later tables override earlier ones. A damaged table gives the records that can be read. */
export function readTables(files: string[], format: ObjectFormat, notes: Notes): RefStorage {
  const records: Records = { refs: [], logs: [] };
  // All are read before any is parsed, which gives a writer less time to merge them.
  for (const [file, bytes] of files.map((each) => [each, readBytes(each)] as const)) {
    notes.parsing({ type: 'reftable', file }, () => {
      check(bytes, 'missing');
      parseReftable(bytes, file, format, records);
    });
  }
  const changes = new Map(records.logs.map(({ key, change }) => [key, change]));
  const reflogs: Reflog[] = [];
  for (const key of [...changes.keys()].sort().reverse()) {
    const name = pathFromLatin1(key.slice(0, -9));
    const change = changes.get(key);
    if (!change) continue;
    if (reflogs.at(-1)?.name !== name) reflogs.push(new Reflog(name, change.file));
    reflogs.at(-1)?.add(change);
  }
  return { refs: merged(records.refs), reflogs: reflogs.reverse() };
}

/** Reads the stack of reftables in a repository's folder, or in a linked worktree's. */
export function readStack(parent: string, format: ObjectFormat, notes: Notes): RefStorage {
  const file = join(parent, 'reftable', 'tables.list');
  noteOldLock(`${file}.lock`, notes);
  const read = (): RefStorage => {
    const list = readText(file);
    check(list !== undefined, 'missing');
    check(list !== '', 'empty');
    check(list.endsWith('\n'), 'unended');
    check(!list.includes('\0'), 'no-text');
    check(!/[/\\]/.test(list), 'table-elsewhere');
    const tables = list.split('\n').flatMap((name) => (name ? join(dirname(file), name) : []));
    return readTables(tables, format, notes);
  };
  return notes.parsing({ type: 'reftable-list', file }, read) ?? { refs: [], reflogs: [] };
}
