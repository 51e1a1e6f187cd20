/** The other ref storage: a stack of reftables, in which later tables override earlier ones. */
import { join } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { check } from '../bytes.ts';
import { namesIn, readBytes, readText } from '../files.ts';
import type { Notes } from '../notes.ts';
import { merged, type Reflog, type RefStorage, REMEDIES } from './ref.ts';
import { type LogRecord, parseReftable, type Records } from './reftable.ts';

/** Each is for a writer that merges tables while they are being read. */
const MOST_READINGS = 20;
const STACK = { cause: 'reftable', remedy: REMEDIES.reftable } as const;

function reflogsOf(records: readonly LogRecord[]): Reflog[] {
  const changes = new Map(records.map(({ key, change }) => [key, change]));
  const reflogs: Reflog[] = [];
  for (const key of [...changes.keys()].sort()) {
    const [name, change] = [pathFromLatin1(key.slice(0, -9)), changes.get(key)];
    if (!change) continue;
    if (reflogs.at(-1)?.name !== name) reflogs.push({ name, entries: [] });
    reflogs.at(-1)?.entries.push(change);
  }
  return reflogs;
}

function readTables(
  tables: Map<string, Buffer | undefined>,
  format: ObjectFormat,
  notes: Notes,
): RefStorage {
  const records: Records = { refs: [], logs: [] };
  for (const [file, bytes] of tables) {
    notes.parsing({ ...STACK, message: 'git cannot rely on this table of refs', file }, () => {
      check(bytes, 'it is missing');
      parseReftable(bytes, file, format, records);
    });
  }
  return { refs: merged(records.refs), reflogs: reflogsOf(records.logs) };
}

const load = (folder: string, names: readonly string[]): Map<string, Buffer | undefined> =>
  new Map(names.map((name) => join(folder, name)).map((file) => [file, readBytes(file)]));

/** The refs and reflogs in a repository's folder, or in a linked worktree's. */
export function readStack(parent: string, format: ObjectFormat, notes: Notes): RefStorage {
  const folder = join(parent, 'reftable');
  const file = join(folder, 'tables.list');
  const read = (): RefStorage => {
    for (let reading = 1; ; reading++) {
      const list = readText(file);
      check(list !== undefined, 'it is missing');
      check(list !== '', 'it is empty');
      check(list.endsWith('\n'), 'its last line has no end');
      check(!list.includes('\0'), 'it is no text');
      check(!/[/\\]/.test(list), 'it names a table in another folder');
      const tables = load(folder, list.split('\n').filter(Boolean));
      const isWhole = [...tables.values()].every(Boolean);
      if (isWhole || reading === MOST_READINGS || list === readText(file)) {
        return readTables(tables, format, notes);
      }
    }
  };
  const message = 'git finds no refs through this list of reftables';
  return notes.parsing({ ...STACK, message, file }, read) ?? { refs: [], reflogs: [] };
}

/** The same from every table in the folder, for when the list is not to be trusted. */
export function readAllTables(parent: string, format: ObjectFormat, notes: Notes): RefStorage {
  const folder = join(parent, 'reftable');
  // A name is the numbers of the table's first and last update, in hex of one width.
  const lastUpdate = (name: string): string => name.split('-')[1] ?? '';
  const names = namesIn(folder)
    .filter((name) => /\.(ref|log)$/.test(name))
    .sort((a, b) => Number(lastUpdate(a)) - Number(lastUpdate(b)));
  return readTables(load(folder, names), format, notes);
}
