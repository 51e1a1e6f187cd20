/** Splits a checksum list into lines as it arrives, whatever an editor or a shell did to it. */
import { detectEncoding } from '../text.ts';

/** The longest line that is kept, far above any path. Longer ones are dropped, which bounds memory. */
const MAX_LINE_BYTES = 1 << 20;
/** Stands for a dropped line; no parser accepts it. */
const DROPPED = '\0';
const SNIFFED_BYTES = 4;

/** UTF-16 becomes UTF-8. Anything else stays as it is, because names need not be valid UTF-8. */
async function* narrowed(pieces: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head = Buffer.alloc(0);
  let decoder;
  for await (let piece of pieces) {
    if (!decoder) {
      piece = head = Buffer.concat([head, piece]);
      if (head.length < SNIFFED_BYTES) continue;
      decoder = new TextDecoder(detectEncoding(head));
    }
    yield decoder.encoding === 'utf-8'
      ? piece
      : Buffer.from(decoder.decode(piece, { stream: true }));
  }
  if (!decoder) yield head;
}

/** Strips a line's CR and byte-order mark. Lists that were joined have such marks in the middle too. */
function trimmed(line: string): string {
  if (line.length > MAX_LINE_BYTES) return DROPPED;
  return line.slice(line.startsWith('\xef\xbb\xbf') ? 3 : 0, line.endsWith('\r') ? -1 : undefined);
}

/** Latin-1 strings without their line ends, as many at a time as have arrived. */
export async function* listLines(pieces: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  let unfinished = '';
  for await (const piece of narrowed(pieces)) {
    const lines = piece.toString('latin1').split('\n');
    lines[0] = unfinished.length <= MAX_LINE_BYTES ? unfinished + lines[0] : unfinished;
    unfinished = lines.pop() ?? '';
    yield lines.map(trimmed);
  }
  if (unfinished) yield [trimmed(unfinished)];
}
