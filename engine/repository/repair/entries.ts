/** The entries of a pack that may be damaged, by what its index says of them. See gitformat-pack(5). */
import { crc32 } from 'node:zlib';
import type { ObjectFormat } from '../../../native/git.ts';
import { orElse } from '../../errors.ts';
import { type Bytes, Cursor, ID_BYTES, PIECE_BYTES } from '../formats/bytes.ts';
import { inflated } from '../formats/zlib.ts';
import { FAN_OUT_BYTES, isSoundIndex } from './listed.ts';

/** Two of the types that an entry's header can state. */
const OFFSET_DELTA = 6;
const ID_DELTA = 7;
/** The largest entry that is copied directly. git is asked for the object of a larger one. */
const LARGEST_ENTRY = 2 ** 28;

/** An entry's type and size take `header` bytes. Its stream starts at `data`, and it has `length` in all. */
export interface PackEntry {
  readonly id: string;
  readonly offset: number;
  readonly base: string | undefined;
  readonly header: number;
  readonly data: number;
  readonly length: number;
}

/** Reads parts of a file in order, with few calls to the system. */
function readerOf(file: Bytes): (offset: number, length: number) => Buffer {
  let start = 0;
  let piece = file.read(0, 0);
  return (offset, length) => {
    if (offset + length > start + piece.length) {
      start = offset;
      piece = file.read(offset, Math.max(length, PIECE_BYTES));
    }
    return piece.subarray(offset - start, offset - start + length);
  };
}

/** The entries whose CRC matches, in the pack's order. It is empty unless the index is sound and of version 2. */
export function soundEntries(
  pack: Bytes,
  index: Buffer,
  ids: readonly string[],
  format: ObjectFormat,
): PackEntry[] {
  const size = ID_BYTES[format];
  if (index[0] !== 0xff || !isSoundIndex(index, format)) return [];
  // After the ids come three tables: the CRCs, the offsets, and the offsets that need 64 bits.
  const cell = (table: number, n: number): number =>
    8 + FAN_OUT_BYTES + ids.length * (size + 4 * table) + 4 * n;
  const offsets = Float64Array.from(ids, (_, n) => {
    const short = index.readUInt32BE(cell(1, n));
    return short < 2 ** 31 ? short : Number(index.readBigUInt64BE(cell(2, 2 * (short - 2 ** 31))));
  });
  const numbers = new Map(ids.map((_, n) => [offsets[n]!, n]));
  const read = readerOf(pack);
  const entries: PackEntry[] = [];
  offsets.sort().forEach((offset, at) => {
    const n = numbers.get(offset)!;
    const next = offsets[at + 1];
    const bytes = read(offset, Math.min((next ?? pack.size) - offset, LARGEST_ENTRY));
    orElse(undefined, () => {
      const cursor = new Cursor(bytes);
      const type = (bytes[0]! >> 4) & 7;
      cursor.varint();
      const header = cursor.at;
      const base =
        type === ID_DELTA
          ? cursor.hex(size)
          : type === OFFSET_DELTA
            ? ids[numbers.get(offset - cursor.varint())!]
            : undefined;
      // The pack's trailer may be cut off, so the last entry's end is found by inflating it.
      const length = next ? bytes.length : cursor.at + inflated(bytes.subarray(cursor.at)).used;
      if (crc32(next ? bytes : bytes.subarray(0, length)) !== index.readUInt32BE(cell(0, n)))
        return;
      entries.push({ id: ids[n]!, offset, base, header, data: cursor.at, length });
    });
  });
  return entries;
}

/** Copies the entries, with each offset delta turned into a ref delta so that it can stand anywhere in a new pack. */
export function* copiesOf(pack: Bytes, entries: readonly PackEntry[]): Generator<Buffer> {
  const read = readerOf(pack);
  let piece = Buffer.alloc(0);
  let at = 0;
  for (const { offset, base = '', header, data, length } of entries) {
    if (at + length + base.length > piece.length) {
      yield piece.subarray(0, at);
      piece = Buffer.allocUnsafe(length + PIECE_BYTES);
      at = 0;
    }
    const bytes = read(offset, length);
    bytes.copy(piece, at, 0, header);
    if (base) piece[at]! |= ID_DELTA << 4;
    at += header + piece.write(base, at + header, 'hex');
    at += bytes.copy(piece, at, data);
  }
  yield piece.subarray(0, at);
}

/** The objects that cannot be built: those that are `absent` and not `given`, and the deltas on them. */
export function unbuilt(
  entries: readonly PackEntry[],
  absent: readonly string[],
  given: ReadonlySet<string>,
): Set<string> {
  const lost = new Set(absent.filter((id) => !given.has(id)));
  for (let before = 0; before < lost.size;) {
    before = lost.size;
    for (const { id, base } of entries) if (base && lost.has(base) && !given.has(id)) lost.add(id);
  }
  return lost;
}
