/** A file under `logs`, with a line for each change of one ref. */
import type { ObjectFormat } from '../../../native/git.ts';
import { ID_BYTES } from '../bytes.ts';
import type { Notes } from '../notes.ts';
import type { Reflog } from './ref.ts';

const entryWith = (digits: number): RegExp =>
  new RegExp(
    String.raw`^([\da-f]{${digits}}) ([\da-f]{${digits}}) [^>\0]*> [ \t]*[+-]?0*[1-9]\d* [+-]\d{4}.*\n`,
    'is',
  );
const ENTRY = { sha1: entryWith(2 * ID_BYTES.sha1), sha256: entryWith(2 * ID_BYTES.sha256) };

export function parseReflog(
  bytes: Buffer,
  file: string,
  format: ObjectFormat,
  notes: Notes,
): Reflog['entries'] {
  const entries: Reflog['entries'] = [];
  let unread = 0;
  for (let start = 0, end; start < bytes.length; start = end) {
    end = bytes.indexOf(0x0a, start) + 1 || bytes.length;
    const [, from, to] = ENTRY[format].exec(bytes.toString('latin1', start, end)) ?? [];
    if (from && to) entries.push({ from: from.toLowerCase(), to: to.toLowerCase(), file });
    else unread++;
  }
  if (unread > 0) {
    const lines = unread === 1 ? 'a line' : `${unread} lines`;
    notes.notices.push(`git passes over ${lines} of the reflog ${file} that it cannot parse.`);
  }
  return entries.reverse();
}
