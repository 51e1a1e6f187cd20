/** Looks many objects up at once, by the packs' indexes and the names of loose files. */
import { join } from 'node:path';
import { ifThere, namesIn, type OpenFile, statIfThere, withFile } from '../files.ts';

const FAN_OUT_BYTES = 256 * 4;

/** The order of two ids. Their first four bytes nearly always settle it, without a call. */
const order = (a: Buffer, i: number, b: Buffer, j: number, idBytes: number): number => {
  for (let at = 0; at < idBytes; at += 4) {
    const difference = a.readUInt32BE(i + at) - b.readUInt32BE(j + at);
    if (difference !== 0) return difference;
  }
  return 0;
};

/** Those of the `wanted` offsets in `ids` that an index lacks. A damaged one may lack any. */
function notIn(index: OpenFile, ids: Buffer, wanted: number[], idBytes: number): number[] {
  const header = index.read(0, 8 + FAN_OUT_BYTES);
  if (header.length < 8 + FAN_OUT_BYTES) return wanted;
  // Version 1 has no signature, and an offset before each id.
  const isFirst = header.toString('latin1', 0, 4) !== '\xfftOc';
  const [fanOut, lead] = isFirst ? [0, 4] : [8, 0];
  const rowBytes = lead + idBytes;
  const upTo = (byte: number): number => (byte < 0 ? 0 : header.readUInt32BE(fanOut + 4 * byte));
  let [byte, row] = [-1, 0];
  let rows: Buffer = header;
  return wanted.filter((at) => {
    if (ids[at] !== byte) {
      [byte, row] = [ids[at]!, 0];
      const start = fanOut + FAN_OUT_BYTES + upTo(byte - 1) * rowBytes;
      rows = index.read(start, (upTo(byte) - upTo(byte - 1)) * rowBytes);
    }
    for (; row + rowBytes <= rows.length; row += rowBytes) {
      const difference = order(rows, row + lead, ids, at, idBytes);
      if (difference >= 0) return difference > 0;
    }
    return true;
  });
}

/** Those of `ids`, which are sorted and side by side, that git finds in none of the stores. */
export function absentFrom(stores: readonly string[], ids: Buffer, idBytes: number): string[] {
  let wanted = Array.from({ length: ids.length / idBytes }, (_, i) => i * idBytes);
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
