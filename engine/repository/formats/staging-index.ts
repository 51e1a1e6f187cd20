/** The objects that a worktree's staging index names. See gitformat-index(5). */
import { createHash } from 'node:crypto';
import { type ObjectFormat, type Tips, TYPE_NUMBERS } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { type Bytes, Cursor, bodyOf, ID_BYTES, isNullId, PIECE_BYTES, trailerOf } from './bytes.ts';
import { check } from './flaw.ts';

/** Takes an object that the index names. `path` has a character for each byte. */
type Visit = (mode: number, id: Buffer, path: string) => void;

/** The link extension of a split index, which holds only its changes to the shared index with this checksum. */
type Link = { readonly checksum: string; readonly bitmaps: Cursor };

const KIND = 0o170000;
const FOLDER = 0o040000;
const FILE = 0o100000;
const SUBMODULE = 0o160000;
const IS_EXTENDED = 0x4000;
const STAGE = 0x3000;
const NAME_LENGTH = 0x0fff;
/** Intent to add, and skip the working tree. */
const KNOWN_EXTENDED_FLAGS = 0x6000;

/** The longest entry that is sure to be read. The next piece of the file is read once fewer bytes than this are left. */
const LONGEST_ENTRY_BYTES = PIECE_BYTES / 4;

/** Returns where the entries end, and whether they are in order. */
function readEntries(bytes: Bytes, idBytes: number, visit: Visit): [end: number, inOrder: boolean] {
  const pieceAt = (at: number): Cursor =>
    new Cursor(bytes.read(at, Math.min(PIECE_BYTES, bytes.size - idBytes - at)));
  let offset = 4;
  let cursor = pieceAt(4);
  const version = cursor.integer(4);
  check(version >= 2 && version <= 4, 'version');
  let path = '';
  let stage = -1;
  let inOrder = true;
  // The budget for paths' bytes, because prefix compression could expand a small file into gigabytes of them.
  let pathBytesLeft = 256 * bytes.size;
  for (let left = cursor.integer(4); left > 0; left--) {
    if (cursor.at > PIECE_BYTES - LONGEST_ENTRY_BYTES) cursor = pieceAt((offset += cursor.at));
    const start = cursor.skip(24); // times, device and inode
    const mode = cursor.integer(4);
    cursor.skip(12); // owner, group and size
    const id = cursor.bytes(idBytes);
    const flags = cursor.integer(2);
    const extended = flags & IS_EXTENDED ? cursor.integer(2) : 0;
    check((extended & ~KNOWN_EXTENDED_FLAGS) === 0, 'entry-flags');
    const previous = path;
    const kept = version === 4 ? path.length - cursor.varint() : 0;
    // `kept` can be negative at the first entry of a block that git wrote for threaded reading.
    path = path.slice(0, Math.max(kept, 0)) + cursor.textUntil('\0');
    check((pathBytesLeft -= path.length) >= 0, 'long-paths');
    check(Math.min(path.length, NAME_LENGTH) === (flags & NAME_LENGTH), 'path-length');
    if (version < 4) cursor.skip((start - cursor.at) & 7);
    inOrder &&= path > previous || (path === previous && stage > 0 && (flags & STAGE) > stage);
    stage = flags & STAGE;
    visit(mode, id, path);
  }
  return [offset + cursor.at, inOrder];
}

/** Visits the trees of the cache-tree extension, which the next commit will reuse. */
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

/** Visits the sides of resolved conflicts. `git gc` keeps only those that are plain files. */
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
function readFile(bytes: Bytes, idBytes: number, visit: Visit, remember = visit): Link | undefined {
  const [end, inOrder] = readEntries(bytes, idBytes, visit);
  const cursor = new Cursor(bytes.read(end, bytes.size - idBytes - end));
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

function checksumOf(bytes: Bytes, format: ObjectFormat): string {
  check(bytes.size >= 12 + ID_BYTES[format], 'cut-short');
  const hash = createHash(format);
  for (const piece of bodyOf(bytes, 'DIRC', format)) hash.update(piece);
  return hash.digest('hex');
}

/** The objects in a staging index, as arrays of ids and types, since there may be a million of them. */
export interface Staged extends Tips {
  pathAt(position: number): string;
}

const PATHS_PER_PAGE = 1024;

/** Gathers what `read` visits in files of `size` bytes. */
function gather(size: number, idBytes: number, read: (visit: Visit) => void): Staged {
  // These are sized for the worst case, but the system commits only the pages that are written.
  const ids = Buffer.allocUnsafe(size);
  const types = new Uint8Array(Math.floor(size / idBytes));
  const pages: string[] = [];
  const paths: string[] = [];
  let count = 0;
  read((mode, id, path) => {
    if ((mode & KIND) === SUBMODULE) return;
    check(id.some(Boolean), 'entry-null-id');
    ids.set(id, count * idBytes);
    types[count++] = (mode & KIND) === FOLDER ? TYPE_NUMBERS.tree : TYPE_NUMBERS.blob;
    if (paths.push(path) === PATHS_PER_PAGE) pages.push(paths.splice(0).join('\0'));
  });
  function pathAt(at: number): string {
    const page = pages[Math.floor(at / PATHS_PER_PAGE)]?.split('\0') ?? paths;
    // In a sparse index, the path of a collapsed folder ends in a slash.
    return pathFromLatin1(page[at % PATHS_PER_PAGE] ?? '').replace(/\/$/, '');
  }
  return { ids: ids.subarray(0, count * idBytes), types: types.subarray(0, count), pathAt };
}

/** A split index has first the entries that replace shared ones, in order, and then its new ones. */
function readSplit(bytes: Bytes, shared: Bytes, idBytes: number, visit: Visit): void {
  const own: Parameters<Visit>[] = [];
  const remembered: Parameters<Visit>[] = [];
  const keep: Visit = (...entry) => own.push(entry);
  const { bitmaps } = readFile(bytes, idBytes, keep, (...entry) => remembered.push(entry))!;
  const next = (): number[] =>
    bitmaps.done ? [] : onesOf(bitmaps, shared.read(8, 4).readUInt32BE());
  const [deleted, replaced] = [new Set(next()), new Set(next())];
  check(replaced.size <= own.length, 'shared-replaced');
  let position = 0;
  let used = 0;
  const join: Visit = (mode, id, path) => {
    if (replaced.has(position)) [mode, id] = own[used++]!;
    if (!deleted.has(position++)) visit(mode, id, path);
  };
  readFile(shared, idBytes, join, () => {});
  for (const entry of own.slice(used).concat(remembered)) visit(...entry);
}

/** Parses a staging index. `withShared` opens the file of that name beside a split index, if it is there. */
export function parseStagingIndex(
  bytes: Bytes,
  format: ObjectFormat,
  withShared: (name: string, read: (shared: Bytes) => Staged) => Staged | undefined,
): Staged {
  const idBytes = ID_BYTES[format];
  const stated = trailerOf(bytes, format);
  // With `index.skipHash`, git writes zeros.
  check(checksumOf(bytes, format) === stated || isNullId(stated), 'checksum');
  let link: Link | undefined;
  const staged = gather(bytes.size, idBytes, (visit) => (link = readFile(bytes, idBytes, visit)));
  if (!link) return staged;
  const name = `sharedindex.${link.checksum}`;
  const joined = withShared(name, (shared) => {
    const found = checksumOf(shared, format);
    check(found === link?.checksum && found === trailerOf(shared, format), 'shared-checksum', name);
    const size = bytes.size + shared.size;
    return gather(size, idBytes, (visit) => readSplit(bytes, shared, idBytes, visit));
  });
  check(joined, 'shared-missing', name);
  return joined;
}
