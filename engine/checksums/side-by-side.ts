/** Reads several long files in step, one piece of each at a time, so that each can be hashed in a vector lane. */
import { BLOCK_BYTES } from '../../native/hasher.ts';
import { errorCode } from '../errors.ts';
import { type Input, OpenInput } from './input.ts';
import { LONG_PIECE_BYTES, readAhead } from './read-ahead.ts';

interface Piece<File> {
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
const NOTHING = { data: Buffer.alloc(0), bytes: 0, last: true };

export async function* readSideBySide<File extends { readonly input: Input }>(
  waiting: File[],
  width: number,
  regularOnly?: boolean,
): AsyncGenerator<Piece<File>[]> {
  /** In their given order. */
  const open = new Map<File, OpenInput>();
  const seconds = { reading: 0, hashing: 0 };
  const failed = (file: File, error: unknown) => ({ file, ...NOTHING, error });

  async function readPiece(file: File, input: OpenInput, room: Buffer): Promise<Piece<File>> {
    const piece = await input.read(room).then(
      (data) => ({ file, data, bytes: input.bytes, size: input.size, last: input.ended }),
      (error: unknown) => failed(file, error),
    );
    if (piece.last) {
      input.close();
      open.delete(file);
    }
    return piece;
  }

  async function readPieces(buffer: Buffer): Promise<Piece<File>[] | undefined> {
    const lanes = seconds.reading > SLOW_DISK * seconds.hashing ? 1 : width;
    for (; open.size < lanes && waiting[0]; waiting.shift()) {
      try {
        open.set(waiting[0], new OpenInput(waiting[0].input, regularOnly));
      } catch (error) {
        if (errorCode(error) === 'EMFILE' && open.size > 0) break;
        return [failed(waiting.shift()!, error)];
      }
    }
    const files = [...open].slice(0, lanes);
    if (files.length === 0) return undefined;
    // Each file's share is an odd number of blocks, since pieces a multiple of 4 KiB apart compete for cache sets.
    const share = ((Math.floor(buffer.length / BLOCK_BYTES / files.length) - 1) | 1) * BLOCK_BYTES;
    const rooms = files.map((_, i) => buffer.subarray(i * share, (i + 1) * share));
    return Promise.all(files.map(([file, input], i) => readPiece(file, input, rooms[i]!)));
  }

  try {
    let asked = process.uptime();
    for await (const pieces of readAhead(readPieces, LONG_PIECE_BYTES)) {
      const given = process.uptime();
      seconds.reading += given - asked;
      yield pieces;
      asked = process.uptime();
      seconds.hashing += asked - given;
    }
  } finally {
    for (const input of open.values()) input.close();
  }
}
