/** Writing POSIX shell from TypeScript. */
import { sep } from 'node:path';

/** Shell text as it stands, but that "${" is written "\${". */
export const sh = ({ raw }: TemplateStringsArray): string => raw.join('').replaceAll('\\${', '${');

/** One word, whatever it holds. A byte that is not UTF-8 is spelt out, so the script is plain text. */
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
