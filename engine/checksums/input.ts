/** Opening what a checksum tool is given: a file, a pipe, a device or standard input. */
import { closeSync, constants, fstatSync, read } from 'node:fs';
import { promisify } from 'node:util';
import { core } from '../../native/core.ts';
import { errorCode, UserError } from '../errors.ts';
import { openSync } from '../file-system.ts';
import { PIECE_BYTES, readAhead } from './read-ahead.ts';

/** The descriptor of standard input. */
export const STDIN = 0;

/** A path, or standard input. */
export type Input = string | typeof STDIN;

/** Opens a pipe without waiting for a writer. Windows has no such flag and needs none. */
export const READ_WITHOUT_WAITING = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0);

const readAsync = promisify(read);

/** The command-line convention that "-" is standard input. */
export function inputNamed(name: string): Input {
  return name === '-' ? STDIN : name;
}

export class OpenInput {
  /** Known only for a regular file, and only a hint: it may grow, and /proc reports 0. */
  readonly size: number | undefined;
  /** The bytes read so far. */
  bytes = 0;
  ended = false;
  readonly #descriptor: number;
  readonly #owned: boolean;

  /** `regularOnly` refuses pipes and devices, which may never end. */
  constructor(input: Input, regularOnly = false) {
    const flags = regularOnly ? READ_WITHOUT_WAITING : constants.O_RDONLY;
    this.#owned = input !== STDIN;
    this.#descriptor = input === STDIN ? STDIN : openSync(input, flags);
    const status = fstatSync(this.#descriptor);
    this.size = status.isFile() ? status.size : undefined;
    if (regularOnly && this.size === undefined) {
      this.close();
      throw new UserError('not a regular file');
    }
    // A pipe is widened, because each read wakes a thread, which takes about as long as hashing a usual pipe's 64 KiB.
    if (status.isFIFO()) core().binding.hasher.widenPipe?.(this.#descriptor, PIECE_BYTES);
  }

  /** The next bytes, at the start of `room`. Undefined at the end. */
  async read(room: Buffer): Promise<Buffer | undefined> {
    if (this.ended) return undefined;
    const { bytesRead } = await readAsync(this.#descriptor, room, 0, room.length, null);
    this.bytes += bytesRead;
    // A short read that reaches the file's size is taken as its end, which saves the read that would return 0.
    this.ended = bytesRead === 0 || (bytesRead < room.length && this.bytes === this.size);
    return bytesRead > 0 ? room.subarray(0, bytesRead) : undefined;
  }

  async *pieces(longest?: number): AsyncGenerator<Buffer> {
    try {
      yield* readAhead((room) => this.read(room), longest);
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
