/** Lists the objects that no clone has supplied, and under `--give-up` drops whatever needs them. */
import type { Need } from '../../../native/git.ts';
import { Notes, type Use } from '../faults.ts';
import { isPerWorktree, type Root } from '../formats/ref.ts';
import type { Reflog } from '../formats/reflog.ts';
import { readWorktrees, type Worktree } from '../snapshot/worktrees.ts';
import { isBranch, logOf } from './evidence.ts';
import { idsOf, must, sift } from './git.ts';
import { hold } from './hold.ts';
import { unsupplied } from './objects.ts';
import { listStashes, restack, STASH } from './reftable.ts';
import { gitCommand, oidsOf, type Site, type Task } from './site.ts';
import { indexOf, newIndex } from './staging.ts';

/** The most reflog entries that are tried when a branch is moved back. Each costs a walk of the history. */
const MOST_TRIED = 200;

/** Whether git finds all that these revisions lead to. */
async function areWhole(
  site: Site,
  revisions: readonly string[],
  ...flags: string[]
): Promise<boolean> {
  // Lost tips are checked here, because with `--missing` recent versions of git skip a missing tip silently.
  if (site.lost.some(({ need }) => revisions.includes(need.oid))) return false;
  const missing = `--missing=${site.format.partial ? 'allow-promisor' : 'error'}`;
  const args = ['rev-list', '--objects', '--quiet', missing, ...flags, '--stdin'];
  return (await site.gitIn(site.main)(args, revisions)).ok;
}

/** The task that moves a broken ref back to a complete commit of its reflog. Any other target is only suggested. */
async function movingBack(site: Site, worktree: Worktree, name: string, id: string): Promise<Task> {
  const git = site.gitIn(worktree);
  const ref = worktree.prefix + name;
  const logged = idsOf(logOf(worktree, name)?.roots() ?? []).slice(0, MOST_TRIED);
  const { lines: parents } = await git(['rev-list', '--first-parent', `-${MOST_TRIED}`, id]);
  const theirs = site.testimonies.flatMap(({ refs }) => refs.get(name) ?? []);
  const earlier = name === 'HEAD' || isBranch({ name }) ? [...logged, ...parents, ...theirs] : [];
  let sound: string | undefined;
  for (const each of earlier) if (!sound && (await areWhole(site, [each]))) sound = each;
  const args = ['update-ref', '--no-deref', ...(sound ? [name, sound, id] : ['-d', name])];
  const run = (): Promise<void> => must(git(args));
  if (sound && logged.includes(sound))
    return { message: `move ${ref} back from ${id} to ${sound}`, run, id: sound };
  const message = `${ref} needs what is lost, and no reflog says where it may go back to`;
  return { message, command: gitCommand(worktree.folder, ...args), id: sound };
}

/** Deletes each reflog entry whose new id is among the `gone`, and keeps every other stash. */
async function dropEntries(
  site: Site,
  worktree: Worktree,
  { name, file }: Reflog,
  gone: Set<string>,
): Promise<void> {
  const git = site.gitIn(worktree);
  const at = site.worktrees.indexOf(worktree);
  const rootsNow = (): Root[] =>
    logOf(readWorktrees(site.home, site.format, new Notes())[at]!, name)?.roots() ?? [];
  const drop = (entry: string): Promise<void> =>
    must(git(['reflog', 'delete', '--rewrite', ...(name === STASH ? ['--updateref'] : []), entry]));
  site.disk.keep(file);
  if (name === STASH && site.format.reftable) {
    const sound = idsOf(rootsNow()).filter((id) => !gone.has(id));
    return restack(site, worktree, (copy) => listStashes(copy, sound));
  }
  // `--rewrite` sets each entry's old id to the previous entry's new id, so that only the new ids remain.
  await must(
    git(['reflog', 'expire', '--rewrite', '--expire=never', '--expire-unreachable=never', name]),
  );
  // Each pass finds only the newest entry with a given id, so this repeats until none is left or nothing changes.
  for (const states = new Set<string>(); ;) {
    const roots = rootsNow();
    const entry = roots.findLast(({ id }) => gone.has(id))?.name;
    if (!entry) return;
    if (name === STASH && roots.length === 1) return must(git(['update-ref', '-d', name]));
    const state = roots.map((root) => root.name + root.id).join();
    if (states.has(state)) {
      // In a reftable, git never rewrites the id that the oldest entry starts at, so that entry goes.
      const oldest = entry.replace(/\d+(?=\}$)/, (age) => `${Number(age) - 1}`);
      return site.format.reftable ? drop(oldest) : undefined;
    }
    states.add(state);
    await drop(entry);
  }
}

/** The tasks that prune one reflog, given complete `tips`. A stash that lacks only its history is left to the user. */
async function* pruning(
  site: Site,
  worktree: Worktree,
  log: Reflog,
  tips: readonly string[],
): AsyncGenerator<Task> {
  const roots = log.roots();
  const known = tips.map((id) => `^${id}`);
  const gone = new Set(await sift(idsOf(roots), (ids) => areWhole(site, [...ids, ...known])));
  for (const { id, name } of log.name === STASH ? roots : []) {
    if (!gone.has(id) || !(await areWhole(site, [id, `${id}^@`], '--no-walk'))) continue;
    gone.delete(id);
    const command = gitCommand(site.home, 'reflog', 'delete', '--rewrite', '--updateref', name);
    yield { message: `the stash ${id} can be read, but the history under it is lost`, command };
  }
  const message = `drop ${[...gone].join(', ')} from the reflog of ${worktree.prefix}${log.name}`;
  if (gone.size > 0) yield { message, run: () => dropEntries(site, worktree, log, gone) };
}

/** What a dry run expects to be lost even after the steps that it has listed. */
async function foreseenLoss(site: Site): Promise<Use[]> {
  const ids = await unsupplied(site, oidsOf(site.lost));
  const deltas = new Set(
    site.of('stored').map(({ finding }) => finding.kind === 'unchecked' && finding.oid),
  );
  const isFound = ({ oid, lostCopy, invisibleCopy }: Need): unknown =>
    lostCopy ?? invisibleCopy ?? (deltas.has(oid) || site.meantBy(oid));
  return site.lost.filter(({ need }) => ids.includes(need.oid) && !isFound(need));
}

export async function* giveUp(site: Site): AsyncGenerator<Task> {
  const { dryRun, giveUp: isAsked } = site.context;
  const lost = dryRun ? await foreseenLoss(site) : site.lost;
  if (lost.length === 0) return;
  // Nothing is given up while other faults remain, because git may then fail on objects that are not lost.
  const isSure =
    lost.length === site.lost.length &&
    site.of('link', 'derived', 'stray-reflog').length === site.faults.length;
  if (!isAsked || !isSure) {
    const all = [...new Set(lost.map(({ need, root }) => `${need.oid} (${root?.name})`))];
    const list = all.slice(0, 20).join(', ') + (all.length > 20 ? ', and more' : '');
    if (isAsked && dryRun)
      return yield { message: `give up what still needs ${list}`, run: () => false };
    yield { message: `no clone has supplied ${list}`, command: site.again('--from', 'CLONE') };
    const message = 'if no clone has them, what needs those objects can be given up';
    if (!isAsked && site.of('unfound').length === 0)
      yield { message, command: site.again('--give-up') };
    return;
  }

  await must(site.gitIn(site.main)(['rev-parse', '--git-dir']));
  const refs = site.worktrees.flatMap((worktree) =>
    [...worktree.refs]
      .filter(
        ({ name }) =>
          /^(HEAD$|refs\/(?!stash$))/.test(name) && (!worktree.prefix || isPerWorktree(name)),
      )
      .flatMap(({ name, id }) => (id ? { worktree, name, id } : [])),
  );
  const broken = new Set(await sift([...new Set(idsOf(refs))], (ids) => areWhole(site, ids)));
  const tips = idsOf(refs).filter((id) => !broken.has(id));
  const tasks: Task[] = [];
  for (const { worktree, name, id } of refs)
    if (broken.has(id)) tasks.push(await movingBack(site, worktree, name, id));
  // Reflogs are pruned only once no ref is broken, since an entry may lead to the same lost objects as a ref.
  for (const worktree of broken.size > 0 ? [] : site.worktrees) {
    for (const log of worktree.reflogs)
      for await (const task of pruning(site, worktree, log, tips)) tasks.push(task);
  }
  yield* hold(site, tips.concat(idsOf(tasks)));
  yield* tasks;
  for (const worktree of tasks.some(({ run }) => run) ? [] : site.worktrees) {
    if (!lost.some(({ root }) => root?.file === indexOf(worktree))) continue;
    yield* newIndex(site, worktree, 'unstage the files whose objects are gone from');
  }
}
