/** Compares the refs with the reflogs and the clones. Only under `--take-refs` is a ref made from a clone's. */
import { rmSync } from '../../file-system.ts';
import { findRef, isRefName } from '../formats/ref.ts';
import { counted } from '../../text.ts';
import { isBranch, logOf, newestOf } from './evidence.ts';
import { lacking, updateRefs } from './git.ts';
import { hold, isNoted, noteIn, notingLoss } from './hold.ts';
import { bring } from './objects.ts';
import { gitCommand, oidsOf, type Site, type Task } from './site.ts';

const foldersOf = (name: string): string[] =>
  Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index + 1));

/** Takes a name for a new ref, or returns false if it clashes: git cannot hold both refs/heads/a and refs/heads/a/b. */
export type Claim = (name: string) => boolean;

export function nameClaimer(existing: Iterable<{ name: string }>): Claim {
  const refs = new Set<string>();
  const folders = new Set<string>();
  const claim: Claim = (name) => {
    const asFolder = `${name}/`;
    if (folders.has(asFolder) || foldersOf(asFolder).some((each) => refs.has(each))) return false;
    for (const folder of foldersOf(name)) folders.add(folder);
    refs.add(asFolder);
    return true;
  };
  for (const { name } of existing) claim(name);
  return claim;
}

/** The ids that the clones offer for names that the repository lacks, and the branches that are behind a clone or a reflog. */
async function differences(site: Site, mayBeLost: boolean) {
  const refs = [...site.main.refs];
  const { takeRefs, all } = site.context;
  const offered = new Map<string, Set<string>>();
  const behind = new Map<string, string>();
  for (const { ref, id, now } of site.of('stray-reflog')) if (id && now) behind.set(ref, id);
  // A clone that has a branch which this repository tracks may be the upstream, and so is weak evidence.
  const tracked = new Set(refs.map(({ name }) => /^refs\/remotes\/[^/]*\/(.*)/s.exec(name)?.[1]));
  const inBare = (name: string): boolean =>
    site.testimonies.some((at) => at.isBare && at.refs.has(name));
  for (const [name, id] of site.testimonies.flatMap((each) => [...each.refs])) {
    const now = findRef(refs, name);
    const isTracked = isBranch({ name }) && tracked.has(name.slice('refs/heads/'.length));
    if (now?.id === id || (isTracked && (now || !mayBeLost))) continue;
    // A working clone's tag whose object is not here may be its own, and was perhaps never pushed.
    const isFromHere = isBranch({ name }) || inBare(name);
    if (!site.stored.has(id) && !(takeRefs && !now && isFromHere)) continue;
    const isWanted = mayBeLost || (takeRefs && !all) || findRef(refs, 'HEAD')?.target === name;
    if (!now && isWanted && isRefName(name))
      offered.set(name, (offered.get(name) ?? new Set<string>()).add(id));
    if (!now?.id || !isBranch(now) || logOf(site.main, name)?.has(id)) continue;
    if ((await newestOf(site, [now.id, id])) === id) behind.set(name, id);
  }
  const claim = nameClaimer(refs);
  return { offered: [...offered].filter(([name]) => claim(name)), behind };
}

/** Makes those of the refs whose objects can be had. */
async function create(site: Site, values: Map<string, string>): Promise<unknown> {
  await bring(site, await lacking(site.objects, [...values.values()]));
  const missing = await lacking(site.objects, [...values.values()]);
  const absent = new Set([...missing, ...oidsOf(site.unreadable)]);
  const lines = [...values].flatMap(([name, id]) => (absent.has(id) ? [] : `create ${name} ${id}`));
  return lines.length > 0 && updateRefs(site.gitIn(site.main), lines);
}

export async function* compareRefs(site: Site): AsyncGenerator<Task> {
  const { home, context } = site;
  const hasNone = site.of('unreferenced').length > 0;
  const { offered, behind } = await differences(site, hasNone || isNoted(home));
  const values = new Map<string, string>();
  for (const [name, [...ids]] of offered) {
    const id = await newestOf(site, ids);
    const command = gitCommand(home, 'update-ref', name, ids[0]!);
    if (id) values.set(name, id);
    else yield { message: `the clones differ on ${name}: ${ids.join(' or ')}`, command };
  }

  const isOnlyNoted = !hasNone && isNoted(home);
  if (hasNone) yield* notingLoss(site);
  if (hasNone || values.size + behind.size > 0)
    yield* hold(site, site.named.concat(context.takeRefs ? [...values.values()] : []));
  for (const [ref, id] of behind) {
    const [{ folder, refs }, name] = site.placeOf(ref);
    const command = gitCommand(folder, 'update-ref', name, id, findRef(refs, name)?.id ?? '');
    yield { message: `${ref} is behind ${id}, which it once held`, command };
  }
  const list = `${counted(values.size, 'ref')} that a clone has: ${[...values.keys()].join(', ')}`;
  if (values.size > 0 && context.takeRefs) {
    yield { message: `make ${list}`, run: () => create(site, values) };
  } else if (values.size > 0) {
    const unless = isOnlyNoted ? `; if they were deleted on purpose, remove ${noteIn(home)}` : '';
    yield { message: `it lacks ${list}${unless}`, command: site.again('--take-refs') };
  } else if (offered.length === 0 && hasNone) {
    const command = site.again('--from', 'CLONE', '--take-refs');
    yield { message: 'it has no refs, and only a clone can say what they were', command };
  } else if (offered.length === 0 && isOnlyNoted && site.testimonies.length > 0) {
    const run = (): void => rmSync(noteIn(home));
    yield { message: `remove ${noteIn(home)}, as the clones know no other name`, run };
  }
}
