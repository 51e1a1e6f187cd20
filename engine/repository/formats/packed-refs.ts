/** The `packed-refs` file: a header, a line for each ref, and after an annotated tag a line with its peeled id. */
import type { ObjectFormat } from '../../../native/git.ts';
import { pathFromLatin1 } from '../../paths.ts';
import { type Bytes, ID_BYTES, piecesOf } from './bytes.ts';
import type { Flaw, FlawCode } from './flaw.ts';
import { isRefName, type StoredRef } from './ref.ts';

export interface PackedRefs {
  /** The refs on all the lines that can be parsed. */
  readonly refs: StoredRef[];
  /** The first thing that is wrong. */
  damage?: { flaw: Flaw; offset: number };
}

export function parsePackedRefs(bytes: Bytes, file: string, format: ObjectFormat): PackedRefs {
  const digits = 2 * ID_BYTES[format];
  const hex = `[\\da-fA-F]{${digits}}`;
  const [refLine, peelLine] = [
    RegExp(`${hex}[ \\t\\r][^\\n]*\\n`, 'y'),
    RegExp(`\\^${hex}\\n`, 'y'),
  ];
  const parsed: PackedRefs = { refs: [] };
  let [saysSorted, previous] = [false, ''];
  /** The ref of the line before. */
  let last: StoredRef | undefined;

  /** Takes the line of `text` from `at` to `end`, and says what is wrong with it. */
  function take(text: string, at: number, end: number): FlawCode | undefined {
    const peels = last;
    last = undefined;
    refLine.lastIndex = peelLine.lastIndex = at;
    if (!refLine.test(text)) {
      if (!peels || !peelLine.test(text)) return text[end] ? 'packed-line' : 'packed-unended';
      return void (peels.peeled = text.slice(at + 1, end));
    }
    const name = text.slice(at + digits + 1, end);
    if (!name.startsWith('refs/') || !isRefName(name)) return 'packed-name';
    const id = text.slice(at, at + digits).toLowerCase();
    last = { name: pathFromLatin1(name), file, source: 'packed-refs', id, peeled: undefined };
    parsed.refs.push(last);
    const isInOrder = !saysSorted || name > previous;
    previous = name;
    return isInOrder ? undefined : 'packed-order';
  }

  for (const { text, start } of piecesOf(bytes)) {
    const heading = start === 0 ? (/^# pack-refs with: [^\n]*\n/.exec(text)?.[0] ?? '') : '';
    saysSorted ||= / sorted[ \n]/.test(heading);
    for (let at = heading.length, end; at < text.length; at = end + 1) {
      end = text.indexOf('\n', at);
      if (end < 0) end = text.length;
      const code = take(text, at, end);
      if (code) parsed.damage ??= { flaw: [code], offset: start + at };
    }
  }
  return parsed;
}
