/** The text of a `config` or `.gitmodules` file. See git-config(1), "Syntax". */
import { Malformed } from './flaw.ts';

export interface ConfigEntry {
  /** "section.key" or "section.subsection.key". Only the subsection keeps its case. */
  readonly name: string;
  /** Undefined for a key with no "=", which means true. */
  readonly value: string | undefined;
}

const ESCAPES: Record<string, string> = {
  b: '\b',
  n: '\n',
  t: '\t',
  '"': '"',
  '\\': '\\',
  '\n': '',
};

/** The value that starts at `start`, and where its line ends. Undefined if it is malformed. */
function readValue(text: string, start: number): { value: string; end: number } | undefined {
  let value = '';
  let blanks = '';
  let quoted = false;
  let at = start;
  for (; at < text.length && text[at] !== '\n'; at++) {
    const character = text.charAt(at);
    if (!quoted && (character === '#' || character === ';')) break;
    if (!quoted && ' \t\r'.includes(character)) {
      if (value !== '') blanks += character;
      continue;
    }
    const meant = character === '\\' ? ESCAPES[text[++at] ?? '\n'] : character;
    if (meant === undefined) return undefined;
    if (character === '"') quoted = !quoted;
    value += blanks + (character === '"' ? '' : meant);
    blanks = '';
  }
  return quoted ? undefined : { value, end: at };
}

/** Throws where git would. Includes are not followed. */
export function parseConfig(file: string): ConfigEntry[] {
  const text = file.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  const token =
    /[ \t\r\n]+|[#;][^\n]*|\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\[^\n]){0,65536})")?\]|([a-z][a-z\d-]*)[ \t]*(=|(?=\n)|$)/iy;
  const entries: ConfigEntry[] = [];
  let prefix = '';
  while (token.lastIndex < text.length) {
    const start = token.lastIndex;
    const [matched, section, subsection, key, equals] = token.exec(text) ?? [];
    const read = equals
      ? readValue(text, token.lastIndex)
      : { value: undefined, end: token.lastIndex };
    if (matched === undefined || !read) {
      throw new Malformed('syntax', text.slice(0, start).split('\n').length);
    }
    token.lastIndex = read.end;
    if (section !== undefined) prefix = `${section.toLowerCase()}.`;
    if (subsection !== undefined) prefix += `${subsection.replaceAll(/\\(.)/gs, '$1')}.`;
    if (key !== undefined) entries.push({ name: prefix + key.toLowerCase(), value: read.value });
  }
  return entries;
}
