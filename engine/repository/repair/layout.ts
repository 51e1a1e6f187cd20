/** The small files that git needs in order to open a repository, and those that it derives. */
import { parseAlternates } from '../formats/alternates.ts';
import { isId } from '../formats/bytes.ts';
import { rebuildOf } from '../report/faults.ts';
import { isIn } from '../snapshot/files.ts';
import { makeFolder } from './disk.ts';
import type { Site, Task } from './site.ts';

/** Maps each line of a text through `change`, and drops those for which it returns nothing. */
const byLine =
  (change: (line: string) => string | undefined | false) =>
  (text: string): string =>
    text.replaceAll(/([^\n]+)\n?/g, (_, line: string) =>
      `${change(line) || ''}\n`.replace(/^\n/, ''),
    );

export const making = (folder: string): Task => ({
  message: `make the folder ${folder}`,
  run: () => makeFolder(folder),
});

export function* mendLayout(site: Site): Generator<Task> {
  // With reftables the `refs` folder holds no ref, so it can simply be made again.
  const refs = site.format.reftable ? site.of('refs-folder') : [];
  for (const { file } of [...site.of('objects-folder'), ...refs]) yield making(file);
  const marks = site.of('head-file').filter(({ holdsRef }) => !holdsRef);
  for (const { type, file } of [...site.of('commondir'), ...marks]) {
    const text = type === 'commondir' ? '../..\n' : 'ref: refs/heads/.invalid\n';
    yield* site.rewriting(file, `write ${file}`, () => text);
  }
  for (const { file } of site.of('misspelt-alternate')) {
    const plain = byLine((line) => line.replaceAll(/^\ufeff|\r$/g, ''));
    yield* site.rewriting(file, `give ${file} plain line ends`, plain);
  }
  for (const { file } of site.of('shallow')) {
    // A line that cannot be mended is dropped, and the clones then supply the history that it had cut off.
    const mended = byLine((line) => (isId(line, site.format.objects) ? line : site.nearest(line)));
    yield* site.rewriting(file, `mend the ids in ${file}`, mended);
  }
}

export function* mendDerived(site: Site): Generator<Task> {
  for (const fault of site.of('derived')) {
    // A commit-graph that names lost commits is kept. It is git's last record of them, and is right once they are back.
    if (fault.flaw[0].startsWith('lost-commit') && site.lost.length > 0) continue;
    const uses = ['commitGraph', 'multiPackIndex'].flatMap((name) => ['-c', `core.${name}=true`]);
    const args = [...uses, ...rebuildOf(fault)];
    // A file that only `repack` can make is left to `git gc`, because `repack` deletes packs.
    const remakes = !args.includes('repack');
    const run = async (): Promise<void> => {
      site.disk.setAside(fault.file);
      if (remakes) await site.gitIn(site.main, { GIT_OBJECT_DIRECTORY: fault.store })(args);
    };
    const then = remakes ? 'and ask git to make it again' : 'which git works without';
    yield { message: `set aside ${fault.file}, ${then}`, run };
  }
}

/** Removes lost stores from `alternates`, but only when nothing else is wrong, which shows that nothing needs them. */
export function* mendAlternates(site: Site): Generator<Task> {
  const lost = site.of('lost-alternate').filter(({ file }) => isIn(site.store, file));
  if (!lost[0] || site.of('lost-alternate', 'stray-reflog').length < site.faults.length) return;
  const { file, store } = lost[0];
  const without = byLine(
    (line) => !lost.some((each) => each.store === parseAlternates(line)[0]) && line,
  );
  yield* site.rewriting(file, `take the lost store ${store} out of ${file}`, without);
}
