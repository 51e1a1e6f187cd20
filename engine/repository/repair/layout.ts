/** The small files that git needs in order to open a repository, and those that it derives. */
import { join } from 'node:path';
import { pathFromBytes, pathToBytes } from '../../paths.ts';
import { parseAlternates } from '../formats/alternates.ts';
import { isId } from '../formats/bytes.ts';
import { parseConfig } from '../formats/config.ts';
import { isSoundSetting } from '../formats/settings.ts';
import { rebuildOf } from '../report/faults.ts';
import { isIn, orElse } from '../snapshot/files.ts';
import { contentOf, makeFolder } from './disk.ts';
import { type Site, type Task } from './site.ts';

/** Whether `text` is `whole` with one character changed, or cut short. */
export const resembles = (text: string, whole: string): boolean =>
  text.length === whole.length
    ? text.split('').filter((each, at) => each !== whole[at]).length < 2
    : whole.startsWith(text);

/** The step that gives a file its changed text, if that differs. The text is read now, and not by verifying. */
export function rewriting(
  site: Site,
  file: string,
  message: string,
  change: (text: string) => string,
): Task[] {
  const seen = contentOf(file);
  const bytes = pathToBytes(change(pathFromBytes(seen ?? Buffer.alloc(0))));
  return seen?.equals(bytes) ? [] : [{ message, run: () => site.disk.replace(file, seen, bytes) }];
}

/**
 * Leaves out the lines that git dies of, and states the format that the files show. It guesses no
 * other setting, and drops no extension that a newer git may have written.
 */
function mendedConfig(text: string, shown: Record<string, string>): string {
  const facts = Object.entries(shown).map(([name, value]) => `${name.split('.')[1]} = ${value}`);
  const entriesOf = (lines: string) => orElse(undefined, () => parseConfig(lines));
  let kept = '';
  for (const line of text.split(/(?<=(?<!\\)\n)/)) {
    const isMisspelt = facts.some(
      (fact) => line.trim() !== fact && line.trim() !== '' && resembles(line.trim(), fact),
    );
    if (!isMisspelt && !line.includes('\0') && entriesOf(kept + line)?.every(isSoundSetting))
      kept += line;
    // The settings under a damaged heading must not pass to the section before it.
    else if (/[[\]]/.test(line) && !line.includes('=')) kept += '[damaged]\n';
  }
  const stated = new Map(entriesOf(kept)?.map(({ name, value }) => [name, value]));
  const unsaid = Object.entries(shown).filter(([name, value]) => stated.get(name) !== value);
  return (
    kept + unsaid.map(([name, value]) => `\n[${name.replace('.', ']\n\t')} = ${value}\n`).join('')
  );
}

export function* mendLayout(site: Site): Generator<Task> {
  const { objects, reftable } = site.format;
  const format = {
    ...(objects === 'sha256' && { 'extensions.objectformat': objects }),
    ...(reftable && { 'extensions.refstorage': 'reftable' }),
    ...((objects === 'sha256' || reftable) && { 'core.repositoryformatversion': '1' }),
  };
  const own = join(site.home, 'config');
  const isMisread =
    site.repository.format?.objects !== objects || site.repository.format.reftable !== reftable;
  for (const file of new Set([
    ...site.of('config', 'unstated-format').map((fault) => fault.file),
    ...(isMisread ? [own] : []),
  ])) {
    const shown = file === own ? format : {};
    yield* rewriting(site, file, `keep the sound lines of ${file}`, (text) =>
      mendedConfig(text, shown),
    );
  }
  if (isMisread) return;
  for (const { file } of site.of('objects-folder')) {
    yield { message: `make the folder ${file}`, run: () => makeFolder(join(file, 'pack')) };
  }
  for (const { file } of site.of('commondir'))
    yield* rewriting(site, file, `write ${file}`, () => '../..\n');
  for (const { file } of site.of('head-file').filter(({ holdsRef }) => !holdsRef)) {
    yield* rewriting(site, file, `write ${file}`, () => 'ref: refs/heads/.invalid\n');
  }
  for (const { file } of site.of('misspelt-alternate').slice(0, 1)) {
    yield* rewriting(site, file, `give ${file} plain line ends`, (text) =>
      text.replaceAll(/^\ufeff|\r$/gm, ''),
    );
  }
  for (const { file } of site.of('shallow')) {
    // Where a line is lost, the clones then supply the history that it had cut off.
    const mended = (line: string): string =>
      isId(line, objects) ? line : (site.nearest(line) ?? '');
    yield* rewriting(site, file, `mend the ids in ${file}`, (text) =>
      text
        .split('\n')
        .map(mended)
        .filter(Boolean)
        .map((id) => `${id}\n`)
        .join(''),
    );
  }
}

/** These come last, since they depend on all the objects being there. */
export function* mendDerived(site: Site): Generator<Task> {
  for (const fault of site.of('derived')) {
    // A commit-graph is all that git still knows of a lost commit, and is right again once that is back.
    if (fault.flaw[0].startsWith('lost-commit') && site.lost.length > 0) continue;
    const args = rebuildOf(fault);
    // Repacking deletes packs, so it is left to `git gc`.
    const remakes = args[0] !== 'repack';
    const git = site.gitIn(site.worktrees[0]!, { GIT_OBJECT_DIRECTORY: fault.store });
    const run = async (): Promise<void> => {
      site.disk.setAside(fault.file);
      if (remakes)
        await git(['-c', 'core.commitGraph=true', '-c', 'core.multiPackIndex=true', ...args]);
    };
    yield {
      message: `set aside ${fault.file}${remakes ? ', and have git make it again' : ', which git works without'}`,
      run,
    };
  }
  const lost = site.of('lost-alternate').filter(({ file }) => isIn(site.store, file));
  if (
    !lost[0] ||
    site.faults.some(({ type }) => type !== 'lost-alternate' && type !== 'stray-reflog')
  )
    return;
  const isLost = (line: string): boolean =>
    lost.some(({ store }) => store === parseAlternates(line)[0]);
  yield* rewriting(
    site,
    lost[0].file,
    `take the lost store ${lost[0].store}, which nothing needs now, out of ${lost[0].file}`,
    (text) =>
      text
        .split('\n')
        .filter((line) => !isLost(line))
        .join('\n'),
  );
}
