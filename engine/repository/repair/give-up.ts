/** What needs objects that are lost for good, and what only `--give-up` may drop. */
import type { Need } from '../../../native/git.ts';
import { Notes } from '../faults.ts';
import { isPerWorktree, type Root } from '../formats/ref.ts';
import type { Reflog } from '../formats/reflog.ts';
import { readWorktrees, type Worktree } from '../snapshot/worktrees.ts';
import { must, sift } from './git.ts';
import { hold, unsupplied } from './objects.ts';
import { listStashes, restack } from './reftable.ts';
import { gitCommand, type Site, type Task } from './site.ts';
import { indexOf, newIndex } from './staging.ts';

/** A branch goes back by at most this many entries of its reflog. Each costs a walk of the history. */
const MOST_TRIED = 200;

/** Takes out of a reflog each entry that ends at one of the ids that are `gone`, and no other stash. */
async function dropEntries(
  site: Site,
  worktree: Worktree,
  { name, file }: Reflog,
  gone: Set<string>,
): Promise<void> {
  const [git, isStash] = [site.gitIn(worktree), name === 'refs/stash'];
  const rootsNow = (): Root[] =>
    readWorktrees(site.home, site.format, new Notes())
      .find(({ prefix }) => prefix === worktree.prefix)
      ?.reflogs.find((log) => log.name === name)
      ?.roots() ?? [];
  site.disk.keep(file);
  if (isStash && site.format.reftable) {
    return restack(site, worktree, (copy) =>
      listStashes(
        copy,
        rootsNow()
          .map(({ id }) => id)
          .filter((id) => !gone.has(id)),
      ),
    );
  }
  // Each entry then starts where the one before it ends. In a reftable, git leaves the oldest as it is.
  await must(
    git(['reflog', 'expire', '--rewrite', '--expire=never', '--expire-unreachable=never', name]),
  );
  for (let roots = rootsNow(), before = ''; ; roots = rootsNow()) {
    const entry = roots.findLast(({ id }) => gone.has(id))?.name;
    const now = roots.map((root) => root.name + root.id).join();
    if (!entry) return;
    const oldest = entry.replace(/\d+(?=\}$)/, (age) => `${Number(age) - 1}`);
    if (now === before && !site.format.reftable) return;
    const args = [
      'reflog',
      'delete',
      '--rewrite',
      ...(isStash ? ['--updateref'] : []),
      now === before ? oldest : entry,
    ];
    await must(git(isStash && roots.length === 1 ? ['update-ref', '-d', name] : args));
    if (now === before && rootsNow().some((root) => root.name === entry && gone.has(root.id)))
      return;
    before = now;
  }
}

export async function* giveUp(site: Site): AsyncGenerator<Task> {
  let { lost } = site;
  if (site.context.dryRun) {
    const damaged = new Set(
      site.of('stored').map(({ finding }) => finding.kind === 'unchecked' && finding.oid),
    );
    const ids = await unsupplied(
      site,
      lost.map(({ need }) => need.oid),
    );
    const isMended = ({ oid, lostCopy, invisibleCopy }: Need): unknown =>
      lostCopy ??
      invisibleCopy ??
      (damaged.has(oid) || (!site.stored.has(oid) && site.nearest(oid)));
    lost = lost.filter(({ need }) => ids.includes(need.oid) && !isMended(need));
  }
  if (lost.length === 0) return;
  // While anything else is wrong, git may fail on what is not lost at all.
  const isSure =
    lost.length === site.lost.length &&
    site.faults.every(({ type }) => /^(link|derived|stray-reflog)$/.test(type));
  if (!site.context.giveUp || !isSure) {
    const all = [...new Set(lost.map(({ need, root }) => `${need.oid} (${root?.name})`))];
    const list = all.slice(0, 20).join(', ') + (all.length > 20 ? ', and more' : '');
    if (site.context.giveUp && site.context.dryRun)
      return yield { message: `give up what still needs ${list}`, run: () => false };
    yield {
      message: `no clone has supplied ${list}; give one that has them`,
      command: site.again('--from', 'CLONE'),
    };
    if (!site.context.giveUp && site.of('unfound').length === 0)
      yield { message: 'or else drop what needs them', command: site.again('--give-up') };
    return;
  }
  const git = site.gitIn(site.worktrees[0]!);
  await must(git(['rev-parse', '--git-dir']));
  const missing = `--missing=${site.format.partial ? 'allow-promisor' : 'error'}`;
  // Told that objects may be absent, today's git passes over a tip that is.
  const walks = async (ids: readonly string[], ...flags: string[]): Promise<boolean> =>
    !lost.some(({ need }) => ids.includes(need.oid)) &&
    (await git(['rev-list', '--objects', '--quiet', missing, ...flags, '--stdin'], ids)).ok;
  const refs = site.worktrees.flatMap((worktree) =>
    worktree.refs.flatMap(({ name, id }) =>
      id &&
      name !== 'refs/stash' &&
      /^(HEAD$|refs\/)/.test(name) &&
      (!worktree.prefix || isPerWorktree(name))
        ? { worktree, name, id }
        : [],
    ),
  );
  const broken = new Set(await sift([...new Set(refs.map(({ id }) => id))], walks));
  const tips = refs.map(({ id }) => id).filter((id) => !broken.has(id));
  const tasks: Task[] = [];
  for (const { worktree, name, id } of refs.filter((ref) => broken.has(ref.id))) {
    const isBranch = /^(HEAD$|refs\/heads\/)/.test(name);
    const logged =
      (isBranch &&
        worktree.reflogs
          .find((log) => log.name === name)
          ?.roots()
          .map((root) => root.id)) ||
      [];
    const parents = isBranch
      ? (await git(['rev-list', '--first-parent', `-${MOST_TRIED}`, id])).lines
      : [];
    let sound: string | undefined;
    for (const each of [
      ...logged.slice(0, MOST_TRIED),
      ...parents,
      ...site.witnesses.flatMap((each) => each.refs.get(name) ?? []),
    ]) {
      if (isBranch && !sound && (await walks([each]))) tips.push((sound = each));
    }
    const args = ['update-ref', '--no-deref', ...(sound ? [name, sound, id] : ['-d', name])];
    const run = () => must(site.gitIn(worktree)(args));
    const ref = worktree.prefix + name;
    if (sound && logged.includes(sound))
      tasks.push({ message: `move ${ref} back from ${id} to ${sound}`, run });
    else
      tasks.push({
        message: `${ref} needs what is lost, and has no reflog that says where to go back to`,
        command: gitCommand(worktree.folder, ...args),
      });
  }
  // An entry may lead to what a ref has lost, so reflogs wait until all refs are whole.
  for (const worktree of broken.size > 0 ? [] : site.worktrees) {
    for (const log of worktree.reflogs) {
      const gone = new Set(
        await sift(
          log.roots().map(({ id }) => id),
          (ids) => walks([...ids, ...tips.map((id) => `^${id}`)]),
        ),
      );
      for (const { id, name } of log.name === 'refs/stash' ? log.roots() : []) {
        if (!gone.has(id) || !(await walks([id, `${id}^@`], '--no-walk'))) continue;
        gone.delete(id);
        tasks.push({
          message: `the stash ${id} can be read, but the history under it is lost`,
          command: gitCommand(site.home, 'reflog', 'delete', '--rewrite', '--updateref', name),
        });
      }
      const run = () => dropEntries(site, worktree, log, gone);
      if (gone.size > 0)
        tasks.push({
          message: `drop ${[...gone].join(', ')} from the reflog of ${worktree.prefix}${log.name}`,
          run,
        });
    }
  }
  yield* hold(site, tips);
  yield* tasks;
  for (const worktree of tasks.some(({ run }) => run) ? [] : site.worktrees) {
    if (lost.some(({ root }) => root?.file === indexOf(worktree)))
      yield* newIndex(site, worktree, 'unstage the files whose objects are gone from');
  }
}
