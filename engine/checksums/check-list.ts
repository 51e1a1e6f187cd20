import { describeError, errorCode } from '../errors.ts';
import type { FileDigest, FileHasher } from './file-hasher.ts';
import { type Input, inputNamed, OpenInput } from './input.ts';
import { diagnoseLine, diagnoseName, type LineParser, type ListEntry } from './list-format.ts';
import { listLines } from './list-lines.ts';

export type CheckedLine =
  | { readonly status: 'ok' | 'mismatch'; readonly entry: ListEntry; readonly digest: FileDigest }
  | {
      readonly status: 'missing' | 'unreadable';
      readonly entry: ListEntry;
      readonly reason: string;
    }
  | { readonly status: 'malformed'; readonly number: number; readonly seems: string | undefined };

async function checkEntry(entry: ListEntry, hasher: FileHasher): Promise<CheckedLine> {
  try {
    const digest = await hasher.hash(inputNamed(entry.name));
    return { status: digest.sha1 === entry.sha1 ? 'ok' : 'mismatch', entry, digest };
  } catch (error) {
    const status = errorCode(error) === 'ENOENT' ? 'missing' : 'unreadable';
    const hint = status === 'missing' && diagnoseName(entry.name);
    return { status, entry, reason: describeError(error) + (hint ? `; ${hint}` : '') };
  }
}

/** Checks each line that is not empty or a comment. Throws only if the list itself cannot be read. */
export async function* checkList(
  list: Input,
  parser: LineParser,
  hasher: FileHasher,
): AsyncGenerator<CheckedLine> {
  const file = new OpenInput(list);
  try {
    let number = 0;
    for await (const line of listLines(file.pieces())) {
      number++;
      if (line === '' || line.startsWith('#')) continue;
      const entry = parser.parse(line);
      const namesItself = entry && list === 'stdin' && inputNamed(entry.name) === 'stdin';
      if (entry && !namesItself) yield await checkEntry(entry, hasher);
      else yield { status: 'malformed', number, seems: diagnoseLine(line) };
    }
  } finally {
    file.close();
  }
}
