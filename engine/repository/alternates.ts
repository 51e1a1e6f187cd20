/** The other object stores that a repository borrows from, found just as git finds them. */
import { join } from 'node:path';
import { realpathSync } from '../file-system.ts';
import { pathFromBytes, pathToBytes, resolve } from '../paths.ts';
import { ifThere, readText, relativeTo, statIfThere } from './files.ts';
import type { StoreNotes } from './inventory.ts';

/** git follows a chain of this many alternates, and ignores the rest. */
const DEEPEST = 6;

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Undoes C-style quoting, whose octal escapes stand for bytes. */
function unquote(quoted: string): string {
  const bytes = pathToBytes(quoted)
    .toString('latin1')
    .replaceAll(/\\([0-3][0-7]{2}|.)/gs, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return pathFromBytes(Buffer.from(bytes, 'latin1'));
}

/** The paths in an `objects/info/alternates` file, or with another separator in git's variable. */
export function parseAlternates(text: string, separator: '\n' | ':' | ';' = '\n'): string[] {
  const entry = new RegExp(String.raw`"((?:[^"\\]|\\.){0,65536})"[^]?|[^${separator}]+`, 'g');
  return Array.from(text.matchAll(entry), ([plain, quoted]) =>
    quoted === undefined ? plain.replace(/^#[^]*/, '') : unquote(quoted),
  ).filter((path) => path !== '');
}

const realFolder = (path: string): string | undefined =>
  statIfThere(path)?.isDirectory() ? ifThere(() => realpathSync(path)) : undefined;

/** The real path of `own`, then those of `extra` and of all their alternates, each once. */
export function storesOf(own: string, extra: readonly string[], notes: StoreNotes): string[] {
  const stores = new Set([own]);

  const add = (line: string, from: string, file: string, depth: number): void =>
    notes.readingStore(own, resolve(from, line), () => {
      const store = realFolder(relativeTo(from, line));
      if (store !== undefined) {
        if (stores.has(store)) return;
        stores.add(store);
        return follow(store, depth);
      }
      const cleaned = line.replaceAll(/^\ufeff|\r$/g, '');
      if (cleaned !== line && realFolder(relativeTo(from, cleaned))) {
        const message = `git cannot find the alternate object store ${cleaned}, because it takes a carriage return or byte-order mark for part of the path`;
        const remedy = 'save the file with LF line ends and no byte-order mark';
        notes.problems.push({ kind: 'unchecked', cause: 'alternates', message, file, remedy });
      } else {
        const message = `the alternate object store ${line} does not exist`;
        notes.problems.push({ kind: 'unchecked', message, file });
        notes.partlyUnknown.add(own);
      }
    });

  function follow(store: string, depth: number): void {
    const file = join(store, 'info', 'alternates');
    const text = notes.readingStore(own, file, () => readText(file));
    const lines = parseAlternates(text ?? '');
    if (depth < DEEPEST) {
      for (const line of lines) add(line, store, file, depth + 1);
    } else if (lines.length > 0) {
      notes.notices.push(`git ignores ${file}, which is more than ${DEEPEST} alternates deep.`);
    }
  }

  for (const path of extra) add(path, resolve(), own, 1);
  follow(own, 0);
  return [...stores];
}
