/** Opening what a checksum tool is given: a file, a pipe, a device or standard input. */
import { closeSync, constants, fstatSync, read } from 'node:fs';
import { promisify } from 'node:util';
import { core } from '../../native/core.ts';
import { errorCode, UserError } from '../errors.ts';
import { openSync, READ_WITHOUT_WAITING } from '../file-system.ts';
import { PIECE_BYTES, readAhead } from './read-ahead.ts';

/** The descriptor of standard input. */
export const STDIN = 0;

/** A path, or standard input. */
export type Input = string | typeof STDIN;

const readAsync = promisify(read);

/** The command-line convention that "-" is standard input. */
export const inputNamed = (name: string): Input => (name === '-' ? STDIN : name);

export class OpenInput {
  /** Known only for a regular file, and only a hint: it may grow, and /proc reports 0. */
  readonly size: number | undefined;
  /** The bytes read so far. */
  bytes = 0;
  ended = false;
  readonly #descriptor: number;
  #stream: AsyncIterator<Buffer, undefined> | undefined;

  /** `regularOnly` refuses pipes and devices, which may never end. */
  constructor(input: Input, regularOnly = false) {
    const flags = regularOnly ? READ_WITHOUT_WAITING : constants.O_RDONLY;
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

  /** The next bytes, which are put in `room` if possible. There are none only at the end. */
  async read(room: Buffer): Promise<Buffer> {
    const data = await this.#readSome(room);
    this.bytes += data.length;
    // A short read that reaches the file's size is taken as its end, which saves the read that would return 0.
    this.ended = data.length === 0 || (data.length < room.length && this.bytes === this.size);
    return data;
  }

  pieces(): AsyncGenerator<Buffer> {
    return readAhead(async (room) => (this.ended ? undefined : this.read(room)));
  }

  async #readSome(room: Buffer): Promise<Buffer> {
    if (this.#stream) return (await this.#stream.next()).value ?? Buffer.alloc(0);
    try {
      const { bytesRead } = await readAsync(this.#descriptor, room, 0, room.length, null);
      return room.subarray(0, bytesRead);
    } catch (error) {
      // Standard input may be a non-blocking pipe or terminal, which only its stream can wait for.
      if (this.#descriptor !== STDIN || errorCode(error) !== 'EAGAIN') throw error;
      this.#stream = process.stdin[Symbol.asyncIterator]();
      return this.#readSome(room);
    }
  }

  close(): void {
    if (this.#descriptor !== STDIN) closeSync(this.#descriptor);
  }
}
