/** Damaged and lost refs, which are set from evidence alone. A ref that git can read is never touched. */
import { basename, join } from 'node:path';
import { rmSync } from '../../file-system.ts';
import { pathFromBytes, pathToBytes } from '../../paths.ts';
import { quoted } from '../../shell-words.ts';
import { isNullId } from '../formats/bytes.ts';
import { parsePackedRefs } from '../formats/packed-refs.ts';
import { findRef, isPerWorktree, isRefName, parseLooseRef } from '../formats/ref.ts';
import { counted } from '../report/summary.ts';
import { readText, statIfThere, withFileIfThere } from '../snapshot/files.ts';
import type { Worktree } from '../snapshot/worktrees.ts';
import { contentOf, makeFolder } from './disk.ts';
import { lacking, must } from './git.ts';
import { resembles } from './layout.ts';
import { bring, hold } from './objects.ts';
import { gitCommand, type Site, type Task } from './site.ts';

/** While this file exists, names may be lost, and each repair compares them with the clones'. */
export const lossNote = ({ home }: { home: string }): string => join(home, 'lost-refs');

export function notingLoss(site: Site): Task[] {
  const text =
    'Refs may have been lost here. "sha1scope repair --from CLONE" lists those that a clone has.\n';
  const run = (): void => site.disk.replace(lossNote(site), undefined, text);
  return statIfThere(lossNote(site))
    ? []
    : [{ message: `note in ${lossNote(site)} that names may be lost`, run }];
}

/** The worktree that has a ref, and the ref's name there. */
export function placeOf({ worktrees }: Site, ref: string): [Worktree, string] {
  const worktree = worktrees.findLast(({ prefix }) => ref.startsWith(prefix))!;
  return [worktree, ref.slice(worktree.prefix.length)];
}

const logOf = ({ reflogs }: Worktree, name: string) => reflogs.find((log) => log.name === name);
const branchesOf = ({ worktrees }: Site) =>
  worktrees[0]!.refs.filter(({ name }) => name.startsWith('refs/heads/'));
const defined = (values: (string | undefined | false)[]): string[] =>
  [...new Set(values)].filter((value): value is string => !!value && !isNullId(value));

/** Whether git could hold a new ref of this name beside the others. */
const isFree = (taken: readonly string[], name: string): boolean =>
  !taken.some((other) => `${name}/`.startsWith(`${other}/`) || other.startsWith(`${name}/`));

/** The one of these commits that descends from all the others. */
async function newestOf(site: Site, ids: string[]): Promise<string | undefined> {
  for (const git of ids.length > 1
    ? [site.objects, ...site.clones.map((clone) => clone.git)]
    : []) {
    const { ok, lines } = await git(['merge-base', '--independent', ...ids]);
    if (ok) return lines.length === 1 ? ids.find((id) => id === lines[0]) : undefined;
  }
  return ids.length === 1 ? ids[0] : undefined;
}

type Evidence = { value: string | undefined; candidates: string[] };

async function evidenceFor(
  site: Site,
  worktree: Worktree,
  name: string,
  text: string,
): Promise<Evidence> {
  const isShared = !isPerWorktree(name);
  const theirs = defined(
    site.witnesses.map(({ refs, own }) => isShared && (refs.get(name) ?? own.get(name))),
  );
  const log = logOf(worktree, name);
  const [last] = defined([log?.last?.to]);
  const spelt = site.nearest(text, defined([last, ...theirs]));
  if (spelt) return { value: spelt, candidates: [] };
  const file = join(worktree.refsFolder, 'packed-refs');
  const packed = withFileIfThere(file, (bytes) =>
    parsePackedRefs(bytes, file, site.format.objects).refs.find((ref) => ref.name === name),
  );
  // What the reflog has left behind, as by a forced push, is older whatever descends from it.
  const candidates = defined([
    last,
    ...[packed?.id, ...theirs].filter((id) => id && !log?.has(id)),
  ]);
  const counts = (id: string): boolean => id === last || id === packed?.id || site.stored.has(id);
  // A clone that knows a value which is not here shows that the older ones are out of date.
  if (!last && !site.context.takeRefs && !candidates.every(counts))
    return { value: undefined, candidates };
  return {
    value: (await newestOf(site, last ? candidates.filter(counts) : candidates)) ?? last,
    candidates,
  };
}

/** HEAD goes back to a branch that some evidence names and its reflog does not contradict, or else to its reflog's last. */
function evidenceForHead(site: Site, worktree: Worktree, text: string): Evidence {
  const [branches, log] = [branchesOf(site), logOf(worktree, 'HEAD')];
  const last = log?.last;
  const only = (some: { name: string }[]): string | undefined =>
    some.length === 1 ? some[0]!.name : undefined;
  const hints = defined([
    only(
      branches.filter(
        ({ name }) => resembles(text, `ref: ${name}\n`) && text.length > 'ref: refs/heads/'.length,
      ),
    ),
    log && `refs/heads/${readText(log.file)?.trimEnd().split(' ').at(-1)}`,
    only(
      branches.filter(
        ({ name }) =>
          last &&
          last.from === logOf(site.worktrees[0]!, name)?.last?.from &&
          last.to === findRef(branches, name)?.id,
      ),
    ),
    ...(worktree.prefix
      ? [`refs/heads/${basename(worktree.folder)}`]
      : [...site.witnesses.map(({ head }) => head), only(branches)]),
  ]);
  const [id] = defined([site.nearest(text), last?.to]);
  const branch = hints.find(
    (name) =>
      findRef(branches, name) &&
      findRef(branches, name)?.id === (id ?? findRef(branches, name)?.id),
  );
  const unborn =
    branches.length === 0
      ? `ref: ${hints.find((name) => name.startsWith('refs/')) ?? 'refs/heads/main'}`
      : undefined;
  const candidates = branches.slice(0, 9).map(({ name }) => `ref: ${name}`);
  return { value: site.nearest(text) ?? (branch && `ref: ${branch}`) ?? id ?? unborn, candidates };
}

export function setRef(
  site: Site,
  worktree: Worktree,
  name: string,
  seen: Buffer | undefined,
  value: string,
  old = '',
): unknown {
  if (site.format.reftable)
    return must(site.gitIn(worktree)(['update-ref', '--no-deref', name, value, old]));
  return site.disk.replace(join(worktree.refsFolder, name), seen, pathToBytes(`${value}\n`));
}

/** Undefined if the ref is sound by now. `id` is the object that it is going to hold. */
async function taskFor(
  site: Site,
  ref: string,
  flaw: string,
): Promise<(Task & { id?: string }) | undefined> {
  const [worktree, name] = placeOf(site, ref);
  const file = join(worktree.refsFolder, name);
  const [seen, now] = [contentOf(file), findRef(worktree.refs, name)];
  const text = pathFromBytes(seen ?? Buffer.alloc(0));
  const { id, target } = parseLooseRef(text, site.format.objects);
  const aside = {
    message: `set aside ${file}, which git cannot use`,
    run: () => site.disk.setAside(file),
  };
  if (flaw === 'ref-name') return aside;
  if (
    flaw === 'lost'
      ? now ||
        !isFree(
          worktree.refs.map((each) => each.name),
          name,
        )
      : defined([id]).some((each) => each !== flaw)
  )
    return undefined;
  if (flaw === 'lost-target')
    return statIfThere(lossNote(site)) && !site.context.takeRefs ? undefined : aside;
  const meant = worktree.refs.filter(
    (each) => each.id && text.length > 9 && resembles(text, `ref: ${each.name}\n`),
  );
  const { value, candidates } =
    name === 'HEAD'
      ? evidenceForHead(site, worktree, text)
      : meant.length === 1
        ? { value: `ref: ${meant[0]!.name}`, candidates: [] }
        : await evidenceFor(site, worktree, name, id ? '' : text);
  const isAbsent =
    !!value && !value.startsWith('ref: ') && (await lacking(site.objects, [value])).length > 0;
  if (value && !(flaw === 'unpacked' && value === now?.id)) {
    const run = async (): Promise<unknown> => {
      if (isAbsent && !(await bring(site, [value])) && !seen && !site.context.giveUp) return false;
      return setRef(site, worktree, name, seen, value);
    };
    return {
      message: `set ${ref} to ${value.replace('ref: ', '')}`,
      run,
      ...(!value.startsWith('ref: ') && { id: value }),
    };
  }
  if (!seen && name !== 'HEAD') return undefined;
  if (name !== 'HEAD' && (isPerWorktree(name) || target !== undefined || name.endsWith('/HEAD')))
    return aside;
  const [first] = candidates;
  const message = `nothing shows what ${ref} was${first ? `; it may have been ${candidates.join(' or ').replaceAll('ref: ', '')}` : ''}`;
  const isForeign =
    name !== 'HEAD' &&
    !site.context.takeRefs &&
    (await lacking(site.objects, candidates)).length > 0;
  return {
    message,
    command: isForeign
      ? site.again('--take-refs')
      : first
        ? `echo ${quoted(first)} > ${quoted(file)}`
        : `rm ${quoted(file)}`,
  };
}

export async function* mendRefs(site: Site): AsyncGenerator<Task> {
  const main = site.worktrees[0]!;
  const [folder, lost] = [site.of('refs-folder'), site.of('lost-branch')];
  const mistyped = site
    .of('link')
    .flatMap(({ need }) =>
      need.reason === 'mistyped' && need.wantedAs === 'commit' ? need.oid : [],
    );
  // What is wrong with each ref. HEAD's branch comes after the other lost ones, so that the
  // repository is not verified before they are back.
  const flaws = new Map<string, string>([
    ...(folder.length > 0 && !site.format.reftable ? branchesOf(site) : []).map(
      ({ name }) => [name, 'unpacked'] as const,
    ),
    ...site
      .of('stray-reflog')
      .filter(({ id, now }) => id && !now)
      .map(({ ref }) => [ref, 'lost'] as const),
    ...lost.map(({ ref }) => [ref, 'lost'] as const),
    ...branchesOf(site).flatMap(({ name, id }) =>
      id && mistyped.includes(id) ? [[name, id] as const] : [],
    ),
    ...site
      .of('ref')
      .filter(({ source, flaw }) => source === 'ref' && !/inside|replace/.test(flaw[0]))
      .map(({ ref, flaw }) => [ref, flaw[0]] as const),
    ...site
      .of('head-file', 'head-unlisted')
      .filter(() => !site.format.reftable)
      .map(({ ref }) => [ref, 'head'] as const),
  ]);
  const tasks: (Task & { id?: string })[] = [];
  // A symbolic ref waits for the round after its target is set.
  const isSymbolic = ([ref, flaw]: [string, string]): boolean =>
    /(^|\/)HEAD$/.test(ref) || flaw === 'lost-target';
  for (const symbolic of [false, true]) {
    if (tasks.some(({ id }) => id && site.stored.has(id))) break;
    for (const [ref, flaw] of [...flaws].filter((each) => isSymbolic(each) === symbolic))
      tasks.push(...[(await taskFor(site, ref, flaw)) ?? []].flat());
  }
  const isUnpacked = lost.length > 0 && !statIfThere(join(main.refsFolder, 'packed-refs'))?.size;
  if (folder.length > 0 || isUnpacked) yield* notingLoss(site);
  if (tasks.length + folder.length > 0)
    yield* hold(site, site.named.concat(tasks.flatMap(({ id }) => id ?? [])));
  yield* tasks;
  for (const { file } of folder)
    yield { message: `make the folder ${file}`, run: () => makeFolder(file) };
}

/** What the reflogs and the clones know beyond the refs. Only `--take-refs` makes a ref of it. */
export async function* compareRefs(site: Site): AsyncGenerator<Task> {
  const main = site.worktrees[0]!;
  const { takeRefs } = site.context;
  const names = main.refs.map(({ name }) => name);
  const isBare = site.of('unreferenced').length > 0;
  const isNoted = isBare || !!statIfThere(lossNote(site));
  const behind = new Map(
    site.of('stray-reflog').flatMap(({ ref, id, now }) => (id && now ? [[ref, id]] : [])),
  );
  const offered = new Map<string, string[]>();
  for (const [name, id] of site.witnesses.flatMap(({ refs }) => [...refs])) {
    const [now, branch] = [findRef(main.refs, name), /^refs\/heads(\/.*)/s.exec(name)?.[1]];
    // A branch that is tracked here is that of an upstream, and was not got from here.
    const isTracked =
      branch &&
      !isNoted &&
      names.some((each) => each.startsWith('refs/remotes/') && each.endsWith(branch));
    if (now?.id === id || isTracked || !(site.stored.has(id) || (takeRefs && branch && !now)))
      continue;
    const isWanted =
      isNoted || (takeRefs && !site.context.all) || findRef(main.refs, 'HEAD')?.target === name;
    if (!now && isWanted && isRefName(name) && isFree(names, name))
      offered.set(name, defined([...(offered.get(name) ?? []), id]));
    if (
      branch &&
      now?.id &&
      !logOf(main, name)?.has(id) &&
      (await newestOf(site, [now.id, id])) === id
    )
      behind.set(name, id);
  }
  const values = new Map<string, string>();
  for (const [name, ids] of offered) {
    const id = await newestOf(site, ids);
    if (id && isFree([...values.keys()], name)) values.set(name, id);
    else
      yield {
        message: `the clones differ on ${name}: ${ids.join(' or ')}`,
        command: gitCommand(site.home, 'update-ref', name, ids[0]!),
      };
  }
  if (isBare) yield* notingLoss(site);
  if (isBare || values.size + behind.size > 0)
    yield* hold(site, site.named.concat(takeRefs ? [...values.values()] : []));
  for (const [ref, id] of behind) {
    const [worktree, name] = placeOf(site, ref);
    yield {
      message: `${ref} is behind ${id}, which it once held`,
      command: gitCommand(
        worktree.folder,
        'update-ref',
        name,
        id,
        findRef(worktree.refs, name)?.id ?? '',
      ),
    };
  }
  const list = `${counted(values.size, 'ref')} that a clone has: ${[...values.keys()].join(', ')}`;
  const run = async (): Promise<unknown> => {
    await bring(site, await lacking(site.objects, [...values.values()]));
    const absent = await lacking(site.objects, [...values.values()]);
    const lines = [...values]
      .filter(([, id]) => !absent.includes(id))
      .map(([name, id]) => `create ${name} ${id}`);
    return (
      lines.length > 0 && must(site.gitIn(main)(['update-ref', '--no-deref', '--stdin'], lines))
    );
  };
  const unless =
    isNoted && !isBare ? `; if they were deleted on purpose, remove ${lossNote(site)}` : '';
  if (values.size > 0)
    yield takeRefs
      ? { message: `make ${list}`, run }
      : { message: `it lacks ${list}${unless}`, command: site.again('--take-refs') };
  else if (isNoted && !isBare && offered.size === 0 && site.witnesses.length > 0) {
    yield {
      message: `remove ${lossNote(site)}, as the clones know no other name`,
      run: () => rmSync(lossNote(site)),
    };
  }
}
