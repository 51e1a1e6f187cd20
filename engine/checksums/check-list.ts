import type { FileHasher, Hashed } from './file-hasher.ts';
import { type Input, inputNamed, OpenInput, STDIN } from './input.ts';
import { diagnoseLine, type LineParser, type ListEntry } from './list-format.ts';
import { listLines } from './list-lines.ts';

export type ListedFile = ListEntry & { readonly input: Input };
type Line = ListedFile | { readonly malformedLine: number; readonly seems: string | undefined };

/**
 * Hashes the file of each line that is not empty or a comment, and gives the lines some at a time. Throws only if the
 * list itself cannot be read.
 */
export async function* hashListed(
  list: Input,
  parser: LineParser,
  hasher: FileHasher,
): AsyncGenerator<Hashed<Line>[]> {
  let number = 0;
  function* parse(lines: readonly string[]): Generator<Line> {
    for (const line of lines) {
      number++;
      if (line === '' || line.startsWith('#')) continue;
      const entry = parser.parse(line);
      const namesItself = list === STDIN && entry?.name === '-';
      if (entry && !namesItself) yield { input: inputNamed(entry.name), ...entry };
      else yield { malformedLine: number, seems: diagnoseLine(line) };
    }
  }

  const file = new OpenInput(list);
  try {
    for await (const lines of listLines(file.pieces())) yield* hasher.hashAll(parse(lines));
  } finally {
    file.close();
  }
}
