/** What the parsers of git's binary files have in common. */
import { createHash } from 'node:crypto';
import type { ObjectFormat } from '../../native/git.ts';

export const ID_BYTES = { sha1: 20, sha256: 32 } as const;

export const isNullId = (id: string): boolean => /^0+$/.test(id);

/** A file is not as its format says. The message is a clause, such as "it is cut short". */
export class Malformed extends Error {}

export function check(holds: unknown, reason: string): asserts holds {
  if (!holds) throw new Malformed(reason);
}

export const checksumOf = (bytes: Buffer, format: ObjectFormat): Buffer =>
  createHash(format).update(bytes).digest();

export class Cursor {
  readonly #bytes: Buffer;
  readonly #end: number;
  #at: number;

  constructor(bytes: Buffer, at = 0, end = bytes.length) {
    this.#bytes = bytes;
    this.#at = at;
    this.#end = end;
  }

  get at(): number {
    return this.#at;
  }

  get done(): boolean {
    return this.#at >= this.#end;
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    check(length <= this.#end - this.#at, 'a record is cut short');
    return (this.#at += length) - length;
  }

  /** The next `length` bytes, to be read by themselves. */
  part(length: number): Cursor {
    return new Cursor(this.#bytes, this.skip(length), this.#at);
  }

  /** Big-endian, of up to six bytes. */
  integer(length: number): number {
    return this.#bytes.readUIntBE(this.skip(length), length);
  }

  /** As in a pack's offset deltas, each further byte adds one first. */
  varint(): number {
    for (let value = -1; ;) {
      const byte = this.#bytes[this.skip(1)] ?? 0;
      value = (value + 1) * 128 + (byte & 0x7f);
      if (byte < 0x80) return value;
    }
  }

  hex(length: number): string {
    return this.#bytes.toString('hex', this.skip(length), this.#at);
  }

  /** One character a byte. */
  text(length: number): string {
    return this.#bytes.toString('latin1', this.skip(length), this.#at);
  }

  /** The text before the next `stop`, which is passed over. */
  textUntil(stop: '\0' | '\n'): string {
    const end = this.#bytes.indexOf(stop.charCodeAt(0), this.#at);
    check(end >= 0, 'a record is cut short');
    return this.#bytes.toString('latin1', this.skip(end + 1 - this.#at), end);
  }
}
