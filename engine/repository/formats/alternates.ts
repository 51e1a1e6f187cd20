/** The list of other object stores that a repository borrows from. */
import { pathFromBytes, pathToBytes } from '../../paths.ts';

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
