/** What the parsers of git's files have in common. */
import type { ObjectFormat } from '../../../native/git.ts';
import { check } from './flaw.ts';

export const ID_BYTES: Record<ObjectFormat, number> = { sha1: 20, sha256: 32 };
export const PIECE_BYTES = 2 ** 20;

export const isNullId = (id: string): boolean => /^0+$/.test(id);

export const isId = (word: string, format: ObjectFormat): boolean =>
  word.length === 2 * ID_BYTES[format] && /^[\da-f]+$/i.test(word);

/** The bytes of a file that may be too large to hold. A read past the end gives fewer. */
export interface Bytes {
  readonly size: number;
  read(offset: number, length: number): Buffer;
}

/** The checksum that a file ends with, or with `place` 2 the one before that, in hex. */
export const trailerOf = (bytes: Bytes, format: ObjectFormat, place = 1): string =>
  bytes.read(Math.max(0, bytes.size - place * ID_BYTES[format]), ID_BYTES[format]).toString('hex');

/** Checks the signature of a file that ends with the hash of all before it, and gives that part in pieces. */
export function* bodyOf(bytes: Bytes, signature: string, format: ObjectFormat): Generator<Buffer> {
  const end = bytes.size - ID_BYTES[format];
  check(end >= 8, 'cut-short');
  check(bytes.read(0, 4).toString('latin1') === signature, 'signature', signature);
  for (let at = 0; at < end; at += PIECE_BYTES)
    yield bytes.read(at, Math.min(PIECE_BYTES, end - at));
}

/** The longest line that is read whole. A longer one is cut into pieces with no newline, which no parser accepts. */
const LONGEST_LINE_BYTES = 64 * PIECE_BYTES;

/** A text file in pieces of whole lines, one character a byte. */
export function* piecesOf(bytes: Bytes): Generator<{ text: string; start: number }> {
  for (let start = 0, piece; (piece = bytes.read(start, PIECE_BYTES)).length > 0;) {
    if (!piece.includes('\n')) piece = bytes.read(start, LONGEST_LINE_BYTES);
    const text = piece.toString('latin1', 0, piece.lastIndexOf('\n') + 1 || piece.length);
    yield { text, start };
    start += text.length;
  }
}

/** Reads a record's fields in turn, and throws at its end. */
export class Cursor {
  at: number;
  readonly #bytes: Buffer;
  readonly #end: number;

  constructor(bytes: Buffer, at = 0, end = bytes.length) {
    this.#bytes = bytes;
    this.at = at;
    this.#end = end;
  }

  get done(): boolean {
    return this.at >= this.#end;
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    check(length <= this.#end - this.at, 'record-cut-short');
    return (this.at += length) - length;
  }

  /** The next `length` bytes, to be read by themselves. */
  part(length: number): Cursor {
    return new Cursor(this.#bytes, this.skip(length), this.at);
  }

  /** Big-endian, of up to six bytes. */
  integer(length: number): number {
    return this.#bytes.readUIntBE(this.skip(length), length);
  }

  /** A varint as in a pack's offset deltas, where one is added to the value before each further byte. */
  varint(): number {
    for (let value = -1; ;) {
      const byte = this.#bytes[this.skip(1)] ?? 0;
      value = (value + 1) * 128 + (byte & 0x7f);
      if (byte < 0x80) return value;
    }
  }

  bytes(length: number): Buffer {
    return this.#bytes.subarray(this.skip(length), this.at);
  }

  hex(length: number): string {
    return this.#bytes.toString('hex', this.skip(length), this.at);
  }

  /** One character a byte. */
  text(length: number): string {
    return this.#bytes.toString('latin1', this.skip(length), this.at);
  }

  /** The text before the next `stop`, which is passed over. */
  textUntil(stop: '\0' | '\n'): string {
    const end = this.#bytes.indexOf(stop.charCodeAt(0), this.at);
    check(end >= 0, 'record-cut-short');
    return this.#bytes.toString('latin1', this.skip(end + 1 - this.at), end);
  }
}
