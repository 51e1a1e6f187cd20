/** A config file together with those that it includes. See git-config(1), "Includes". */
import { dirname } from 'node:path';
import { homedir } from '../../paths.ts';
import { slashed } from '../../shell-words.ts';
import { type ConfigEntry, parseConfig } from '../formats/config.ts';
import { check, Malformed } from '../formats/flaw.ts';
import { matchesGlob } from '../formats/glob.ts';
import { isSoundSetting } from '../formats/settings.ts';
import { readText, relativeTo } from './files.ts';

const DEEPEST = 10;
/** The most files that are included. Ten that each include the next ten times would be read ten billion times. */
const MOST_FILES = 1000;

/** What the conditions of `includeIf` ask about. */
interface Circumstances {
  readonly gitDir: string;
  readonly workTree: () => string | undefined;
  readonly branch: () => string | undefined;
}

const fromHome = (path: string): string => path.replace(/^~(?=\/)/, () => slashed(homedir()));

function holds(condition: string, file: string, urls: string[], where: Circumstances): boolean {
  const [, kind, folds, given = ''] =
    /^(?:(gitdir|worktree|onbranch|hasconfig:remote\.\*\.url)((?<=gitdir|worktree)\/i)?):(.*)$/s.exec(
      condition,
    ) ?? [];
  // An unknown condition is a flaw, because a newer git may know it and read a file that we would skip.
  check(kind, 'include-condition', JSON.stringify(condition));
  if (kind.startsWith('hasconfig')) return urls.some((url) => matchesGlob(given, url));
  const glob = given.endsWith('/') ? `${given}**` : given;
  if (kind === 'onbranch') return [where.branch()].some((name) => name && matchesGlob(glob, name));
  const here = (): string => slashed(dirname(file)).replaceAll(/[*?[\\]/g, '\\$&');
  const rooted = fromHome(glob).replace(/^\.(?=\/)/, here);
  const anywhere = /^(\/|\w:)/.test(rooted) ? rooted : `**/${rooted}`;
  const fold = (text: string): string => (folds ? text.toLowerCase() : text);
  const path = kind === 'gitdir' ? where.gitDir : where.workTree();
  return path !== undefined && matchesGlob(fold(anywhere), fold(slashed(path)));
}

/** Sets `file` on a `Malformed` that `read` throws, unless that names an included file already. */
function blaming<Result>(file: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof Malformed) error.file ??= file;
    throw error;
  }
}

/** The entries of one file. Undefined if it is not there. */
export const readConfig = (file: string): ConfigEntry[] | undefined =>
  blaming(file, () => {
    const text = readText(file);
    const entries = text === undefined ? undefined : parseConfig(text);
    const wrong = entries?.find((entry) => !isSoundSetting(entry));
    if (wrong?.value !== undefined)
      throw new Malformed('value', wrong.name, JSON.stringify(wrong.value));
    if (wrong) throw new Malformed('no-value', wrong.name);
    return entries;
  });

/** The `entries` of `top`, with each include replaced by what it names. */
export function withIncludes(
  top: string,
  entries: ConfigEntry[],
  where: Circumstances,
): ConfigEntry[] {
  const urls = entries.flatMap(
    ({ name, value }) => (/^remote\..*\.url$/s.test(name) && value) || [],
  );
  let filesLeft = MOST_FILES;
  const expand = (file: string, own: ConfigEntry[], depth: number): ConfigEntry[] =>
    blaming(file, () =>
      own.flatMap((entry) => {
        const [isInclude, condition] = /^include(?:if\.(.*))?\.path$/s.exec(entry.name) ?? [];
        if (!isInclude) return entry;
        if (condition !== undefined && !holds(condition, file, urls, where)) return [];
        check(entry.value !== undefined, 'no-value', entry.name);
        check(filesLeft-- > 0, 'include-count', MOST_FILES);
        const path = relativeTo(dirname(file), fromHome(entry.value));
        const included = readConfig(path);
        check(!included || depth < DEEPEST, 'include-depth', DEEPEST);
        return expand(path, included ?? [], depth + 1);
      }),
    );
  return expand(top, entries, 0);
}
