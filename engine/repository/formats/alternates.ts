/** The list of other object stores that a repository borrows from. */
import { pathFromLatin1, pathToLatin1 } from '../../paths.ts';

const LETTERS = 'abfnrtv';
const CONTROLS = '\x07\b\f\n\r\t\v';

/** Decodes one backslash escape of a C string. Three octal digits are a byte. */
function unescaped(_: string, code: string): string {
  if (code.length === 3) return String.fromCharCode(Number.parseInt(code, 8));
  return CONTROLS[LETTERS.indexOf(code)] ?? code;
}

const unquote = (quoted: string): string =>
  pathFromLatin1(pathToLatin1(quoted).replaceAll(/\\([0-3][0-7]{2}|.)/gs, unescaped));

/** The paths in an `objects/info/alternates` file, or with another separator in git's variable. */
export function parseAlternates(text: string, separator: '\n' | ':' | ';' = '\n'): string[] {
  const entry = new RegExp(String.raw`"((?:[^"\\]|\\.){0,65536})"[^]?|[^${separator}]+`, 'g');
  return Array.from(text.matchAll(entry), ([plain, quoted]) =>
    quoted === undefined ? plain.replace(/^#[^]*/, '') : unquote(quoted),
  ).filter((path) => path !== '');
}
