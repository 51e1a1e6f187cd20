/** Where a repository's history ends early: its grafted and its shallow commits. */
import type { ObjectFormat } from '../../../native/git.ts';
import { ID_BYTES, isId } from './bytes.ts';

/** Parses info/grafts. Each row is a commit and the parents that it is given. git skips a line that it cannot parse. */
export const parseGrafts = (text: string, format: ObjectFormat): string[][] =>
  text
    .split('\n')
    .map((line) => line.trimEnd().split(/\s/))
    .filter((ids) => ids.every((id) => isId(id, format)));

/** Parses `shallow`: the id on each line, or undefined for a line that git rejects. git ignores what follows an id. */
export const parseShallow = (text: string, format: ObjectFormat): (string | undefined)[] =>
  (text.match(/[^\n]*\n|[^\n]+/g) ?? [])
    .map((line) => line.slice(0, 2 * ID_BYTES[format]))
    .map((id) => (isId(id, format) ? id : undefined));
