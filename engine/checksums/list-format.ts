/**
 * The lines of a checksum list, as GNU sha1sum writes and reads them. A name is any bytes, so lines
 * are handled as Latin-1 strings, which have one character for each byte.
 */
import { pathFromLatin1, pathToLatin1 } from '../paths.ts';

export interface LineStyle {
  /** `SHA1 (name) = HEX` in place of `HEX  name`. */
  readonly tag?: boolean | undefined;
  /** Mark the name with `*`. */
  readonly binary?: boolean | undefined;
  /** End with NUL, and escape nothing. */
  readonly zero?: boolean | undefined;
}

export interface ListEntry {
  readonly name: string;
  readonly sha1: string;
}

const ESCAPES = new Map([
  ['\\', '\\\\'],
  ['\n', '\\n'],
  ['\r', '\\r'],
]);
const UNESCAPES = new Map([...ESCAPES].map(([plain, escaped]) => [escaped, plain]));

function escapeName(name: string): string {
  return name.replaceAll(/[\\\n\r]/g, (plain) => ESCAPES.get(plain) ?? plain);
}

/** Undefined if a backslash starts no known escape. */
function unescapeName(name: string): string | undefined {
  const parts = name.split(/(\\.?)/s).map((part, i) => (i % 2 ? UNESCAPES.get(part) : part));
  return parts.includes(undefined) ? undefined : parts.join('');
}

export function formatEntry({ name, sha1 }: ListEntry, { tag, binary, zero }: LineStyle): string {
  // On Windows, names are written with "/", which works there too and lets other systems check the list.
  const raw = pathToLatin1(process.platform === 'win32' ? name.replaceAll('\\', '/') : name);
  const shown = zero ? raw : escapeName(raw);
  const line = tag ? `SHA1 (${shown}) = ${sha1}` : `${sha1} ${binary ? '*' : ' '}${shown}`;
  return `${shown === raw ? '' : '\\'}${line}${zero ? '\0' : '\n'}`;
}

/** The line that a check prints. Here sha1sum escapes only a name that would break the line. */
export function formatVerdict(name: string, verdict: string): string {
  const raw = pathToLatin1(name);
  return `${raw.includes('\n') ? `\\${escapeName(raw)}` : raw}: ${verdict}\n`;
}

const TAGGED = /^[ \t]*(?<escaped>\\?)SHA1 ?\((?<name>.*)\)[ \t]*=[ \t]*(?<hex>[\da-fA-F]{40})$/s;
const UNTAGGED = /^[ \t]*(?<escaped>\\?)(?<hex>[\da-fA-F]{40})[ \t](?<name>.+)$/s;

export class LineParser {
  /**
   * Whether a mode mark, " " or "*", comes before each name. The first untagged line decides for
   * the rest, or `HEX  a` could mean the file " a" as well as the file "a".
   */
  #marked: boolean | undefined;

  /** Undefined if the line is not a SHA-1 checksum line. */
  parse(line: string): ListEntry | undefined {
    if (line.includes('\0')) return undefined;
    const tagged = TAGGED.exec(line)?.groups;
    const { escaped, hex, name: field } = tagged ?? UNTAGGED.exec(line)?.groups ?? {};
    if (hex === undefined || field === undefined) return undefined;
    const written = tagged ? field : this.#withoutMark(field);
    const name = escaped && written ? unescapeName(written) : written;
    if (name === undefined) return undefined;
    return { name: pathFromLatin1(name), sha1: hex.toLowerCase() };
  }

  #withoutMark(field: string): string | undefined {
    const hasMark = /^[ *]./s.test(field);
    this.#marked ??= hasMark;
    if (!this.#marked) return field;
    return hasMark ? field.slice(1) : undefined;
  }
}

/** A guess at why a line did not parse, worded to follow "this list has". */
export function diagnoseLine(line: string): string | undefined {
  const tag = /^[ \t]*\\?([A-Za-z][\w/-]{1,15}) ?\(.*\)[ \t]*=[ \t]*[\w+/=]{8,}$/s.exec(line)?.[1];
  if (tag && !/^sha-?1$/i.test(tag)) return `${tag} checksums, not SHA-1`;
  const digits = /^[ \t]*\\?([\da-fA-F]+)(?:[ \t]|$)/.exec(line)?.[1]?.length ?? 0;
  if ([32, 56, 64, 96, 128].includes(digits)) {
    const algorithm = digits === 32 ? 'MD5' : `SHA-${4 * digits}`;
    return `${digits}-digit checksums such as ${algorithm}'s, not SHA-1`;
  }
  if (TAGGED.test(line.trimEnd())) return 'blanks after a checksum; remove them';
  if (/[\da-f]{40}/i.test(line) && line.includes('\0')) {
    return 'lines that end in NUL; write it without --zero';
  }
  return undefined;
}

/** A hint at what an editor or Windows did to a name that is not found. Such names are legal, so none is corrected. */
export function diagnoseName(name: string): string | undefined {
  if (name.includes('\r')) return 'the name holds a CR, so save the list with LF or CRLF line ends';
  if (name.includes('\\') && process.platform !== 'win32') {
    return 'the name holds a backslash; if the list is from Windows, change each to "/"';
  }
  return /[ \t]$/.test(name) ? 'the name in the list ends in a blank' : undefined;
}
