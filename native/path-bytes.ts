/**
 * A Unix path is any bytes, and a path in this program is a string. As in Python (PEP 383), each
 * byte that is not part of a UTF-8 character becomes a lone surrogate, U+DC80 to U+DCFF. Such a
 * string passes unharmed through `node:path`, JSON and Electron's messages.
 */
import { isUtf8 } from 'node:buffer';

const FIRST_ESCAPE = 0xdc00;
/** With the `u` flag, half of a surrogate pair does not match. */
const ESCAPE = /([\udc80-\udcff])/u;

/** Windows names are UTF-16, so there a lone surrogate stands for itself. */
export function hasEscapes(path: string): boolean {
  return ESCAPE.test(path) && process.platform !== 'win32';
}

/** Whether a path has U+FFFD, which Node and Electron put for each byte that is not UTF-8. */
export const mayHaveLostBytes = (path: string): boolean => path.includes('\ufffd');

export function pathToBytes(path: string): Buffer {
  if (!hasEscapes(path)) return Buffer.from(path);
  const parts = path.split(ESCAPE);
  return Buffer.concat(
    parts.map((part, i) =>
      i % 2 ? Buffer.of(part.charCodeAt(0) - FIRST_ESCAPE) : Buffer.from(part),
    ),
  );
}

export function pathFromBytes(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (isUtf8(buffer)) return buffer.toString();
  let path = '';
  for (let at = 0; at < buffer.length;) {
    const lead = buffer.readUInt8(at);
    const character = buffer.subarray(at, at + Math.max(1, Math.clz32(~lead << 24)));
    const valid = isUtf8(character);
    path += valid ? character.toString() : String.fromCharCode(FIRST_ESCAPE + lead);
    at += valid ? character.length : 1;
  }
  return path;
}

const NOT_ASCII = /\P{ASCII}/u;

/** A character for each byte, which is how a path sorts, and how it stands in a checksum list. */
export const pathToLatin1 = (path: string): string =>
  NOT_ASCII.test(path) ? pathToBytes(path).toString('latin1') : path;

export const pathFromLatin1 = (bytes: string): string =>
  NOT_ASCII.test(bytes) ? pathFromBytes(Buffer.from(bytes, 'latin1')) : bytes;
