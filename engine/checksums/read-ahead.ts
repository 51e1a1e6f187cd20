/**
 * Reading in pieces, one ahead of the consumer: while this thread hashes a piece, the thread pool
 * copies the next out of the page cache. Each piece is a turn of the event loop.
 */

/** The size of a piece: a whole number of blocks that is hashed in about a millisecond. */
export const PIECE_BYTES = 1 << 20;

/** The largest piece of a long input. Waking a thread for every MiB costs up to a tenth of the time on a virtual machine. */
export const LONG_PIECE_BYTES = 8 * PIECE_BYTES;

/** The buffers of finished calls, kept because fresh memory takes longer than hashing a small file. */
const spare: Buffer[] = [];

/**
 * `readNext` fills a buffer and gives the piece that is in it, or nothing at the end. The buffers
 * double in length up to `longest`. A piece is valid only until the next is asked for.
 */
export async function* readAhead<Piece>(
  readNext: (buffer: Buffer) => Promise<Piece | undefined>,
  longest = PIECE_BYTES,
): AsyncGenerator<Piece> {
  let current = spare.pop() ?? Buffer.allocUnsafeSlow(LONG_PIECE_BYTES);
  let next = spare.pop() ?? Buffer.allocUnsafeSlow(LONG_PIECE_BYTES);
  let length = PIECE_BYTES;
  // `allSettled` keeps a read that fails while the consumer is busy from being an unhandled rejection.
  let reading = Promise.allSettled([readNext(next.subarray(0, length))]);
  try {
    for (;;) {
      const [read] = await reading;
      if (read.status === 'rejected') throw read.reason;
      if (read.value === undefined) return;
      [current, next] = [next, current];
      length = Math.min(2 * length, longest);
      reading = Promise.allSettled([readNext(next.subarray(0, length))]);
      yield read.value;
    }
  } finally {
    await reading;
    spare.push(current, next);
  }
}
