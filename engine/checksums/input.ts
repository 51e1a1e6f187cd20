/** Opening what a checksum tool is given: a file, a pipe, a device or standard input. */
import { closeSync, constants, fstatSync, openSync, read, readSync } from 'node:fs';

import { promisify } from 'node:util';
import { errorCode } from '../errors.ts';
import { PIECE_BYTES, readAhead, type ReadNext } from './read-ahead.ts';

/** A path as the file system has it, which need not be UTF-8, or standard input. */
export type Input = Buffer | 'stdin';

/** Opens a pipe without waiting for a writer. Windows has no such flag and needs none. */
export const READ_WITHOUT_WAITING = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0);

const STDIN = 0;
const readAsync = promisify(read);
const smallFileBuffer = Buffer.allocUnsafeSlow(PIECE_BYTES);

/** The command-line convention that "-" is standard input. */
export function inputNamed(name: Buffer): Input {
  return name.length === 1 && name.toString() === '-' ? 'stdin' : name;
}

export class OpenInput {
  /** Known only for a regular file, and only a hint: it may grow, and /proc reports 0. */
  readonly size: number | undefined;
  readonly #descriptor: number;
  readonly #owned: boolean;

  constructor(input: Input, flags: number = constants.O_RDONLY) {
    this.#owned = input !== 'stdin';
    this.#descriptor = input === 'stdin' ? STDIN : openSync(input, flags);
    const status = fstatSync(this.#descriptor);
    this.size = status.isFile() ? status.size : undefined;
  }

  /**
   * Hands over a small file at once, since a trip to the thread pool costs more than its hash.
   * Returns whether that reached the end; if not, `pieces` has the rest.
   */
  readIfSmall(consume: (piece: Buffer) => void): boolean {
    if (this.size === undefined) return false;
    for (let total = 0; Math.max(total, this.size) <= PIECE_BYTES;) {
      const length = readSync(this.#descriptor, smallFileBuffer, 0, PIECE_BYTES, null);
      if (length === 0) return true;
      consume(smallFileBuffer.subarray(0, length));
      total += length;
    }
    return false;
  }

  async *pieces(longest?: number): AsyncGenerator<Buffer> {
    const readNext: ReadNext = async (buffer) =>
      (await readAsync(this.#descriptor, buffer, 0, buffer.length, null)).bytesRead;
    try {
      yield* readAhead(readNext, longest);
    } catch (error) {
      // Standard input may be a non-blocking pipe or terminal, which only its stream can wait for.
      if (this.#owned || errorCode(error) !== 'EAGAIN') throw error;
      yield* process.stdin as AsyncIterable<Buffer>;
    }
  }

  close(): void {
    if (this.#owned) closeSync(this.#descriptor);
  }
}
