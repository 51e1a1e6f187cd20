/**
 * Reading in pieces, one ahead of the consumer: while this thread hashes a piece, the thread pool
 * copies the next out of the page cache. Each piece is a turn of the event loop.
 */

/** Small enough to hash in a millisecond and to stay in cache. A whole number of blocks. */
export const PIECE_BYTES = 1 << 20;

/** Puts the next bytes at the start of a buffer and tells how many; 0 at the end. */
export type ReadNext = (buffer: Buffer) => Promise<number>;

/** Buffers of readers that have ended. Fresh memory costs more than a small file's hash. */
const spare: Buffer[] = [];

/** A piece is valid only until the next one is asked for. */
export async function* readAhead(readNext: ReadNext): AsyncGenerator<Buffer> {
  let current = spare.pop() ?? Buffer.allocUnsafeSlow(PIECE_BYTES);
  let next = spare.pop() ?? Buffer.allocUnsafeSlow(PIECE_BYTES);
  // Settled, so that a failure while the consumer is busy is not an unhandled rejection.
  let reading = Promise.allSettled([readNext(next)]);
  try {
    for (;;) {
      const [read] = await reading;
      if (read.status === 'rejected') throw read.reason;
      if (read.value === 0) return;
      [current, next] = [next, current];
      reading = Promise.allSettled([readNext(next)]);
      yield current.subarray(0, read.value);
    }
  } finally {
    await reading;
    spare.push(current, next);
  }
}
