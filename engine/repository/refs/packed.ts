/** The `packed-refs` file: a heading, a line for each ref, and after a tag's what it peels to. */
import type { ObjectFormat } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { ID_BYTES } from '../bytes.ts';
import { Notes } from '../notes.ts';
import { isRefName, REMEDIES, type RefStorage, type StoredRef } from './ref.ts';
import { withoutRepeats } from './repeats.ts';

const HEADING = '# pack-refs with: ';
/** The file may be longer than a string can be. */
const PIECE_BYTES = 16 * 2 ** 20;

/** Where a piece that starts at `start` ends: before the line of a ref, or at the file's end. */
function endOfPiece(bytes: Buffer, start: number): number {
  const lineAfter = (at: number): number => bytes.indexOf('\n', at) + 1 || bytes.length;
  const end = lineAfter(start + PIECE_BYTES);
  return bytes[end] === 0x5e ? lineAfter(end) : end;
}

/** Notes the first fault, and returns the refs of all the lines that can be read. */
export function parsePackedRefs(
  bytes: Buffer,
  file: string,
  format: ObjectFormat,
  notes: Notes,
): StoredRef[] {
  const cause = 'packed-refs';
  const hex = `[\\da-fA-F]{${2 * ID_BYTES[format]}}`;
  const record = new RegExp(`(${hex})[ \\t\\r]([^\\n]*)\\n(?:\\^(${hex})\\n)?`, 'y');
  const refs: StoredRef[] = [];
  let isSound = true;
  const damaged = (message: string, offset: number): void => {
    if (isSound) notes.damage({ message, file, offset, cause, remedy: REMEDIES[cause] });
    isSound = false;
  };

  const hasHeading = bytes.toString('latin1', 0, HEADING.length) === HEADING;
  const first = hasHeading ? bytes.indexOf('\n') + 1 : 0;
  const saysSorted = / sorted[ \n]/.test(bytes.toString('latin1', 0, first));
  let previous = '';
  for (let start = first, end; start < bytes.length; start = end) {
    end = endOfPiece(bytes, start);
    const text = bytes.toString('latin1', start, end);
    for (let at = 0; at < text.length;) {
      const offset = start + at;
      record.lastIndex = at;
      const match = record.exec(text);
      if (!match) {
        const next = text.indexOf('\n', at) + 1;
        if (next === 0) damaged('the last line has no end, and so git reads no refs', offset);
        else damaged('git cannot parse this line, and so reads no refs', offset);
        at = next || text.length;
        continue;
      }
      at = record.lastIndex;
      const name = match[2]!;
      if (!name.startsWith('refs/') || !isRefName(name)) {
        damaged('this line has a name that git does not allow for a ref', offset);
        continue;
      }
      if (saysSorted && name <= previous) {
        damaged('the file says that it is sorted and is not, so git misses refs in it', offset);
      }
      previous = name;
      const [id, peeled] = [match[1]!.toLowerCase(), match[3]?.toLowerCase()];
      refs.push({ name: pathFromLatin1(name), file, cause, id, peeled });
    }
  }
  return refs;
}

/** The same, but from a sound file only the refs that have a new id or that bear on `loose` ones. */
export function parseDistinctRefs(
  bytes: Buffer,
  file: string,
  format: ObjectFormat,
  loose: readonly StoredRef[],
  notes: Notes,
): Omit<RefStorage, 'reflogs'> {
  // With many loose refs, the time is theirs.
  const isWorthIt = bytes.length > 100 * loose.length;
  const fewer = isWorthIt ? withoutRepeats(bytes, 2 * ID_BYTES[format], loose) : undefined;
  if (fewer?.repeats) {
    const trial = new Notes();
    const refs = parsePackedRefs(fewer.rest, file, format, trial);
    if (trial.problems.length === 0) return { refs, repeats: fewer.repeats };
  }
  return { refs: parsePackedRefs(bytes, file, format, notes) };
}
