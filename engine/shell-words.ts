/** Writing POSIX shell from TypeScript. */
import { sep } from 'node:path';

/** Quotes text as one shell word. A byte that is not UTF-8 becomes a printf escape, so the script is plain text. */
export function word(text: string): string {
  if (/^[\w.:/@=+-]+$/.test(text)) return text;
  return `'${text.replaceAll("'", String.raw`'\''`)}'`.replaceAll(
    /[\udc80-\udcff]/gu,
    (byte) => `'"$(printf '\\${(byte.charCodeAt(0) & 0xff).toString(8)}')"'`,
  );
}

/** Git for Windows' shell takes forward slashes. */
export const slashed = (path: string): string => path.replaceAll(sep, '/');

/** A path in a command that is given as advice. On Windows it suits cmd and PowerShell too. */
export function quoted(path: string): string {
  const posix = word(slashed(path));
  return sep === '/' || !posix.startsWith("'") ? posix : `"${slashed(path)}"`;
}
