/** The objects that a worktree's staging index names. See gitformat-index(5). */
import { createHash } from 'node:crypto';
import type { ObjectFormat, Tips } from '../../../native/git.ts';
import { TYPE_NUMBERS } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { Cursor, ID_BYTES, isNullId } from './bytes.ts';
import { check } from './flaw.ts';

/** `path` has a character for each byte. */
type Visit = (mode: number, id: Buffer, path: string) => void;

/** A split index has only its changes to a shared one. The cursor is at their two bitmaps. */
interface Link {
  readonly checksum: string;
  readonly bitmaps: Cursor;
}

const [KIND, FOLDER, FILE, SUBMODULE] = [0o170000, 0o040000, 0o100000, 0o160000];
const [IS_EXTENDED, STAGE, NAME_LENGTH] = [0x4000, 0x3000, 0x0fff];
/** Intent to add, and skip the working tree. */
const KNOWN_EXTENDED_FLAGS = 0x6000;

/** Returns whether the entries are in order. */
function readEntries(cursor: Cursor, idBytes: number, size: number, visit: Visit): boolean {
  const version = cursor.integer(4);
  check(version >= 2 && version <= 4, 'version');
  let [path, stage, inOrder] = ['', -1, true];
  // Shared prefixes could make a small file spell out gigabytes of paths.
  let pathBytesLeft = 256 * size;
  for (let left = cursor.integer(4); left > 0; left--) {
    const start = cursor.skip(24); // times, device and inode
    const mode = cursor.integer(4);
    cursor.skip(12); // owner, group and size
    const id = cursor.bytes(idBytes);
    const flags = cursor.integer(2);
    const extended = flags & IS_EXTENDED ? cursor.integer(2) : 0;
    check((extended & ~KNOWN_EXTENDED_FLAGS) === 0, 'entry-flags');
    const previous = path;
    const kept = version === 4 ? path.length - cursor.varint() : 0;
    // The first entry of a block that a thread can read by itself drops more than there is.
    path = path.slice(0, Math.max(kept, 0)) + cursor.textUntil('\0');
    check((pathBytesLeft -= path.length) >= 0, 'long-paths');
    check(Math.min(path.length, NAME_LENGTH) === (flags & NAME_LENGTH), 'path-length');
    if (version < 4) cursor.skip((start - cursor.at) & 7);
    inOrder &&= path > previous || (path === previous && stage > 0 && (flags & STAGE) > stage);
    stage = flags & STAGE;
    visit(mode, id, path);
  }
  return inOrder;
}

/** The trees that the next commit will use as they are. */
function readCacheTree(cursor: Cursor, idBytes: number, visit: Visit): void {
  const open = [{ prefix: '', subtreesLeft: 1 }];
  for (let parent; (parent = open.at(-1));) {
    if (parent.subtreesLeft-- === 0) {
      open.pop();
      continue;
    }
    const path = parent.prefix + cursor.textUntil('\0');
    const [, entries, subtrees] = /^(-?\d+) (\d+)$/.exec(cursor.textUntil('\n')) ?? [];
    check(entries && path.length < 2 ** 16, 'cache-tree');
    if (Number(entries) >= 0) visit(FOLDER, cursor.bytes(idBytes), path);
    open.push({ prefix: path && `${path}/`, subtreesLeft: Number(subtrees) });
  }
}

/** The sides of resolved conflicts. `git gc` keeps only those that are plain files. */
function readResolveUndo(cursor: Cursor, idBytes: number, visit: Visit): void {
  while (!cursor.done) {
    const path = cursor.textUntil('\0');
    const modes = [1, 2, 3].map(() => Number.parseInt(cursor.textUntil('\0'), 8));
    for (const mode of modes.filter((each) => each !== 0)) {
      const id = cursor.bytes(idBytes);
      if ((mode & KIND) === FILE) visit(mode, id, path);
    }
  }
}

/** Visits one file's entries, and then with `remember` what its extensions name. */
function readFile(
  bytes: Buffer,
  idBytes: number,
  visit: Visit,
  remember = visit,
): Link | undefined {
  const cursor = new Cursor(bytes, 4, bytes.length - idBytes);
  const inOrder = readEntries(cursor, idBytes, bytes.length, visit);
  let link: Link | undefined;
  while (!cursor.done) {
    const name = cursor.text(4);
    const data = cursor.part(cursor.integer(4));
    if (name === 'TREE') readCacheTree(data, idBytes, remember);
    else if (name === 'REUC') readResolveUndo(data, idBytes, remember);
    else if (name === 'link') link = { checksum: data.hex(idBytes), bitmaps: data };
    else check(/^([A-Z]|sdir)/.test(name), 'index-extension');
  }
  check(inOrder || link, 'entry-order');
  return link && !isNullId(link.checksum) ? link : undefined;
}

/** The positions of the ones in an EWAH bitmap. See git's Documentation/technical/bitmap-format. */
function onesOf(cursor: Cursor, limit: number): number[] {
  const ones: number[] = [];
  const add = (position: number): void => {
    check(position < limit, 'shared-entry');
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

/** A split index has first the entries that replace shared ones, in order, and then its new ones. */
function readSplit(bytes: Buffer, shared: Buffer, idBytes: number, visit: Visit): void {
  const [own, remembered]: [Parameters<Visit>[], Parameters<Visit>[]] = [[], []];
  const link = readFile(
    bytes,
    idBytes,
    (...entry) => own.push(entry),
    (...entry) => remembered.push(entry),
  );
  const [deleted, replaced] = [1, 2].map(() =>
    link?.bitmaps.done === false
      ? new Set(onesOf(link.bitmaps, shared.readUInt32BE(8)))
      : undefined,
  );
  check((replaced?.size ?? 0) <= own.length, 'shared-replaced');
  let [position, used] = [0, 0];
  const join: Visit = (mode, id, path) => {
    if (replaced?.has(position)) [mode, id] = own[used++]!;
    if (!deleted?.has(position)) visit(mode, id, path);
    position++;
  };
  readFile(shared, idBytes, join, () => {});
  for (const entry of own.slice(used).concat(remembered)) visit(...entry);
}

/** The checksum that a file ends with, and the one that it should end with. */
function checksumsOf(bytes: Buffer, format: ObjectFormat): [stated: string, actual: () => string] {
  const end = bytes.length - ID_BYTES[format];
  check(end >= 12, 'cut-short');
  check(bytes.toString('latin1', 0, 4) === 'DIRC', 'signature', 'DIRC');
  return [
    bytes.toString('hex', end),
    () => createHash(format).update(bytes.subarray(0, end)).digest('hex'),
  ];
}

/** There may be a million staged files, so their paths are worked out only when one is at fault. */
export interface Staged extends Tips {
  pathAt(position: number): string;
}

/** `sharedIndex` reads the file of that name beside a split index. */
export function parseStagingIndex(
  bytes: Buffer,
  format: ObjectFormat,
  sharedIndex: (name: string) => Buffer | undefined,
): Staged {
  const idBytes = ID_BYTES[format];
  const [stated, actual] = checksumsOf(bytes, format);
  // With `index.skipHash`, git writes zeros.
  check(isNullId(stated) || stated === actual(), 'checksum');
  const link = readFile(bytes, idBytes, () => {});
  const name = `sharedindex.${link?.checksum}`;
  const shared = link && sharedIndex(name);
  check(shared || !link, 'shared-missing', name);
  if (shared) {
    const [checksum, hash] = checksumsOf(shared, format);
    check(checksum === link.checksum && hash() === checksum, 'shared-checksum', name);
  }
  const forEach = (visit: Visit): void => {
    const ours: Visit = (mode, id, path) => (mode & KIND) !== SUBMODULE && visit(mode, id, path);
    if (shared) readSplit(bytes, shared, idBytes, ours);
    else readFile(bytes, idBytes, ours);
  };

  // The system gives these no memory beyond what is written.
  const ids = Buffer.allocUnsafe(bytes.length + (shared?.length ?? 0));
  const types = new Uint8Array(Math.floor(ids.length / idBytes));
  let count = 0;
  forEach((mode, id) => {
    check(id.some(Boolean), 'entry-null-id');
    ids.set(id, count * idBytes);
    types[count++] = (mode & KIND) === FOLDER ? TYPE_NUMBERS.tree : TYPE_NUMBERS.blob;
  });
  const paths: string[] = [];
  return {
    ids: ids.subarray(0, count * idBytes),
    types: types.subarray(0, count),
    pathAt(position) {
      if (paths.length === 0) forEach((_, __, path) => paths.push(path));
      // A folder that a sparse index leaves closed ends in a slash.
      return pathFromLatin1(paths[position] ?? '').replace(/\/$/, '');
    },
  };
}
