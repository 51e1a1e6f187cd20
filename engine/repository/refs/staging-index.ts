/** The objects that a worktree's staging index names. See gitformat-index(5). */
import { join } from 'node:path';
import type { ObjectFormat } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { check, checksumOf, Cursor, ID_BYTES, isNullId } from '../bytes.ts';
import { readBytes } from '../files.ts';
import type { Notes } from '../notes.ts';
import type { Root } from './ref.ts';

/** `path` has a character for each byte. */
interface Staged {
  readonly mode: number;
  readonly id: string;
  readonly path: string;
}

interface StagingIndex {
  readonly entries: Staged[];
  /** The trees that the next commit will use as they are, and the sides of resolved conflicts. */
  readonly remembered: Staged[];
  /** A split index has only its changes to a shared one. The cursor is at their two bitmaps. */
  readonly link?: { readonly checksum: string; readonly bitmaps: Cursor };
}

const [KIND, FOLDER, FILE, SUBMODULE] = [0o170000, 0o040000, 0o100000, 0o160000];
const [IS_EXTENDED, STAGE, NAME_LENGTH] = [0x4000, 0x3000, 0x0fff];
/** Intent to add, and skip the working tree. */
const KNOWN_EXTENDED_FLAGS = 0x6000;

function readEntries(cursor: Cursor, idBytes: number, size: number): [Staged[], inOrder: boolean] {
  const version = cursor.integer(4);
  check(version >= 2 && version <= 4, 'it has an unknown version');
  const entries: Staged[] = [];
  let [path, stage, inOrder] = ['', -1, true];
  // Shared prefixes could make a small file spell out gigabytes of paths.
  let pathBytesLeft = 256 * size;
  for (let left = cursor.integer(4); left > 0; left--) {
    const start = cursor.skip(24); // times, device and inode
    const mode = cursor.integer(4);
    cursor.skip(12); // owner, group and size
    const id = cursor.hex(idBytes);
    const flags = cursor.integer(2);
    const extended = flags & IS_EXTENDED ? cursor.integer(2) : 0;
    check((extended & ~KNOWN_EXTENDED_FLAGS) === 0, 'an entry has unknown flags');
    const previous = path;
    const kept = version === 4 ? path.length - cursor.varint() : 0;
    // The first entry of a block that a thread can read by itself drops more than there is.
    path = path.slice(0, Math.max(kept, 0)) + cursor.textUntil('\0');
    check((pathBytesLeft -= path.length) >= 0, 'its paths are too long');
    check(
      Math.min(path.length, NAME_LENGTH) === (flags & NAME_LENGTH),
      'a path has a wrong length',
    );
    if (version < 4) cursor.skip((start - cursor.at) & 7);
    inOrder &&= path > previous || (path === previous && stage > 0 && (flags & STAGE) > stage);
    stage = flags & STAGE;
    entries.push({ mode, id, path });
  }
  return [entries, inOrder];
}

function readCacheTree(cursor: Cursor, idBytes: number, into: Staged[]): void {
  const open = [{ prefix: '', subtreesLeft: 1 }];
  for (let parent; (parent = open.at(-1));) {
    if (parent.subtreesLeft-- === 0) {
      open.pop();
      continue;
    }
    const path = parent.prefix + cursor.textUntil('\0');
    const [, entries, subtrees] = /^(-?\d+) (\d+)$/.exec(cursor.textUntil('\n')) ?? [];
    check(entries && path.length < 2 ** 16, 'its cache of trees is malformed');
    if (Number(entries) >= 0) into.push({ mode: FOLDER, id: cursor.hex(idBytes), path });
    open.push({ prefix: path && `${path}/`, subtreesLeft: Number(subtrees) });
  }
}

function readResolveUndo(cursor: Cursor, idBytes: number, into: Staged[]): void {
  while (!cursor.done) {
    const path = cursor.textUntil('\0');
    const modes = [1, 2, 3].map(() => Number.parseInt(cursor.textUntil('\0'), 8));
    for (const mode of modes.filter((each) => each !== 0)) {
      const id = cursor.hex(idBytes);
      // `git gc` keeps no other kind.
      if ((mode & KIND) === FILE) into.push({ mode, id, path });
    }
  }
}

export function parseStagingIndex(bytes: Buffer, format: ObjectFormat): StagingIndex {
  const idBytes = ID_BYTES[format];
  const end = bytes.length - idBytes;
  check(end >= 12, 'it is cut short');
  const cursor = new Cursor(bytes, 0, end);
  check(cursor.text(4) === 'DIRC', 'it does not start with "DIRC"');
  // With `index.skipHash`, git writes zeros.
  const checksum = bytes.subarray(end);
  check(
    isNullId(checksum.toString('hex')) ||
      checksum.equals(checksumOf(bytes.subarray(0, end), format)),
    'its checksum does not match',
  );
  const [entries, inOrder] = readEntries(cursor, idBytes, bytes.length);
  const remembered: Staged[] = [];
  let link: StagingIndex['link'];
  while (!cursor.done) {
    const name = cursor.text(4);
    const data = cursor.part(cursor.integer(4));
    if (name === 'TREE') readCacheTree(data, idBytes, remembered);
    else if (name === 'REUC') readResolveUndo(data, idBytes, remembered);
    else if (name === 'link') link = { checksum: data.hex(idBytes), bitmaps: data };
    else
      check(/^([A-Z]|sdir)/.test(name), 'it has an unknown extension that git may not pass over');
  }
  check(inOrder || link, 'its entries are out of order');
  return { entries, remembered, ...(link && !isNullId(link.checksum) && { link }) };
}

/** The positions of the ones in an EWAH bitmap. See git's Documentation/technical/bitmap-format. */
function onesOf(cursor: Cursor, limit: number): number[] {
  const ones: number[] = [];
  const add = (position: number): void => {
    check(position < limit, 'it changes an entry that its shared index does not have');
    ones.push(position);
  };
  cursor.skip(4); // the number of bits
  const words = cursor.part(8 * cursor.integer(4));
  cursor.skip(4); // where a writer would go on
  for (let position = 0; !words.done;) {
    const [high, low] = [words.integer(4), words.integer(4)];
    const runEnd = position + 64 * ((high & 1) * 2 ** 31 + (low >>> 1));
    while (low & 1 && position < runEnd) add(position++);
    position = runEnd;
    for (let literals = high >>> 1; literals > 0; literals--) {
      for (const half of [words.integer(4), words.integer(4)].reverse()) {
        for (let bit = 0; bit < 32; bit++, position++) if ((half >>> bit) & 1) add(position);
      }
    }
  }
  return ones;
}

/** The entries of a split index: first those that replace shared ones, in order, then new ones. */
export function joined(
  shared: readonly Staged[],
  own: readonly Staged[],
  bitmaps: Cursor,
): Staged[] {
  if (bitmaps.done) return [...shared, ...own];
  const deleted = new Set(onesOf(bitmaps, shared.length));
  const replaced = onesOf(bitmaps, shared.length);
  check(replaced.length <= own.length, 'it replaces more entries than it has');
  const entries = [...shared];
  for (const [i, at] of replaced.entries()) entries[at] = { ...own[i]!, path: shared[at]!.path };
  return entries.filter((_, at) => !deleted.has(at)).concat(own.slice(replaced.length));
}

function stagedIn(folder: string, format: ObjectFormat): Staged[] {
  const bytes = readBytes(join(folder, 'index'));
  if (!bytes) return [];
  const { entries, remembered, link } = parseStagingIndex(bytes, format);
  if (!link) return entries.concat(remembered);
  const name = `sharedindex.${link.checksum}`;
  const shared = readBytes(join(folder, name));
  check(shared, `${name}, which has most of its entries, is missing`);
  const end = shared.length - ID_BYTES[format];
  check(
    [shared.subarray(end), checksumOf(shared.subarray(0, end), format)].every(
      (checksum) => checksum.toString('hex') === link.checksum,
    ),
    `the checksum of ${name}, which has most of its entries, does not match`,
  );
  return joined(parseStagingIndex(shared, format).entries, entries, link.bitmaps).concat(
    remembered,
  );
}

/** `prefix` names a linked worktree. */
export function readStagingIndex(
  folder: string,
  prefix: string,
  format: ObjectFormat,
  notes: Notes,
): Root[] {
  const [file, name] = [join(folder, 'index'), `${prefix}index`];
  const damage = {
    message: 'the staging index is damaged',
    file,
    cause: 'staging-index',
    remedy:
      'move the file aside and run "git reset" in its working tree, which keeps your files; then stage your changes again',
  } as const;
  const rootOf = ({ mode, id, path }: Staged): Root => {
    check(!isNullId(id), 'an entry has the null id');
    const type = (mode & KIND) === FOLDER ? 'tree' : 'blob';
    // A folder that a sparse index leaves closed ends in a slash.
    const shown = pathFromLatin1(path.endsWith('/') ? path.slice(0, -1) : path);
    return { source: 'staging-index', name, id, file, type, path: shown };
  };
  const read = (): Root[] =>
    stagedIn(folder, format)
      .filter(({ mode }) => (mode & KIND) !== SUBMODULE)
      .map(rootOf);
  return notes.parsing(damage, read) ?? [];
}
