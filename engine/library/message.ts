/**
 * A message that is hashed piece by piece. A call into the core costs more than hashing a block, so
 * short pieces are first gathered in one buffer, and a short message takes only one call.
 */
import type { Data } from '../../native/binding.ts';
import { copyOf, encode, viewOf, writeUtf8 } from '../../native/bytes.ts';
import type { Hasher, Outcome } from '../../native/hasher.ts';
import { CollisionError } from './collision-error.ts';

/** A longer piece goes straight to the core. */
const SHORT_BYTES = 8192;
/** No UTF-16 code unit takes more than three bytes of UTF-8. */
const MOST_BYTES_PER_UNIT = 3;

/** All messages share the buffer, since memory of its own would cost each more than it saves. */
const memory = new ArrayBuffer(4 * SHORT_BYTES);
const gathered = viewOf(memory, 0, memory.byteLength);
let length = 0;
/** The gathered strings, which follow the gathered bytes. Joining them is quicker than encoding each. */
let text = '';
let owner: Message | undefined;

/** An upper bound on the gathered bytes, once `text` is encoded. */
const used = (): number => length + MOST_BYTES_PER_UNIT * text.length;

/** Whether a piece ends in a high surrogate. Node encodes each piece by itself, so that must not pair with the next. */
const endsInHalfPair = (piece: string): boolean =>
  piece.charCodeAt(piece.length - 1) >> 10 === 0x36;

function encodeText(): void {
  if (text !== '') length += writeUtf8(gathered, length, text);
  text = '';
}

/** Gives what is gathered to `take`, and then wipes it. */
function drain<Result>(take: (data: Data) => Result): Result {
  if (length > 0) encodeText();
  const bytes = length > 0 ? new Uint8Array(memory, 0, length) : undefined;
  const result = take(bytes ?? text);
  bytes?.fill(0);
  length = 0;
  text = '';
  return result;
}

export class Message {
  #hasher: Hasher;
  /** Whether `#hasher` is still the unused one that all messages share. It is copied before its first update. */
  #isShared = true;
  #outcome: Outcome | undefined;

  constructor(start: Hasher) {
    this.#hasher = start;
  }

  add(piece: Data): void {
    const isText = typeof piece === 'string';
    const most = isText ? MOST_BYTES_PER_UNIT * piece.length : piece.length;
    // A message with its own hasher bypasses a buffer that another is using, or interleaved messages would keep flushing it.
    const yields = owner !== this && used() > 0 && !this.#isShared;
    if (!yields && (owner !== this || most > SHORT_BYTES || used() + most > gathered.length))
      this.#takeBuffer();
    if (yields || most > SHORT_BYTES) {
      this.#ownHasher().update(piece);
    } else if (isText) {
      text += piece;
      if (endsInHalfPair(piece)) encodeText();
    } else {
      encodeText();
      gathered.set(piece, length);
      length += most;
    }
  }

  copy(): Message {
    this.#takeBuffer();
    return new Message(this.#hasher.copy());
  }

  /** Ends the message and gives its digest, as a new Buffer or in an encoding. It may be called again. */
  digest(encoding?: BufferEncoding): Buffer | string {
    const { digest, collision } = (this.#outcome ??= this.#finish());
    if (collision) throw new CollisionError(copyOf(digest));
    return encoding ? encode(digest, encoding) : copyOf(digest);
  }

  #finish(): Outcome {
    if (owner !== this || !this.#isShared) this.#takeBuffer();
    return this.#isShared ? drain((rest) => this.#hasher.outcomeWith(rest)) : this.#hasher.finish();
  }

  #ownHasher(): Hasher {
    if (this.#isShared) this.#hasher = this.#hasher.copy();
    this.#isShared = false;
    return this.#hasher;
  }

  /** Flushes the shared buffer into its owner's hasher, and makes this message the owner. */
  #takeBuffer(): void {
    if (used() > 0) drain((data) => owner!.#ownHasher().update(data));
    // oxlint-disable-next-line no-this-alias -- this records whose the buffer is
    owner = this;
  }
}
