/** The `packed-refs` file: a header, a line for each ref, and after an annotated tag a line with its peeled id. */
import type { ObjectFormat } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { type Bytes, ID_BYTES, piecesOf } from './bytes.ts';
import type { Flaw, FlawCode } from './flaw.ts';
import { isRefName, lazyList, mayBeInside, merged, type RefList, type StoredRef } from './ref.ts';

/**
 * Gives the refs on all the lines that can be parsed, overridden by the sorted `loose` ones, and the first flaw.
 * A server may have a million refs, so the list keeps the file's text, and makes a ref of a line only on demand.
 */
export function parsePackedRefs(
  bytes: Bytes,
  file: string,
  format: ObjectFormat,
  loose: readonly StoredRef[] = [],
): { refs: RefList; damage: { flaw: Flaw; offset: number } | undefined } {
  const digits = 2 * ID_BYTES[format];
  const refLine = RegExp(`[\\da-fA-F]{${digits}}[ \\t\\r][^\\n]*\\n`, 'y');
  // Nearly all names are this plain, and need no further check and no decoding.
  const below = '(?:/[\\w-]+){1,99}\\n';
  const lead = `[\\da-f]{${digits}} refs/[\\w-]+`;
  /** A plain line, and those after it that have the same id and namespace. */
  const plainLines = RegExp(`(${lead})${below}(?:\\1${below}){0,999}`, 'y');
  const peelLine = RegExp(`\\^[\\da-fA-F]{${digits}}\\n`, 'y');
  const pieces: { text: string; start: number }[] = [];
  /** A ref, or the offset of its line. */
  const rows: (StoredRef | number)[] = [];
  const repeats = new Map<number, number>();
  let piece = { text: '', start: 0 };

  function refOf(row: StoredRef | number): StoredRef {
    if (typeof row !== 'number') return row;
    if (row < piece.start || row >= piece.start + piece.text.length)
      piece = pieces.findLast(({ start }) => start <= row)!;
    const { text } = piece;
    const at = row - piece.start;
    const name = pathFromLatin1(text.slice(at + digits + 1, text.indexOf('\n', at + digits)));
    return { name, file, source: 'packed-refs', id: text.slice(at, at + digits).toLowerCase() };
  }

  let saysSorted = false;
  let isSorted = true;
  let nextLoose = 0;
  /** The last line that held a ref: its name as bytes and as text, and the offset of the next line. */
  const previous = { raw: '', name: '', end: -1 };
  /** Where the last match of `plainLines` ends, and the row that the present one may repeat. */
  const alike = { end: 0, row: 0 };

  /** Takes the line of `text` from `at` to `end`, and says what is wrong with it. */
  function take(text: string, at: number, end: number, offset: number): FlawCode | undefined {
    plainLines.lastIndex = refLine.lastIndex = peelLine.lastIndex = at;
    const isAlike = offset < alike.end;
    if (!isAlike && plainLines.test(text)) alike.end = offset + plainLines.lastIndex - at;
    const isPlain = offset < alike.end;
    if (!isPlain && !refLine.test(text)) {
      const isPeel = offset === previous.end && peelLine.test(text);
      if (!isPeel) return text[end] ? 'packed-line' : 'packed-unended';
      const last = rows.pop()!;
      const peeled = text.slice(at + 1, end);
      return void rows.push(typeof last === 'number' ? { ...refOf(last), peeled } : last);
    }
    const raw = text.slice(at + digits + 1, end);
    if (!isPlain && !(raw.startsWith('refs/') && isRefName(raw))) return 'packed-name';
    const name = isPlain ? raw : pathFromLatin1(raw);
    // git sorts names as bytes, but `findRef` needs them sorted as text. For ASCII names, one comparison does for both.
    const isInOrder = raw > previous.raw;
    isSorted &&= name === raw && previous.name === previous.raw ? isInOrder : name > previous.name;
    while (nextLoose < loose.length && loose[nextLoose]!.name <= name)
      rows.push(loose[nextLoose++]!);
    const isOverridden = isSorted && nextLoose > 0 && loose[nextLoose - 1]!.name === name;
    const isRepeat = isAlike && typeof rows.at(-1) === 'number' && !mayBeInside(raw, previous.raw);
    // The last repeat is not counted, since a later ref may be inside it.
    if (isRepeat) repeats.set(alike.row, rows.length - 1 - alike.row);
    else alike.row = rows.length;
    if (!isOverridden) rows.push(offset);
    previous.raw = raw;
    previous.name = name;
    previous.end = offset + end + 1 - at;
    return saysSorted && !isInOrder ? 'packed-order' : undefined;
  }

  let damage;
  for (const { text, start } of piecesOf(bytes)) {
    pieces.push({ text, start });
    const heading = start === 0 ? (/^# pack-refs with: [^\n]*\n/.exec(text)?.[0] ?? '') : '';
    saysSorted ||= / sorted[ \n]/.test(heading);
    for (let at = heading.length, end; at < text.length; at = end + 1) {
      end = text.indexOf('\n', at);
      if (end < 0) end = text.length;
      const code = take(text, at, end, start + at);
      if (code) damage ??= { flaw: [code] as const, offset: start + at };
    }
  }
  for (const ref of loose.slice(nextLoose)) rows.push(ref);
  const refs = lazyList(rows.length, (at) => refOf(rows[at]!));
  if (!isSorted) return { refs: merged([...refs, ...loose]), damage };
  return { refs: Object.assign(refs, { repeats }), damage };
}
