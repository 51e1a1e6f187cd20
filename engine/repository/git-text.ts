/** git's own text formats, as far as finding objects needs them. */

const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Undoes C-style quoting, whose octal escapes stand for the bytes of UTF-8. */
function unquote(quoted: string): string {
  const bytes = Buffer.from(quoted)
    .toString('latin1')
    .replaceAll(/\\([0-3][0-7]{2}|.)/gs, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
  return Buffer.from(bytes, 'latin1').toString();
}

/** The paths in an `objects/info/alternates` file. */
export function parseAlternates(text: string): string[] {
  return text
    .split(/\r?\n/)
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => (/^".*"$/s.test(line) ? unquote(line.slice(1, -1)) : line));
}

export interface ConfigEntry {
  /** "section.key" in lower case, without any subsection. */
  readonly name: string;
  readonly value: string;
}

/** The entries of a `config` or `.gitmodules` file. git does not follow includes for these. */
export function parseConfig(text: string): ConfigEntry[] {
  const entries: ConfigEntry[] = [];
  let section = '';
  for (const line of text.replaceAll(/\\\r?\n/g, '').split('\n')) {
    const heading = /^\s*\[([\w.-]+)(?:\s+"(?:[^"\\]|\\.)*")?\]/.exec(line);
    section = heading?.[1] ?? section;
    const [, key, rest = 'true'] =
      /^\s*([a-z][a-z\d-]*)\s*(?:=(.*))?/i.exec(line.slice(heading?.[0].length)) ?? [];
    if (key === undefined) continue;
    const beforeComment = /^(?:"(?:[^"\\]|\\.)*"|\\.|[^"#;\\])*/.exec(rest)?.[0] ?? '';
    const value = unquote(beforeComment.trim().replaceAll(/(\\.)|"/g, '$1'));
    entries.push({ name: `${section}.${key}`.toLowerCase(), value });
  }
  return entries;
}
