/** Reads several long files in step, one piece of each at a time, so that each can be hashed in a vector lane. */
import { BLOCK_BYTES } from '../../native/hasher.ts';
import { errorCode } from '../errors.ts';
import { type Input, OpenInput } from './input.ts';
import { LONG_PIECE_BYTES, readAhead } from './read-ahead.ts';

export interface Piece<File> {
  readonly file: File;
  /** The bytes are valid until the next set of pieces is asked for. */
  readonly data: Buffer;
  /** The offset in the file at which the piece ends. */
  readonly bytes: number;
  readonly size?: number | undefined;
  readonly last: boolean;
  /** Why the file ends here, if it could not be read. */
  readonly error?: unknown;
}

/** Files are read one at a time once reading takes this many times as long as hashing, since lanes then only add seeks. */
const SLOW_DISK = 4;

export class SideBySide<File extends { readonly input: Input }> {
  readonly #waiting: File[];
  readonly #width: number;
  readonly #regularOnly: boolean | undefined;
  /** The open files, in their given order. */
  readonly #open = new Map<File, OpenInput>();
  #readingTime = 0;
  #hashingTime = 0;

  constructor(files: readonly File[], width: number, regularOnly?: boolean) {
    this.#waiting = [...files];
    this.#width = width;
    this.#regularOnly = regularOnly;
  }

  async *batches(): AsyncGenerator<Piece<File>[]> {
    try {
      let asked = performance.now();
      for await (const pieces of readAhead((buffer) => this.#read(buffer), LONG_PIECE_BYTES)) {
        const given = performance.now();
        this.#readingTime += given - asked;
        yield pieces;
        asked = performance.now();
        this.#hashingTime += asked - given;
      }
    } finally {
      for (const input of this.#open.values()) input.close();
    }
  }

  async #read(buffer: Buffer): Promise<Piece<File>[] | undefined> {
    const lanes = this.#readingTime > SLOW_DISK * this.#hashingTime ? 1 : this.#width;
    while (this.#open.size < lanes && this.#waiting.length > 0) {
      const file = this.#waiting[0]!;
      try {
        this.#open.set(file, new OpenInput(file.input, this.#regularOnly));
        this.#waiting.shift();
      } catch (error) {
        if (errorCode(error) === 'EMFILE' && this.#open.size > 0) break;
        this.#waiting.shift();
        return [{ file, data: buffer.subarray(0, 0), bytes: 0, last: true, error }];
      }
    }
    const files = [...this.#open].slice(0, lanes);
    if (files.length === 0) return undefined;
    // Each file's share is an odd number of blocks, since pieces a multiple of 4 KiB apart compete for cache sets.
    const share = ((Math.floor(buffer.length / BLOCK_BYTES / files.length) - 1) | 1) * BLOCK_BYTES;
    return Promise.all(
      files.map(([file, input], i) =>
        this.#readPiece(file, input, buffer.subarray(i * share, (i + 1) * share)),
      ),
    );
  }

  async #readPiece(file: File, input: OpenInput, room: Buffer): Promise<Piece<File>> {
    let error: unknown;
    const data = await input.read(room).catch((reason: unknown) => void (error = reason));
    const last = !data || input.ended;
    if (last) {
      input.close();
      this.#open.delete(file);
    }
    const { bytes, size } = input;
    return { file, data: data ?? room.subarray(0, 0), bytes, size, last, error };
  }
}
