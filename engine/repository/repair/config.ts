/** Mends a config that git refuses, or that does not state the repository's format. */
import { join } from 'node:path';
import { orElse } from '../../errors.ts';
import { quoted } from '../../shell-words.ts';
import { type ConfigEntry, parseConfig } from '../formats/config.ts';
import { EXTENSIONS, isSoundSetting } from '../formats/settings.ts';
import { firstBytes, namesIfThere, statIfThere } from '../snapshot/files.ts';
import { guessFormat, type RepositoryFormat } from '../snapshot/format.ts';
import type { Repository } from '../snapshot/graph.ts';
import { resembles } from './evidence.ts';
import type { Site, Task } from './site.ts';

/** The repository's real format. The files of refs are consulted too, as `objects` or `HEAD` may also be damaged. */
export function formatOf({ path, format }: Repository): RepositoryFormat {
  const guess = () => ({ ...guessFormat(path), refsFolder: path, partial: false, precious: false });
  const known = format ?? guess();
  const packed = join(path, 'packed-refs');
  const filesIn = (name: string): string[] =>
    namesIfThere(join(path, name)).map((each) => join(path, name, each));
  const tables = filesIn('reftable');
  const branches = filesIn('refs/heads');
  const startOf = (file: string): string => orElse('', () => firstBytes(file));
  const [, stated] = /^\tobjectformat = (.{6})$/m.exec(startOf(join(path, 'config'))) ?? [];
  const isSha256 =
    (!format && resembles(stated ?? '?', 'sha256')) ||
    [...tables, ...branches.slice(0, 9), packed].some((file) =>
      /^[\da-f]{64}( refs\/|\n)|^REFT[^]{20}s256/m.test(startOf(file)),
    );
  const reftable =
    known.reftable || (tables.length > 0 && branches.length === 0 && !statIfThere(packed));
  return { ...known, objects: isSha256 ? 'sha256' : known.objects, reftable };
}

const VERSION = 'core.repositoryformatversion';

/** The known extensions. Short names are skipped, as they match too easily. */
const NAMES = EXTENSIONS.join().match(/[a-z]{10,}/g) ?? [];
/** Lines that git writes, and whose loss would change how it treats the repository. */
const USUAL_LINES = ['[core]\n', '[extensions]\n', ...NAMES.map((name) => `\t${name} = true\n`)];

/** A damaged line end after a value that git wrote, which would join the next setting or heading to it. */
const DAMAGED_LINE_END = /(?<= = (true|false|sha256|reftable|\d))[^\n](?=\[\w+\]\n|\t\w+ = )/g;

/** Corrects the key of an unknown extension that is a known one cut short, or with one character changed or added. */
function respelt(line: string, entry: ConfigEntry | undefined): string {
  const key = /^extensions\.([\w-]+)$/.exec(entry?.name ?? '')?.[1];
  if (!key || EXTENSIONS.some((known) => known.test(key))) return line;
  const spellings = [key, key.slice(1), key.slice(0, -1)].filter(Boolean);
  const meant = NAMES.find((name) => spellings.some((each) => resembles(each, name)));
  return meant ? line.replace(RegExp(key, 'i'), meant) : line;
}

/**
 * Drops the lines that git rejects, and sets the `facts`. It guesses no other setting, and drops no extension
 * that a newer git may have written.
 */
function mended(text: string, facts: Map<string, string>): string {
  const entriesOf = (lines: string) => orElse(undefined, () => parseConfig(lines));
  const isSound = (entry: ConfigEntry): boolean =>
    isSoundSetting(entry) && (!facts.has(entry.name) || facts.get(entry.name) === entry.value);
  let kept = '';
  for (const spelt of text.replaceAll(DAMAGED_LINE_END, '\n').split(/(?<=(?<!\\)\n)/)) {
    const line = respelt(spelt, entriesOf(kept + spelt)?.at(-1));
    const usual = USUAL_LINES.find(
      (at) => at.length === line.length && resembles(line.toLowerCase(), at),
    );
    if (!line.includes('\0') && entriesOf(kept + line)?.every(isSound)) kept += line;
    else if (usual) kept += usual;
    // The settings under a damaged heading must not pass to the section before it.
    else if (/^\s*\[/.test(line) || kept === '' || (/[[\]]/.test(line) && !line.includes('=')))
      kept += `${/^\s*\[[a-z]+\]/.exec(line)?.[0] ?? '[damaged]'}\n`;
  }
  const stated = new Set(entriesOf(kept)?.map(({ name }) => name));
  for (const [name, value] of facts)
    if (!stated.has(name)) kept += `\n[${name.replace('.', ']\n\t')} = ${value}\n`;
  return kept;
}

export function* mendConfig(site: Site): Generator<Task> {
  const { objects, reftable } = site.format;
  const own = join(site.home, 'config');
  const facts = new Map<string, string>();
  if (objects === 'sha256') facts.set('extensions.objectformat', objects);
  if (reftable && site.format.refsFolder === site.home)
    facts.set('extensions.refstorage', 'reftable');
  const version = site.of('config').find(({ flaw }) => /-version/.test(flaw[0]))?.flaw[1];
  // Version 2 may be that of a newer git. Any other that git refuses is damage.
  if (version === '2') {
    const message = `${own} states version 2, which is damage unless a newer git wrote it`;
    return yield { message, command: `git config --file ${quoted(own)} ${VERSION} 1` };
  }
  if (facts.size > 0 || version !== undefined) facts.set(VERSION, '1');
  const files = site.of('config', 'unstated-format').map(({ file }) => file);
  for (const file of new Set(site.isMisread ? [own, ...files] : files)) {
    yield* site.rewriting(file, `keep the sound lines of ${file}`, (text) =>
      mended(text, file === own ? facts : new Map()),
    );
  }
}
