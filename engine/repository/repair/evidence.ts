/** What a damaged or lost ref was, by its own text, its reflog, `packed-refs` and the clones. */
import { basename, join } from 'node:path';
import { isNullId } from '../formats/bytes.ts';
import { parsePackedRefs } from '../formats/packed-refs.ts';
import { findRef, isPerWorktree, type StoredRef } from '../formats/ref.ts';
import type { Reflog } from '../formats/reflog.ts';
import { readText, withFileIfThere } from '../snapshot/files.ts';
import type { RefStorage } from '../snapshot/refs.ts';
import type { Worktree } from '../snapshot/worktrees.ts';
import { strays } from './hold.ts';
import type { Site } from './site.ts';

/** The ref's `value` and its `candidates`, each an id or another ref's name. `value` is undefined if they conflict. */
type Evidence = { value: string | undefined; candidates: string[] };

/** Remembers a function's result for each argument, since thousands of refs may be damaged at once. */
function remembered<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => (known.has(key) ? known : known.set(key, compute(key))).get(key)!;
}

const logsOf = remembered(({ reflogs }: RefStorage) => new Map(reflogs.map((at) => [at.name, at])));

export const logOf = (storage: RefStorage, name: string): Reflog | undefined =>
  logsOf(storage).get(name);

/** The id of each object of the clones. git lists bare ids without opening the objects, so a damaged clone gives them too. */
export const idsInClones = remembered(async ({ sources }: Site) => {
  const args = ['cat-file', '--batch-all-objects', '--batch-check=%(objectname)'];
  return (await Promise.all(sources.map((git) => git(args)))).flatMap(({ lines }) => lines);
});

const packedRefsOf = remembered(({ main, format }: Site) => {
  const file = join(main.refsFolder, 'packed-refs');
  return withFileIfThere(file, (bytes) => parsePackedRefs(bytes, file, format.objects).refs) ?? [];
});

const strayCommitsOf = remembered(async (site: Site) =>
  [...(await strays(site, site.named))].flatMap(([id, type]) => (type === 'commit' ? id : [])),
);

export const isBranch = ({ name }: { name: string }): boolean => name.startsWith('refs/heads/');

const present = (values: (string | undefined)[]): string[] =>
  [...new Set(values)].filter((value): value is string => !!value && !isNullId(value));

/** Whether `text` is `whole` with one character changed, or cut short. */
export const resembles = (text: string, whole: string): boolean =>
  text.length === whole.length
    ? text.split('').filter((each, at) => each !== whole[at]).length < 2
    : whole.startsWith(text);

const only = (refs: readonly StoredRef[]): string | undefined =>
  refs.length === 1 ? refs[0]!.name : undefined;

/** The one ref that a symbolic ref's damaged text still resembles. */
const speltTarget = (text: string, refs: Iterable<StoredRef>): string | undefined =>
  /^.{5}.*\/.*\/./s.test(text)
    ? only([...refs].filter(({ name }) => resembles(text, `ref: ${name}\n`)))
    : undefined;

/** The one of these commits that descends from all the others. */
export async function newestOf(site: Site, ids: string[]): Promise<string | undefined> {
  if (ids.length < 2) return ids[0];
  for (const git of [site.objects, ...site.sources]) {
    // git takes a missing commit for the end of the history, and only says so among its errors.
    const { ok, lines, errors } = await git(['merge-base', '--independent', ...ids]);
    if (ok && (lines.length === 1 || !errors)) return ids.find((id) => id === lines.join());
  }
  return undefined;
}

/** Whether a stored commit to which no ref leads descends from this one, which a branch has then probably left. */
async function hasMovedOn(site: Site, id: string): Promise<boolean> {
  const args = ['rev-list', '--ignore-missing', '--ancestry-path', '--stdin'];
  const { ok, lines } = await site.objects(args, [...(await strayCommitsOf(site)), `^${id}`]);
  return !ok || lines.length > 0;
}

export async function evidenceFor(
  site: Site,
  worktree: Worktree,
  name: string,
  text: string,
): Promise<Evidence> {
  const log = logOf(worktree, name);
  const [last] = present([log?.last?.to]);
  const meant = text && site.nearest(text, present([last]).concat(await idsInClones(site)));
  if (meant) return { value: meant, candidates: [] };
  if (name === 'HEAD') return evidenceForHead(site, worktree, text, last);
  const testimonies = isPerWorktree(name) ? [] : site.testimonies;
  const theirs = present(testimonies.map(({ refs, own }) => refs.get(name) ?? own.get(name)));
  const spelt = speltTarget(text, worktree.refs);
  if (spelt) return { value: spelt, candidates: [] };

  const packed = worktree.prefix ? undefined : findRef(packedRefsOf(site), name)?.id;
  // An id from earlier in the reflog is outdated whatever its ancestry, as after a forced push, so it is no candidate.
  const candidates = present([last, ...[...theirs, packed].filter((id) => id && !log?.has(id))]);
  const known = candidates.filter((id) => id === last || id === packed || site.stored.has(id));
  if (last) return { value: (await newestOf(site, known)) ?? last, candidates };
  // If a clone has a value that is not stored here, the local ones may be out of date, so none is chosen.
  if (!site.context.takeRefs && known.length < candidates.length)
    return { value: undefined, candidates };
  if (packed && theirs.length === 0 && (await hasMovedOn(site, packed)))
    return { value: undefined, candidates };
  let value = await newestOf(site, candidates);
  if (site.context.takeRefs) value ??= await newestOf(site, theirs);
  return { value, candidates };
}

/** HEAD's value: a branch that some evidence names and HEAD's reflog does not contradict, or else that reflog's last id. */
function evidenceForHead(site: Site, worktree: Worktree, text: string, last?: string): Evidence {
  const branches = [...site.main.refs].filter(isBranch);
  const log = logOf(worktree, 'HEAD');
  const movedWithHead = ({ name }: StoredRef): boolean =>
    !!log?.last && log.last.from === logOf(site.main, name)?.last?.from;
  const hints = present([
    speltTarget(text, branches),
    // The entry of a checkout ends in the branch's name.
    log && `refs/heads/${readText(log.file)?.trimEnd().split(' ').at(-1)}`,
    only(branches.filter((ref) => ref.id === log?.last?.to && movedWithHead(ref))),
    ...(worktree.prefix
      ? [`refs/heads/${basename(worktree.folder)}`]
      : [...site.testimonies.map(({ head }) => head), only(branches)]),
  ]);
  const branch = hints
    .map((name) => findRef(branches, name))
    .find((ref) => ref && (!last || ref.id === last));
  const unborn = branches.length === 0 ? (hints[0] ?? 'refs/heads/main') : undefined;
  // git lets only one worktree be on a branch, so a branch that is taken is offered as its commit.
  const others = worktree.prefix || worktree.staged ? site.worktrees : [];
  const taken = others.map(({ refs }) => findRef(refs, 'HEAD')?.target);
  const isUsual = ({ name }: StoredRef): number => Number(/\/(main|master)$/.test(name));
  const likely = branches.toSorted((a, b) => isUsual(b) - isUsual(a)).slice(0, 9);
  const candidates = present(likely.map(({ name, id }) => (taken.includes(name) ? id : name)));
  return { value: branch?.name ?? last ?? unborn, candidates };
}
