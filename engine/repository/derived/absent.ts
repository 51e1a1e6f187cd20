/** Looks many objects up at once, by the packs' indexes and the names of loose files. */
import { join } from 'node:path';
import { ifThere, namesIn, type OpenFile, statIfThere, withFile } from '../files.ts';

const FAN_OUT_BYTES = 256 * 4;

const wordsOf = (bytes: Buffer): DataView =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Which way the id at `at` in `a` differs from that at `other` in `b`. */
function order(a: DataView, at: number, b: DataView, other: number, idBytes: number): number {
  for (let word = 0; word < idBytes; word += 4) {
    const mine = a.getInt32(at + word);
    const theirs = b.getInt32(other + word);
    if (mine !== theirs) return mine >>> 0 < theirs >>> 0 ? -1 : 1;
  }
  return 0;
}

/** Those of the `wanted` offsets in `ids` that an index lacks. A damaged one may lack any. */
function notIn(index: OpenFile, ids: Buffer, wanted: number[], idBytes: number): number[] {
  const header = index.read(0, 8 + FAN_OUT_BYTES);
  if (header.length < 8 + FAN_OUT_BYTES) return wanted;
  // Version 1 has no signature, and an offset before each id.
  const isFirst = header.toString('latin1', 0, 4) !== '\xfftOc';
  const [fanOut, lead] = isFirst ? [0, 4] : [8, 0];
  const rowBytes = lead + idBytes;
  const upTo = (byte: number): number => (byte < 0 ? 0 : header.readUInt32BE(fanOut + 4 * byte));
  const words = wordsOf(ids);
  const lacking: number[] = [];
  for (let next = 0; next < wanted.length;) {
    const byte = ids[wanted[next]!]!;
    const start = fanOut + FAN_OUT_BYTES + upTo(byte - 1) * rowBytes;
    const rows = wordsOf(index.read(start, (upTo(byte) - upTo(byte - 1)) * rowBytes));
    const last = rows.byteLength - idBytes;
    for (let row = lead; next < wanted.length && ids[wanted[next]!] === byte; next++) {
      const at = wanted[next]!;
      let side = -1;
      while (row <= last && (side = order(rows, row, words, at, idBytes)) < 0) row += rowBytes;
      if (side !== 0) lacking.push(at);
    }
  }
  return lacking;
}

/** Those of `ids`, which are sorted and side by side, that git finds in none of the stores. */
export function absentFrom(stores: readonly string[], ids: Buffer, idBytes: number): string[] {
  let wanted: number[] = [];
  for (let at = 0; at < ids.length; at += idBytes) wanted.push(at);
  const hex = (at: number): string => ids.toString('hex', at, at + idBytes);
  const searched = new Set<string>();
  const searchPacks = (): void => {
    for (const folder of stores.map((store) => join(store, 'pack'))) {
      const names = new Set(wanted.length > 0 ? namesIn(folder) : []);
      for (const name of names) {
        const index = join(folder, name.replace(/\.pack$/, '.idx'));
        if (!name.endsWith('.pack') || wanted.length === 0 || searched.has(index)) continue;
        const rest = ifThere(() => withFile(index, (file) => notIn(file, ids, wanted, idBytes)));
        if (rest) searched.add(index);
        wanted = rest ?? wanted;
      }
    }
  };
  searchPacks();
  for (const store of stores) {
    wanted = wanted.filter(
      (at) => !statIfThere(join(store, hex(at).slice(0, 2), hex(at).slice(2))),
    );
  }
  // git may have packed the rest meanwhile.
  searchPacks();
  return wanted.map(hex);
}
