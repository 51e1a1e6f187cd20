/** Where a repository's history ends early: its shallow and its grafted commits. */
import { join } from 'node:path';
import type { History, ObjectFormat } from '../../../native/git.ts';
import { ID_BYTES } from '../bytes.ts';
import { readText } from '../files.ts';
import type { Notes } from '../notes.ts';

/** A later entry overrides an earlier one. */
export function readGrafts(gitDir: string, format: ObjectFormat, notes: Notes): History['grafts'] {
  const isId = (word: string): boolean =>
    word.length === 2 * ID_BYTES[format] && /^[\da-f]+$/i.test(word);
  const textOf = (file: string): string => notes.reading(file, () => readText(file)) ?? '';

  // git passes over a line of this file that it cannot parse.
  const grafts = textOf(join(gitDir, 'info', 'grafts'))
    .split('\n')
    .map((line) => line.trimEnd().split(/\s/))
    .filter((ids) => ids.every(isId));

  const file = join(gitDir, 'shallow');
  // Here it dies of one, but looks no further than the id.
  const shallow = (textOf(file).match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) =>
    line.slice(0, 2 * ID_BYTES[format]),
  );
  if (shallow.length > 0) {
    notes.notices.push('This is a shallow clone. Its connectivity ends where it was cut off.');
  }
  if (!shallow.every(isId)) {
    const remedy = 'delete the line, and run "git fetch --unshallow"';
    notes.damage({ message: 'a line holds no object id', file, cause: 'shallow', remedy });
  }
  return [...grafts, ...shallow.filter(isId).map((id) => [id])].map(([id = '', ...parents]) => ({
    id,
    parents,
  }));
}
