/** Compares the refs with the reflogs and the clones. Only under `--take-refs` is a ref made from a clone's. */
import { join } from 'node:path';
import { rmSync } from '../../file-system.ts';
import { findRef, isRefName } from '../formats/ref.ts';
import { counted } from '../report/summary.ts';
import { statIfThere } from '../snapshot/files.ts';
import { isBranch, logOf, newestOf } from './evidence.ts';
import { lacking, must } from './git.ts';
import { bring, hold } from './objects.ts';
import { gitCommand, type Site, type Task } from './site.ts';

/** The `lost-refs` marker. While it exists, refs may be lost, and each repair compares them with the clones'. */
const noteIn = (home: string): string => join(home, 'lost-refs');

export const isNoted = (home: string): boolean => !!statIfThere(noteIn(home));

export function notingLoss({ home, disk }: Site): Task[] {
  const text =
    'Refs may have been lost here. "sha1scope repair --from CLONE" lists those that a clone has.\n';
  const run = (): void => disk.replace(noteIn(home), undefined, text);
  return isNoted(home) ? [] : [{ message: `note in ${noteIn(home)} that names may be lost`, run }];
}

const foldersOf = (name: string): string[] =>
  Array.from(name.matchAll(/\//g), ({ index }) => name.slice(0, index + 1));

/** The ref names in use, to find clashes: git cannot hold both refs/heads/a and refs/heads/a/b. */
export class Names {
  readonly #refs = new Set<string>();
  readonly #folders = new Set<string>();

  constructor(refs: readonly { name: string }[]) {
    for (const { name } of refs) this.admits(name);
  }

  /** Whether a new ref can have this name, which is then taken. */
  admits(name: string): boolean {
    const folders = foldersOf(name);
    if (this.#folders.has(`${name}/`) || foldersOf(`${name}/`).some((each) => this.#refs.has(each)))
      return false;
    for (const folder of folders) this.#folders.add(folder);
    return !!this.#refs.add(`${name}/`);
  }
}

export async function* compareRefs(site: Site): AsyncGenerator<Task> {
  const {
    main,
    home,
    context: { takeRefs, all },
  } = site;
  const hasNone = site.of('unreferenced').length > 0;
  const mayBeLost = hasNone || isNoted(home);
  const behind = new Map(
    site.of('stray-reflog').flatMap(({ ref, id, now }) => (id && now ? [[ref, id]] : [])),
  );
  // The branches that this repository tracks. A clone that has one may be the upstream, and so is weak evidence.
  const tracked = new Set(
    main.refs.map(
      ({ name }) => `refs/heads/${/^refs\/remotes\/[^/]*\/(.*)/s.exec(name)?.[1] ?? ''}`,
    ),
  );
  const offered = new Map<string, Set<string>>();
  for (const [name, id] of site.witnesses.flatMap(({ refs }) => [...refs])) {
    const now = findRef(main.refs, name);
    if (now?.id === id || (tracked.has(name) && (now || !mayBeLost))) continue;
    if (!site.stored.has(id) && !(takeRefs && !now && isBranch({ name }))) continue;
    const isWanted = mayBeLost || (takeRefs && !all) || findRef(main.refs, 'HEAD')?.target === name;
    if (!now && isWanted && isRefName(name))
      offered.set(name, (offered.get(name) ?? new Set<string>()).add(id));
    if (!now?.id || !isBranch(now) || logOf(main, name)?.has(id)) continue;
    if ((await newestOf(site, [now.id, id])) === id) behind.set(name, id);
  }
  const [values, names] = [new Map<string, string>(), new Names(main.refs)];
  let areSettled = true;
  for (const [name, [...ids]] of [...offered].filter(([each]) => names.admits(each))) {
    const id = await newestOf(site, ids);
    if (id) values.set(name, id);
    else
      yield {
        message: `the clones differ on ${name}: ${ids.join(' or ')}`,
        command: gitCommand(home, 'update-ref', name, ids[0]!),
      };
    areSettled = false;
  }

  if (hasNone) yield* notingLoss(site);
  if (hasNone || values.size + behind.size > 0)
    yield* hold(site, site.named.concat(takeRefs ? [...values.values()] : []));
  for (const [ref, id] of behind) {
    const [{ folder, refs }, name] = site.placeOf(ref);
    const command = gitCommand(folder, 'update-ref', name, id, findRef(refs, name)?.id ?? '');
    yield { message: `${ref} is behind ${id}, which it once held`, command };
  }
  const list = `${counted(values.size, 'ref')} that a clone has: ${[...values.keys()].join(', ')}`;
  const run = async (): Promise<unknown> => {
    await bring(site, await lacking(site.objects, [...values.values()]));
    const absent = new Set(await lacking(site.objects, [...values.values()]));
    const lines = [...values].flatMap(([name, id]) =>
      absent.has(id) ? [] : `create ${name} ${id}`,
    );
    return (
      lines.length > 0 && must(site.gitIn(main)(['update-ref', '--no-deref', '--stdin'], lines))
    );
  };
  const unless =
    mayBeLost && !hasNone ? `; if they were deleted on purpose, remove ${noteIn(home)}` : '';
  if (hasNone && areSettled) {
    const command = site.again('--from', 'CLONE', '--take-refs');
    yield { message: 'it has no refs, and only a clone can say what they were', command };
  }
  if (values.size > 0 && takeRefs) yield { message: `make ${list}`, run };
  else if (values.size > 0)
    yield { message: `it lacks ${list}${unless}`, command: site.again('--take-refs') };
  else if (unless && areSettled && site.witnesses.length > 0) {
    yield {
      message: `remove ${noteIn(home)}, as the clones know no other name`,
      run: () => rmSync(noteIn(home)),
    };
  }
}
