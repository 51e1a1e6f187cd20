/** Mends a config that git refuses, or that does not state the repository's format. */
import { join } from 'node:path';
import { parseConfig } from '../formats/config.ts';
import { EXTENSIONS, isSoundSetting } from '../formats/settings.ts';
import { namesIn, orElse, statIfThere, withFile } from '../snapshot/files.ts';
import { guessFormat, type RepositoryFormat } from '../snapshot/format.ts';
import type { Repository } from '../snapshot/graph.ts';
import { resembles } from './evidence.ts';
import type { Site, Task } from './site.ts';

/** The repository's real format. The files of refs are consulted too, as `objects` or `HEAD` may also be damaged. */
export function formatOf({ path, format }: Repository): RepositoryFormat {
  const known = format ?? {
    ...guessFormat(path),
    refsFolder: path,
    partial: false,
    precious: false,
  };
  const filesIn = (name: string): string[] =>
    orElse([], () => namesIn(join(path, name))).map((each) => join(path, name, each));
  const [tables, branches, packed] = [
    filesIn('reftable'),
    filesIn('refs/heads'),
    join(path, 'packed-refs'),
  ];
  const isSha256 = [...tables, ...branches.slice(0, 9), packed]
    .map((file) =>
      orElse('', () => withFile(file, (bytes) => bytes.read(0, 200).toString('latin1'))),
    )
    .some((start) => /^[\da-f]{64}( refs\/|\n)|^REFT[^]{20}s256/m.test(start));
  const reftable =
    known.reftable || (tables.length > 0 && branches.length === 0 && !statIfThere(packed));
  return { ...known, objects: isSha256 ? 'sha256' : known.objects, reftable };
}

const misspells = (text: string, whole: string): boolean =>
  text !== '' && text !== whole && resembles(text, whole);

/** The known extension that differs from a key by one character. Short names are skipped, as they match too easily. */
const extensionLike = (key: string): string | undefined =>
  EXTENSIONS.join()
    .match(/[a-z]{10,}/g)
    ?.find((name) => name.length === key.length && misspells(key, name));

/**
 * Drops the lines that git rejects, and sets the `facts`. It guesses no other setting, and drops no extension
 * that a newer git may have written.
 */
function mended(text: string, facts: [name: string, value: string][]): string {
  const entriesOf = (lines: string) => orElse(undefined, () => parseConfig(lines));
  const factLines = facts.map(([name, value]) => `${name.split('.')[1]} = ${value}`);
  // A damaged line end joins a fact to the next heading, whose settings then pass for extensions.
  for (const fact of factLines) text = text.replace(RegExp(`(?<=${fact})[^\\n](?=\\[)`), '\n');
  let kept = '';
  for (const spelt of text.split(/(?<=(?<!\\)\n)/)) {
    const line = spelt.replace(
      /(?<=^\s*)[\w-]+(?= = )/,
      (key) => extensionLike(key.toLowerCase()) ?? key,
    );
    const isWrong = line.includes('\0') || factLines.some((fact) => misspells(line.trim(), fact));
    if (!isWrong && entriesOf(kept + line)?.every(isSoundSetting)) kept += line;
    // The settings under a damaged heading must not pass to the section before it.
    else if (/^\s*\[/.test(line) || kept === '' || (/[[\]]/.test(line) && !line.includes('=')))
      kept += `${/^\s*\[[a-z]+\]/.exec(line)?.[0] ?? '[damaged]'}\n`;
  }
  const stated = new Map(entriesOf(kept)?.map(({ name, value }) => [name, value]));
  const unsaid = facts.filter(([name, value]) => stated.get(name) !== value);
  return (
    kept + unsaid.map(([name, value]) => `\n[${name.replace('.', ']\n\t')} = ${value}\n`).join('')
  );
}

export function* mendConfig(site: Site): Generator<Task> {
  const [{ objects, reftable }, own] = [site.format, join(site.home, 'config')];
  const facts: [string, string][] = [];
  if (objects === 'sha256') facts.push(['extensions.objectformat', objects]);
  if (reftable && site.format.refsFolder === site.home)
    facts.push(['extensions.refstorage', 'reftable']);
  // Version 2 may be that of a newer git. Any other that git refuses is damage.
  const hasWrongVersion = site
    .of('config')
    .some(({ flaw }) => /-version/.test(flaw[0]) && flaw[1] !== '2');
  if (facts.length > 0 || hasWrongVersion) facts.push(['core.repositoryformatversion', '1']);
  const files = site.of('config', 'unstated-format').map(({ file }) => file);
  for (const file of new Set(site.isMisread ? [own, ...files] : files)) {
    yield* site.rewriting(file, `keep the sound lines of ${file}`, (text) =>
      mended(text, file === own ? facts : []),
    );
  }
}
