/** Damaged loose objects, missing ones, and those that may have lost their ref. */
import { basename, dirname, join } from 'node:path';
import { copyFileSync } from '../../file-system.ts';
import { loosePath } from '../snapshot/listing.ts';
import { pathIn, statIfThere } from '../snapshot/files.ts';
import { counted } from '../report/summary.ts';
import { makeFolder, temporaryFolder } from './disk.ts';
import { type Git, lacking, typesIn } from './git.ts';
import { checkRoomFor, NewPack } from './new-pack.ts';
import { type Site, stemsIn, type Task } from './site.ts';

const some = (ids: readonly string[]): string =>
  `${ids[0]}${ids.length > 1 ? ` and ${counted(ids.length - 1, 'other object')}` : ''}`;

/** The objects that are reachable from the tips, as far as git can follow them. */
async function walk(git: Git, tips: readonly string[]): Promise<string[]> {
  const leniently = ['--missing=allow-any', '--ignore-missing'];
  return (await git(['rev-list', '--objects', '--no-object-names', ...leniently, '--stdin'], tips))
    .lines;
}

/** Copies these objects from the clones, with all that they link to and the repository lacks. */
export async function bring(site: Site, ids: readonly string[]): Promise<boolean> {
  const fresh = new NewPack(site);
  for (const git of site.sources) {
    const wanted = ids.concat(await lacking(site.objects, await walk(git, ids)));
    await checkRoomFor(site, git, wanted);
    await fresh.take(wanted, [git]);
  }
  return !!(await fresh.install());
}

export function* mendLoose(site: Site): Generator<Task> {
  for (const store of site.repository.stores) {
    const faults = site
      .of('stored')
      .filter((fault) => fault.store === store && !fault.pack && fault.finding.kind === 'corrupt');
    if (faults.length === 0) continue;
    const run = async (): Promise<boolean> => {
      const ids = faults.flatMap(({ finding }) => finding.oid ?? []);
      const scraps = await scrapsOf(site, ids);
      const fresh = await new NewPack(site, store).take(ids, [
        site.objects,
        ...site.sources,
        scraps,
      ]);
      await fresh.install();
      // A needed object's only file stays until it has a replacement, or is given up.
      const stays = new Set(site.context.giveUp ? [] : site.unreadable.map(({ need }) => need.oid));
      const old = faults.filter(
        ({ finding: { oid = '' } }) => fresh.ids.has(oid) || !stays.has(oid),
      );
      site.disk.setAside(...old.map(({ file }) => file));
      return old.length > 0;
    };
    const what =
      faults.length > 1
        ? `${counted(faults.length, 'damaged loose object')}, from`
        : 'the damaged loose object';
    yield { message: `replace ${what} ${faults[0]!.file}`, run };
  }
}

/** Gathers possible copies of these objects in a temporary store: checked-out files, staged trees and misnamed files. */
async function scrapsOf(site: Site, ids: readonly string[]): Promise<Git> {
  const [store, wanted] = [temporaryFolder(site.store), new Set(ids)];
  for (const { need, lookalike } of site.of('link')) {
    const [from, to] = [need.invisibleCopy ?? lookalike, loosePath(store, need.oid)];
    if (!from || from.endsWith('.pack')) continue;
    makeFolder(dirname(to));
    copyFileSync(from, to);
  }
  const main = basename(site.home) === '.git' ? dirname(site.home) : site.repository.workTree;
  for (const worktree of site.worktrees.filter(({ staged }) => staged)) {
    const top = worktree.prefix ? dirname(pathIn(worktree.folder, 'gitdir') ?? '') : main;
    if (!top || !statIfThere(top)) continue;
    const GIT_INDEX_FILE = join(store, 'index');
    copyFileSync(join(worktree.folder, 'index'), GIT_INDEX_FILE);
    const git = site.gitIn(worktree, {
      GIT_OBJECT_DIRECTORY: store,
      GIT_INDEX_FILE,
      GIT_WORK_TREE: top,
    });
    const entries = (await git(['-C', top, 'ls-files', '-s', '--sparse'])).lines.map((line) =>
      line.split(/\s/),
    );
    for (const [, id, , ...path] of entries) {
      if (wanted.has(id!))
        await git(['-C', top, 'hash-object', '-w', '--stdin-paths'], [path.join(' ')]);
    }
    await git(['-C', top, 'write-tree', '--missing-ok']);
  }
  return site.gitOn(store);
}

/** Those of the objects that no clone lists. */
export async function unsupplied(site: Site, ids: readonly string[]): Promise<readonly string[]> {
  for (const git of site.sources) ids = await lacking(git, ids);
  return ids;
}

export async function* mendMissing(site: Site): AsyncGenerator<Task> {
  // In a dry run, the steps before this one have not yet restored what damaged packs hold.
  const uses = site.context.dryRun
    ? site.missing.filter(({ need }) => !need.lostCopy && !need.invisibleCopy)
    : site.lost;
  const ids = [...new Set(uses.map(({ need }) => need.oid))];
  const rest = await unsupplied(site, ids);
  const had = ids.filter((id) => !rest.includes(id));
  const copying = `copy ${some(had)} from the clones, with all that is missing below`;
  if (had.length > 0) yield { message: copying, run: () => bring(site, ids) };
  const hasScraps =
    site.worktrees.some(({ staged }) => staged) ||
    site.of('link').some(({ need, lookalike }) => need.invisibleCopy ?? lookalike);
  if (!hasScraps || (site.context.dryRun ? rest : ids).length === 0) return;
  const run = async (): Promise<unknown> =>
    (await new NewPack(site).take(ids, [await scrapsOf(site, ids)])).install();
  yield { message: `look for ${some(ids)} among the checked-out and misnamed files`, run };
}

/** Protects the repository's own objects that the `tips` do not reach from `git gc`, by copying them into a kept pack. */
export async function* hold(site: Site, tips: readonly string[]): AsyncGenerator<Task> {
  const reached = new Set(await walk(site.objects, tips));
  for (const stem of stemsIn(site.store).filter((each) => statIfThere(`${each}.keep`))) {
    for (const id of site.idsListedBy(stem)) reached.add(id);
  }
  const types = await typesIn(
    site.objects,
    site.idsIn(site.store).filter((id) => !reached.has(id)),
  );
  const ids = [...types.keys()];
  const heads = new Set(ids.filter((id) => /commit|tag/.test(types.get(id)!)));
  const { lines } = await site.objects(
    ['rev-list', '--no-walk', '--parents', '--stdin'],
    [...heads],
  );
  for (const parent of lines.flatMap((line) => line.split(' ').slice(1))) heads.delete(parent);
  const what = `${counted(ids.length, 'object')} that may have lost their ref${heads.size > 0 ? `, under ${[...heads].join(', ')}` : ''}`;
  const run = async (): Promise<unknown> => {
    await checkRoomFor(site, site.objects, ids);
    return (await new NewPack(site).take(ids, [site.objects])).install({
      keep: `sha1scope repair holds ${what}\n`,
    });
  };
  if (ids.length > 0) yield { message: `hold from gc, in a kept pack, ${what}`, run };
}
