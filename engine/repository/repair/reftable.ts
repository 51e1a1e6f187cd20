/** Mends stacks of reftables. git writes the new tables in a copy, and one rename of `tables.list` puts them in use. */
import { join } from 'node:path';
import { copyFileSync, writeFileSync } from '../../file-system.ts';
import { Notes } from '../faults.ts';
import { isId } from '../formats/bytes.ts';
import { findRef, isRefName } from '../formats/ref.ts';
import { namesIn, readText } from '../snapshot/files.ts';
import { readTables, type RefStorage } from '../snapshot/refs.ts';
import type { Worktree } from '../snapshot/worktrees.ts';
import { contentOf, temporaryFolder } from './disk.ts';
import { type Git, gitWith, lacking, must } from './git.ts';
import { notingLoss } from './names.ts';
import { hold } from './objects.ts';
import type { Site, Task } from './site.ts';

const listOf = (tables: readonly string[]): string => tables.map((name) => `${name}\n`).join('');
const namesOf = (list: unknown = ''): string[] => String(list).split('\n').filter(Boolean);

/** Replaces a stack by what `edit` makes of some of its tables, or of all that are listed. */
export async function restack(
  site: Site,
  { refsFolder }: Worktree,
  edit: (git: Git) => Promise<void>,
  some?: string[],
): Promise<void> {
  const [folder, GIT_DIR] = [join(refsFolder, 'reftable'), temporaryFolder(site.home)];
  const [file, copy] = [join(folder, 'tables.list'), join(GIT_DIR, 'reftable')];
  const [seen, old] = [contentOf(file), namesIn(folder)];
  const git = gitWith({ GIT_DIR, GIT_OBJECT_DIRECTORY: site.store }, site.context.signal);
  await must(
    git([
      'init',
      '-q',
      '--bare',
      '--template=',
      '--ref-format=reftable',
      `--object-format=${site.format.objects}`,
    ]),
  );
  for (const name of some ?? namesOf(seen)) copyFileSync(join(folder, name), join(copy, name));
  writeFileSync(join(copy, 'tables.list'), listOf(some ?? namesOf(seen)));
  await edit(git);
  const tables = namesOf(readText(join(copy, 'tables.list')));
  for (const name of tables.filter((each) => !old.includes(each)))
    site.disk.place(join(copy, name), join(folder, name), 0o666);
  site.disk.replace(file, seen, listOf(tables));
  site.disk.setAside(
    ...old
      .filter((name) => name.endsWith('.ref') && !tables.includes(name))
      .map((name) => join(folder, name)),
  );
}

/** Makes the list of stashes anew from these, which are newest first. A stash's subject is its entry's message. */
export async function listStashes(git: Git, ids: readonly string[]): Promise<void> {
  await must(git(['update-ref', '-d', 'refs/stash']));
  const absent = await lacking(git, ids);
  for (const id of ids.filter((each) => !absent.includes(each)).reverse()) {
    const [subject = 'stash'] = (await git(['show', '-s', '--format=%s', id])).lines;
    await must(git(['update-ref', '--create-reflog', '-m', subject, 'refs/stash', id]));
  }
}

const stashesIn = ({ reflogs }: RefStorage): string[] =>
  reflogs
    .find(({ name }) => name === 'refs/stash')
    ?.roots()
    .map(({ id }) => id) ?? [];

/** A table's name has the numbers of its first and last update, and then a random one. */
function updatesOf(name = '0-0'): { first: number; last: number } {
  const [first = 0, last = 0] = name.split('-', 2).map(Number);
  return { first, last };
}

/**
 * Lists the sound tables again. If updates are missing among them, refs may come back that were
 * moved or deleted there, so that takes `--take-refs`, and a table of what else can be read is added.
 */
export async function* mendStack(site: Site, worktree: Worktree): AsyncGenerator<Task> {
  const folder = join(worktree.refsFolder, 'reftable');
  const [file, format, notes] = [join(folder, 'tables.list'), site.format.objects, new Notes()];
  const isTable = (name: string): boolean => /^0x[\da-f]{12}-0x[\da-f]{12}-\w{8}\.ref$/.test(name);
  const all = namesIn(folder).filter(isTable);
  // A table that was merged into a wider one may have been left behind.
  const isInside = (a: string, b: string): boolean =>
    a.slice(0, -12) !== b.slice(0, -12) &&
    updatesOf(b).first <= updatesOf(a).first &&
    updatesOf(b).last >= updatesOf(a).last;
  const tables = all.filter((name) => !all.some((other) => isInside(name, other)));
  const read = (names: string[]): RefStorage =>
    readTables(
      names.map((name) => join(folder, name)),
      format,
      notes,
    );
  const found = read(tables);
  const sound = tables.filter(
    (name) => !notes.faults.some((fault) => fault.file === join(folder, name)),
  );
  const isGone = (name: string): boolean =>
    isTable(name) &&
    !all.some((other) => other.endsWith(name.slice(-12)) || other.startsWith(name.slice(0, -12)));
  const hasGap = sound.some(
    (name, at) => updatesOf(name).first > updatesOf(sound[at - 1]).last + 1,
  );
  if (
    notes.faults.length === 0 &&
    findRef(found.refs, 'HEAD') &&
    !hasGap &&
    !namesOf(contentOf(file)).some(isGone)
  ) {
    const tasks = site.rewriting(file, `list the tables again in ${file}`, () => listOf(sound));
    if (tasks.length > 0) return yield* tasks;
  }
  if (!site.context.takeRefs) {
    const message = `a table of ${folder} is damaged or gone, and the others may hold refs that it had moved or deleted`;
    return yield { message, command: site.again('--take-refs') };
  }
  const values = new Map(found.refs.map(({ name, id, target }) => [name, id ?? target ?? '']));
  // git may read on past damage at which our parser stops.
  const { lines } = await site.gitIn(worktree)([
    'for-each-ref',
    '--format=%(refname) %(objectname) %(symref)',
  ]);
  for (const [name = '', id = '', target] of lines.map((line) => line.split(' '))) {
    if (!worktree.prefix || values.has(name)) values.set(name, target || id);
  }
  const logged = worktree.prefix
    ? []
    : (await site.gitIn(worktree)(['rev-list', '-g', 'refs/stash', '--'])).lines;
  const ids = [...values.values()].filter((value) => isId(value, format));
  const absent = new Set(await lacking(site.objects, ids));
  for (const [name, value] of values) {
    const id = absent.has(value) ? site.nearest(value) : isId(value, format) && value;
    const isTarget =
      value.startsWith(name === 'HEAD' ? 'refs/heads/' : 'refs/') && isRefName(value);
    if (!/^(refs\/|HEAD$)/.test(name) || !isRefName(name) || !(id || isTarget)) values.delete(name);
    else if (id) values.set(name, id);
  }
  const last = worktree.prefix && found.reflogs.find(({ name }) => name === 'HEAD')?.last?.to;
  if (!values.has('HEAD'))
    values.set('HEAD', last || (site.witnesses[0]?.head ?? 'refs/heads/main'));
  // No checksum covers a table's refs, and git could neither delete a misspelt name nor forget a misspelt id.
  const kept = sound.filter((table) =>
    read([table]).refs.every(
      ({ name, id }) =>
        /^(refs\/|[A-Z_]+$)/.test(name) && isRefName(name) && !(id && site.meantBy(id)),
    ),
  );
  const edit = async (git: Git): Promise<void> => {
    const before = read(kept);
    const stashes = [...new Set([values.get('refs/stash') ?? [], logged, stashesIn(found)].flat())];
    if (stashes.join() !== stashesIn(before).join()) await listStashes(git, stashes);
    // git peels a tag only when it writes the ref, so one with a wrong peeled id is deleted and made again.
    const mispeeled = site
      .of('link')
      .flatMap(({ need, root }) => (need.reason === 'mispeeled' && root?.name) || []);
    const same = before.refs.filter(
      ({ name }) => values.has(name) && !mispeeled.includes(worktree.prefix + name),
    );
    const deleted = before.refs
      .filter(({ name }) => !findRef(same, name))
      .map(({ name }) => `delete ${name}`);
    const updated = [...values]
      .filter(
        ([name, value]) =>
          name !== 'refs/stash' &&
          value !== (findRef(same, name)?.id ?? findRef(same, name)?.target),
      )
      .map(([name, value]) => `${isId(value, format) ? '' : 'symref-'}update ${name} ${value}`);
    // git refuses HEAD and its branch in one transaction.
    const head = updated.filter((line) => line.includes(' HEAD '));
    for (const commands of [deleted, updated.filter((line) => !head.includes(line)), head]) {
      await must(git(['update-ref', '--no-deref', '--stdin'], commands));
    }
  };
  yield* notingLoss(site);
  yield* hold(site, ids);
  yield {
    message: `make a new stack of what can be read in ${folder}`,
    run: () => restack(site, worktree, edit, kept),
  };
}
