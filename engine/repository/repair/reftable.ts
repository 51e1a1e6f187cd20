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
import { logOf } from './evidence.ts';
import { type Git, gitWith, idsOf, lacking, must, updateRefs } from './git.ts';
import { hold, notingLoss } from './hold.ts';
import { respelling } from './misspelt.ts';
import { oidsOf, type Site, type Task } from './site.ts';

export const STASH = 'refs/stash';
const TABLE = /^0x[\da-f]{12}-0x[\da-f]{12}-\w{8}\.ref$/;

const listOf = (tables: readonly string[]): string => tables.map((name) => `${name}\n`).join('');
const namesOf = (list: unknown = ''): string[] => String(list).split('\n').filter(Boolean);

/** Replaces a stack by what `edit` makes of some of its tables, or of all that are listed. */
export async function restack(
  site: Site,
  { refsFolder }: Worktree,
  edit: (git: Git) => Promise<void>,
  some?: string[],
): Promise<void> {
  const folder = join(refsFolder, 'reftable');
  const GIT_DIR = temporaryFolder(site.home);
  const file = join(folder, 'tables.list');
  const copy = join(GIT_DIR, 'reftable');
  const seen = contentOf(file);
  const old = namesIn(folder);
  const git = gitWith({ GIT_DIR, GIT_OBJECT_DIRECTORY: site.store }, site.context.signal);
  const format = ['--ref-format=reftable', `--object-format=${site.format.objects}`];
  await must(git(['init', '-q', '--bare', '--template=', ...format]));
  for (const name of some ?? namesOf(seen)) copyFileSync(join(folder, name), join(copy, name));
  writeFileSync(join(copy, 'tables.list'), listOf(some ?? namesOf(seen)));
  await edit(git);
  const tables = namesOf(readText(join(copy, 'tables.list')));
  for (const name of tables.filter((each) => !old.includes(each)))
    site.disk.place(join(copy, name), join(folder, name), 0o666);
  site.disk.replace(file, seen, listOf(tables));
  const unlisted = old.filter((name) => name.endsWith('.ref') && !tables.includes(name));
  site.disk.setAside(...unlisted.map((name) => join(folder, name)));
}

/** Makes the list of stashes anew from these, which are newest first. A stash's subject is its entry's message. */
export async function listStashes(git: Git, ids: readonly string[]): Promise<void> {
  await must(git(['update-ref', '-d', STASH]));
  const absent = await lacking(git, ids);
  for (const id of ids.filter((each) => !absent.includes(each)).reverse()) {
    const [subject = 'stash'] = (await git(['show', '-s', '--format=%s', id])).lines;
    await must(git(['update-ref', '--create-reflog', '-m', subject, STASH, id]));
  }
}

const stashesIn = (storage: RefStorage): string[] => idsOf(logOf(storage, STASH)?.roots() ?? []);

const valuesIn = ({ refs }: RefStorage): Map<string, string> =>
  new Map([...refs].map(({ name, id, target }) => [name, id ?? target ?? '']));

/** A table's name has the numbers of its first and last update, and then a random one. */
function updatesOf(name = '0-0'): { first: number; last: number } {
  const [first = 0, last = 0] = name.split('-', 2).map(Number);
  return { first, last };
}

/** Whether a table was merged into a wider one, and left behind. */
function isInside(name: string, other: string): boolean {
  const [a, b] = [updatesOf(name), updatesOf(other)];
  return b.first <= a.first && a.last <= b.last && a.last - a.first < b.last - b.first;
}

/** Makes a stack of the `kept` tables, and of a new one with the refs that were `found` in the others. */
async function* rebuilding(
  site: Site,
  worktree: Worktree,
  found: RefStorage,
  kept: string[],
  before: RefStorage,
): AsyncGenerator<Task> {
  const format = site.format.objects;
  const git = site.gitIn(worktree);
  const values = valuesIn(found);
  const old = valuesIn(before);
  // git may read on past damage at which our parser stops.
  const { lines } = await git(['for-each-ref', '--format=%(refname) %(objectname) %(symref)']);
  const listed = new Set(lines);
  for (const [name = '', id = '', target] of lines.map((line) => line.split(' '))) {
    // A table that is out of order makes git list an outdated value too, beside the one that we read.
    if (listed.has(`${name} ${values.get(name)} `)) continue;
    if (!worktree.prefix || values.has(name)) values.set(name, target || id);
  }
  const ids = [...values.values()].filter((value) => isId(value, format));
  const unreadable = oidsOf(site.unreadable);
  const absent = new Set([...(await lacking(site.objects, ids)), ...unreadable]);
  for (const [name, value] of values) {
    // git sets no ref to an object that it cannot read, so such a ref lasts only in a table that is kept.
    const meant = absent.has(value) && old.get(name) !== value ? site.meantBy(value) : value;
    const isTarget =
      value.startsWith(name === 'HEAD' ? 'refs/heads/' : 'refs/') && isRefName(value);
    const isSound = /^(refs\/|HEAD$)/.test(name) && isRefName(name);
    if (meant && isSound && (isTarget || isId(value, format))) values.set(name, meant);
    else values.delete(name);
  }
  const last = worktree.prefix && logOf(found, 'HEAD')?.last?.to;
  const head = values.get('HEAD') || last || (site.testimonies[0]?.head ?? 'refs/heads/main');
  const logged = worktree.prefix ? [] : (await git(['rev-list', '-g', STASH, '--'])).lines;
  const stashes = [...new Set([values.get(STASH) ?? [], logged, stashesIn(found)].flat())];

  const setting = ([name, value]: [string, string]): string[] =>
    value === old.get(name)
      ? []
      : [`${isId(value, format) ? '' : 'symref-'}update ${name} ${value}`];
  const edit = async (copy: Git): Promise<void> => {
    const readable = stashes.filter((id) => !unreadable.includes(id));
    if (stashes.join() !== stashesIn(before).join()) await listStashes(copy, readable);
    const gone = [...old.keys()].filter((name) => !values.has(name) && name !== 'HEAD');
    const deletions = gone.map((name) => `delete ${name}`);
    const others = [...values].filter(([name]) => name !== STASH && name !== 'HEAD');
    // HEAD has a transaction of its own, because git refuses it and its branch in one.
    for (const commands of [deletions, others.flatMap(setting), setting(['HEAD', head])])
      await updateRefs(copy, commands);
  };
  yield* notingLoss(site);
  yield* hold(site, ids);
  const message = `make a new stack of what can be read in ${join(worktree.refsFolder, 'reftable')}`;
  yield { message, run: () => restack(site, worktree, edit, kept) };
}

/**
 * Lists the sound tables again. If updates are missing among them, refs may come back that were
 * moved or deleted there, so that takes `--take-refs`, and a table of what else can be read is added.
 */
export async function* mendStack(site: Site, worktree: Worktree): AsyncGenerator<Task> {
  const folder = join(worktree.refsFolder, 'reftable');
  const notes = new Notes();
  const file = join(folder, 'tables.list');
  const all = namesIn(folder).filter((at) => TABLE.test(at));
  const read = (names: string[]): RefStorage =>
    readTables(
      names.map((name) => join(folder, name)),
      site.format.objects,
      notes,
    );
  const tables = all.filter((name) => !all.some((other) => isInside(name, other)));
  const found = read(tables);
  const sound = tables.filter((name) => !notes.faults.some((at) => at.file === join(folder, name)));
  const isGone = (name: string): boolean =>
    TABLE.test(name) &&
    !all.some((other) => other.endsWith(name.slice(-12)) || other.startsWith(name.slice(0, -12)));
  const hasGap = sound.some((name, n) => updatesOf(name).first > updatesOf(sound[n - 1]).last + 1);
  const isWhole =
    sound.length === tables.length && !hasGap && !namesOf(contentOf(file)).some(isGone);
  const listing = site.rewriting(file, `list the tables again in ${file}`, () => listOf(sound));
  if (isWhole && findRef(found.refs, 'HEAD') && listing.length > 0) return yield* listing;

  const message = `a table of ${folder} is damaged or gone, and the others may hold refs that it had moved or deleted`;
  if (!site.context.takeRefs) return yield { message, command: site.again('--take-refs') };
  // No checksum covers a table's refs, and git could not delete a misspelt name.
  const kept = sound.filter((table) =>
    [...read([table]).refs].every(({ name }) => /^(refs\/|[A-Z_]+$)/.test(name) && isRefName(name)),
  );
  // git would copy a misspelt id into a reflog, which is compressed and so cannot be corrected later.
  for (const { id, ...ref } of read(kept).refs) if (id) yield* respelling(site, { ...ref, id });
  yield* rebuilding(site, worktree, read(tables), kept, read(kept));
}
