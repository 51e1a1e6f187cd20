/** A config file together with those that it includes. See git-config(1), "Includes". */
import { dirname, sep } from 'node:path';
import { homedir } from '../../paths.ts';
import { check, Malformed } from '../bytes.ts';
import { readText, relativeTo } from '../files.ts';
import { type ConfigEntry, parseConfig } from './syntax.ts';
import { checkValues } from './values.ts';

const DEEPEST = 10;
/** Ten files that each include the next ten times would be read ten billion times. */
const MOST_FILES = 1000;

/** What the conditions of `includeIf` ask about. */
export interface Circumstances {
  readonly gitDir: string;
  readonly branch: () => string | undefined;
}

export class BrokenConfig extends Malformed {
  readonly file: string;

  constructor(file: string, message: string) {
    super(message);
    this.file = file;
  }
}

/** The group has the stars that stand alone between slashes, and so match any number of folders. */
const GLOB_PART = /(?<=^|\/)(\*{2,}(?:\/|$))|\*+|\[[!^]?\]?[^\]]*\]|\\?./gs;

/** As in gitignore(5). All ways to match are followed at once, so no pattern takes long. */
export function matchesGlob(glob: string, text: string): boolean {
  let ends = [0];
  for (const [part, anyFolders] of glob.matchAll(GLOB_PART)) {
    const next = new Set<number>();
    for (const from of ends) {
      if (!part.startsWith('*')) {
        if (from < text.length && matchesOne(part, text.charAt(from))) next.add(from + 1);
        continue;
      }
      for (let to = from; to <= text.length; to++) {
        if (!part.endsWith('/') || to === from || text[to - 1] === '/') next.add(to);
        if (text[to] === '/' && !anyFolders) break;
      }
    }
    ends = [...next];
  }
  return ends.includes(text.length);
}

function matchesOne(part: string, character: string): boolean {
  if (part === '?') return character !== '/';
  const [, not, members] = /^\[([!^]?)(.+)\]$/s.exec(part) ?? [];
  if (members === undefined) return part.at(-1) === character;
  const isMember = [...members.matchAll(/(.)(?:-(.))?/gs)].some(
    ([, first = '', last = first]) => first <= character && character <= last,
  );
  return character !== '/' && isMember === !not;
}

const slashed = (path: string): string => path.replaceAll(sep, '/');
const fromHome = (path: string): string => path.replace(/^~(?=\/)/, () => slashed(homedir()));

function holds(
  condition: string,
  file: string,
  urls: readonly string[],
  { gitDir, branch }: Circumstances,
): boolean {
  const [, kind, given = ''] =
    /^(gitdir|gitdir\/i|onbranch|hasconfig:remote\.\*\.url):(.*)$/s.exec(condition) ?? [];
  if (kind === undefined) return false;
  if (kind.startsWith('hasconfig')) return urls.some((url) => matchesGlob(given, url));
  const glob = given.endsWith('/') ? `${given}**` : given;
  if (kind === 'onbranch') return [branch()].some((name) => name && matchesGlob(glob, name));
  const here = (): string => slashed(dirname(file)).replaceAll(/[*?[\\]/g, '\\$&');
  const rooted = fromHome(glob).replace(/^\.(?=\/)/, here);
  const anywhere = /^(\/|\w:)/.test(rooted) ? rooted : `**/${rooted}`;
  const fold = (text: string): string => (kind === 'gitdir' ? text : text.toLowerCase());
  return matchesGlob(fold(anywhere), fold(slashed(gitDir)));
}

/** The entries of one file. Undefined if it is not there. */
export function readConfig(file: string): ConfigEntry[] | undefined {
  const text = readText(file);
  try {
    const entries = text === undefined ? undefined : parseConfig(text);
    checkValues(entries ?? []);
    return entries;
  } catch (error) {
    throw error instanceof Malformed ? new BrokenConfig(file, error.message) : error;
  }
}

/** The `entries` of `top`, with each include replaced by what it names. */
export function withIncludes(
  top: string,
  entries: readonly ConfigEntry[],
  circumstances: Circumstances,
): ConfigEntry[] {
  const urls = entries.flatMap(
    ({ name, value }) => (/^remote\..*\.url$/s.test(name) && value) || [],
  );
  let filesLeft = MOST_FILES;
  const expand = (file: string, own: readonly ConfigEntry[], depth: number): ConfigEntry[] =>
    own.flatMap((entry) => {
      const [isInclude, condition] = /^include(?:if\.(.*))?\.path$/s.exec(entry.name) ?? [];
      if (!isInclude) return entry;
      if (condition !== undefined && !holds(condition, file, urls, circumstances)) return [];
      if (entry.value === undefined) throw new BrokenConfig(file, `${entry.name} has no value`);
      check(filesLeft-- > 0, `it includes more than ${MOST_FILES} files`);
      const path = relativeTo(dirname(file), fromHome(entry.value));
      const included = readConfig(path);
      if (included && depth === DEEPEST) {
        throw new BrokenConfig(file, `includes form a cycle, or are more than ${DEEPEST} deep`);
      }
      return expand(path, included ?? [], depth + 1);
    });
  return expand(top, entries, 0);
}
