import { allocate, viewOf } from '../../native/bytes.ts';
import { MAX_MESSAGES } from '../../native/hasher.ts';
import { type HashInput, toBytes, wrongType } from './arguments.ts';
import { CollisionError } from './collision-error.ts';
import { type HashOptions, unusedHasher } from './hashers.ts';

/** The most that is copied for one batch, which fills sixteen lanes with messages of up to 4 MiB. */
const MOST_HELD_BYTES = 64 << 20;

/** Batches an array without copying its messages, since none of the caller's code runs before they are hashed. */
function* batchesOfList(list: readonly unknown[]): Generator<Uint8Array[]> {
  for (let first = 0; first < list.length; first += MAX_MESSAGES) {
    const batch = list.slice(first, first + MAX_MESSAGES);
    for (let i = 0; i < batch.length; i++) batch[i] = toBytes(batch[i]);
    yield batch as Uint8Array[];
  }
}

/** Batches any other iterable. It may refill one buffer, so each message is hashed or copied before the next is asked for. */
function* batchesOfIterable(messages: Iterable<unknown>): Generator<Uint8Array[]> {
  let batch: Uint8Array[] = [];
  let held = 0;
  let room = allocate(0);
  for (const message of messages) {
    const bytes = toBytes(message);
    const end = held + bytes.length;
    if (end >= MOST_HELD_BYTES || batch.length + 1 === MAX_MESSAGES) {
      yield [...batch, bytes];
      batch = [];
      held = 0;
      continue;
    }
    // A full buffer is replaced, not grown, because earlier messages of the batch still point into it.
    if (end > room.length) room = allocate(Math.min(2 * end, MOST_HELD_BYTES));
    room.set(bytes, held);
    batch.push(viewOf(room.buffer, room.byteOffset + held, bytes.length));
    held = end;
  }
  if (batch.length > 0) yield batch;
}

/** A string or a Buffer is iterable too, but it is one message. */
function batchesOf(messages: unknown): Iterable<Uint8Array[]> {
  if (Array.isArray(messages)) return batchesOfList(messages);
  const iterable = typeof messages === 'object' && messages !== null && Symbol.iterator in messages;
  if (iterable && !ArrayBuffer.isView(messages))
    return batchesOfIterable(messages as Iterable<unknown>);
  throw wrongType('messages', 'an array or other iterable of messages', messages);
}

/**
 * The SHA-1 of each message, in order. They are hashed side by side, one in each vector lane.
 * @throws {CollisionError} with every digest, if any message is part of a collision attack.
 */
export function hashMany(messages: Iterable<HashInput>, options: HashOptions = {}): Buffer[] {
  const hasher = unusedHasher(options, 'many');
  const digests: Buffer[] = [];
  const attacked: number[] = [];
  for (const batch of batchesOf(messages)) {
    const outcomes = hasher.outcomesWith(batch);
    attacked.push(...outcomes.attacked.map((i) => digests.length + i));
    digests.push(...outcomes.digests);
  }
  if (attacked.length > 0) throw new CollisionError(digests, attacked);
  return digests;
}
