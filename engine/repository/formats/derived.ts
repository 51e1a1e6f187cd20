/**
 * The files that git derives from objects. Each starts with a signature, and ends with the hash of
 * all before it. See gitformat-pack(5), gitformat-commit-graph(5) and gitformat-chunk(5).
 */
import type { ObjectFormat } from '../../../native/git.ts';
import { pathFromBytes } from '../../paths.ts';
import { type Bytes, Cursor, ID_BYTES, isId, trailerOf } from './bytes.ts';
import { check } from './flaw.ts';

/** Reads a file's chunk by its name. */
type Chunks = (name: string) => Buffer;

/** Reads the table of contents that follows a header. */
function chunksOf(bytes: Bytes, headerBytes: number, needed: string[]): Chunks {
  const count = bytes.read(6, 1).readUInt8();
  const cursor = new Cursor(bytes.read(headerBytes, 12 * (count + 1)));
  const rows = Array.from({ length: count + 1 }, () => ({
    name: cursor.text(4),
    start: cursor.integer(4) * 2 ** 32 + cursor.integer(4),
  }));
  const chunks = new Map<string, [start: number, length: number]>();
  for (const [i, { name, start }] of rows.slice(0, -1).entries()) {
    const end = rows[i + 1]!.start;
    check(start <= end && end <= bytes.size, 'contents');
    chunks.set(name, [start, end - start]);
  }
  for (const name of needed) check(chunks.has(name), 'no-chunk', name);
  return (name) => bytes.read(...(chunks.get(name) ?? [0, 0]));
}

/** The ids of a commit-graph's commits, side by side. `bases` are the layers before it in a chain. */
export function parseCommitGraph(bytes: Bytes, format: ObjectFormat, bases: string[]): Buffer {
  check(bytes.read(4, 1)[0] === 1, 'version');
  const chunk = chunksOf(bytes, 8, ['OIDF', 'OIDL', 'CDAT']);
  check(chunk('BASE').toString('hex') === bases.join(''), 'layer-order');
  const ids = chunk('OIDL');
  check(ids.length % ID_BYTES[format] === 0, 'commit-list');
  return ids;
}

/** A multi-pack index. `names` are those of the pack indexes that it covers, and `chunk` reads its tables. */
export function parseMultiPackIndex(bytes: Bytes): { names: string[]; chunk: Chunks } {
  check([1, 2].includes(bytes.read(4, 1).readUInt8()), 'version');
  const chunk = chunksOf(bytes, 12, ['PNAM', 'OIDF', 'OIDL', 'OOFF']);
  return { names: pathFromBytes(chunk('PNAM')).split('\0').filter(Boolean), chunk };
}

/** Decodes an offset in a pack. A word whose top bit is set is a position in the table of `large`, 64-bit offsets. */
function offsetOf(word: number, large: Buffer): number {
  const at = 8 * (word - 2 ** 31);
  return at >= 0 && at + 8 <= large.length ? Number(large.readBigUInt64BE(at)) : word;
}

/** The numbers of the packs whose index and the multi-pack index disagree on an object's offset. A version 1 index is skipped. */
export function disagreeing(chunk: Chunks, indexes: Buffer[], format: ObjectFormat): Set<number> {
  const size = ID_BYTES[format];
  const first = 8 + 1024;
  const ids = chunk('OIDL');
  const places = chunk('OOFF');
  const large = chunk('LOFF');
  check(ids.length * 8 === places.length * size && places.length % 8 === 0, 'contents');
  const packs = indexes.map((index) => {
    const count = index.length >= first ? index.readUInt32BE(first - 4) : Infinity;
    const end = first + count * (size + 8);
    const isRead = index[0] === 0xff && end <= index.length;
    return { index, isRead, count, offsets: end - 4 * count, large: index.subarray(end), next: 0 };
  });
  const found = new Set<number>();
  // Both list their ids in order, so each index is passed through once.
  for (let row = 0; 8 * row < places.length; row++) {
    const number = places.readUInt32BE(8 * row);
    const pack = packs[number];
    check(pack, 'contents');
    if (!pack.isRead) continue;
    const differs = (at: number): number =>
      ids.compare(pack.index, at, at + size, row * size, (row + 1) * size);
    while (pack.next < pack.count && differs(first + pack.next * size)) pack.next++;
    const offset =
      pack.next < pack.count &&
      offsetOf(pack.index.readUInt32BE(pack.offsets + 4 * pack.next++), pack.large);
    if (offset !== offsetOf(places.readUInt32BE(8 * row + 4), large)) found.add(number);
  }
  return found;
}

/** The files that describe one pack or multi-pack index, by the endings of their names. */
export const COMPANIONS = { bitmap: 'BITM', rev: 'RIDX', mtimes: 'MTME' };
export type Companion = keyof typeof COMPANIONS;

export const companionOf = (path: string): Companion | undefined =>
  (['bitmap', 'rev', 'mtimes'] as const).find((kind) => path.endsWith(`.${kind}`));

/** Reads from a companion file the checksum of the pack or multi-pack index that it describes. */
export function parseCompanion(bytes: Bytes, kind: Companion, format: ObjectFormat): string {
  const idBytes = ID_BYTES[format];
  check(bytes.size >= 12 + 2 * idBytes, 'cut-short');
  const version = bytes.read(4, kind === 'bitmap' ? 2 : 4);
  check(version.readUIntBE(0, version.length) === 1, 'version');
  return kind === 'bitmap' ? bytes.read(12, idBytes).toString('hex') : trailerOf(bytes, format, 2);
}

/** A chain is a text file with the checksums of its layers, oldest first, which are files beside it. */
export function parseChain(text: string, format: ObjectFormat): string[] {
  const lines = text.split('\n');
  const isChecksum = (line: string): boolean => isId(line, format) && line === line.toLowerCase();
  check(lines.pop() === '' && lines.every(isChecksum), 'chain-line');
  return lines;
}
