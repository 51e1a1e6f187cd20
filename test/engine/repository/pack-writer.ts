/** Writes packs that git would not, from gitformat-pack(5). */
import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { scratch } from '../../tools.ts';

export const sha1 = (bytes) => createHash('sha1').update(bytes).digest();
export const sealed = (bytes) => Buffer.concat([bytes, sha1(bytes)]);

export function blobId(data) {
  const bytes = Buffer.from(data);
  return sha1(Buffer.concat([Buffer.from(`blob ${bytes.length}\0`), bytes])).toString('hex');
}

function varint(value) {
  const rest = Math.floor(value / 128);
  return rest > 0 ? [0x80 | (value % 128), ...varint(rest)] : [value];
}

function distance(value) {
  const bytes = [value % 128];
  while ((value = Math.floor(value / 128)) > 0) bytes.unshift(0x80 | (--value % 128));
  return bytes;
}

export function entryHeader(type, size) {
  const first = (type << 4) | (size % 16);
  return Buffer.from(size < 16 ? [first] : [0x80 | first, ...varint(Math.floor(size / 16))]);
}

export function copy(offset, length) {
  const instruction = Buffer.alloc(8, 0xff);
  instruction.writeUInt32LE(offset, 1);
  instruction.writeUIntLE(length, 5, 3);
  return instruction;
}

export const insert = (data) => Buffer.from([Buffer.byteLength(data), ...Buffer.from(data)]);

export const delta = (baseSize, resultSize, ...instructions) =>
  Buffer.concat([Buffer.from([...varint(baseSize), ...varint(resultSize)]), ...instructions]);

/** A delta that adds `tail` to the end of `base`. */
export const appending = (base, tail) =>
  delta(base.length, base.length + tail.length, copy(0, base.length), insert(tail));

export function packHeader(count, version = 2) {
  const header = Buffer.from('PACK........');
  header.writeUInt32BE(version, 4);
  header.writeUInt32BE(count, 8);
  return header;
}

/**
 * An entry is `{ data }` for a blob, with `base` (an earlier entry's position) or `baseId` for a
 * delta. `type`, `size`, `stream` and `back` replace what would be right.
 */
export function packBytes(entries, { version = 2, count = entries.length } = {}) {
  const offsets = [12];
  const parts = entries.map((entry, position) => {
    const data = Buffer.from(entry.data ?? '');
    const back = entry.back ?? offsets[position] - offsets[entry.base];
    const [type, link] = entry.baseId
      ? [7, Buffer.from(entry.baseId, 'hex')]
      : Number.isNaN(back)
        ? [3, []]
        : [6, distance(back)];
    const part = Buffer.concat([
      entryHeader(entry.type ?? type, entry.size ?? data.length),
      Buffer.from(link),
      entry.stream ?? deflated(data),
    ]);
    offsets.push(offsets[position] + part.length);
    return part;
  });
  return { bytes: sealed(Buffer.concat([packHeader(count, version), ...parts])), offsets };
}

/** Short data goes in a stored block, which spares long chains a zlib call for each link. */
function deflated(data) {
  if (data.length > 64) return deflateSync(data, { level: 1 });
  let [low, high] = [1, 0];
  for (const byte of data) high = (high + (low += byte)) % 65521;
  const { length } = data;
  const adler = [high >> 8, high & 0xff, low >> 8, low & 0xff];
  return Buffer.from([0x78, 1, 1, length, 0, 0xff - length, 0xff, ...data, ...adler]);
}

export function saved(bytes, name = 'test.pack') {
  const path = join(scratch(), name);
  writeFileSync(path, bytes);
  return path;
}

export function writePack(entries, options?) {
  const { bytes, offsets } = packBytes(entries, options);
  return { path: saved(bytes), bytes, offsets };
}
