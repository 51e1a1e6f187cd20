/** Damaged loose objects, and missing ones. */
import { basename, dirname, join } from 'node:path';
import { copyFileSync } from '../../file-system.ts';
import { loosePath } from '../snapshot/listing.ts';
import { pathIn, statIfThere } from '../snapshot/files.ts';
import { counted } from '../../text.ts';
import { makeFolder, temporaryFolder } from './disk.ts';
import { type Git, lacking, walk } from './git.ts';
import { NewPack } from './new-pack.ts';
import { oidsOf, type Site, type Task } from './site.ts';

const some = (ids: readonly string[]): string =>
  `${ids[0]}${ids.length > 1 ? ` and ${counted(ids.length - 1, 'other object')}` : ''}`;

/** Copies these objects from the clones, with all that they link to and the repository lacks. */
export async function bring(site: Site, ids: readonly string[]): Promise<boolean> {
  const fresh = new NewPack(site);
  for (const git of site.sources) {
    await fresh.take(ids.concat(await lacking(site.objects, await walk(git, ids))), [git]);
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
      const sources = [site.objects, ...site.sources, await scrapsOf(site, ids)];
      const fresh = await new NewPack(site, store).take(ids, sources);
      await fresh.install();
      // A needed object's only file stays until it has a replacement, or is given up.
      const stays = new Set(site.context.giveUp ? [] : oidsOf(site.unreadable));
      const old = faults.filter(
        ({ finding: { oid = '' } }) => fresh.ids.has(oid) || !stays.has(oid),
      );
      site.disk.setAside(...old.map(({ file }) => file));
      return old.length > 0;
    };
    const files = faults.map(({ file }) => file);
    yield { message: `replace the damaged loose object ${some(files)}`, run };
  }
}

/** Gathers possible copies of these objects in a temporary store: checked-out files, staged trees and misnamed files. */
async function scrapsOf(site: Site, ids: readonly string[]): Promise<Git> {
  const store = temporaryFolder(site.store);
  const wanted = new Set(ids);
  for (const { need, lookalike } of site.of('link')) {
    const from = need.invisibleCopy ?? lookalike;
    const to = loosePath(store, need.oid);
    if (!from || from.endsWith('.pack')) continue;
    makeFolder(dirname(to));
    copyFileSync(from, to);
  }
  const main = basename(site.home) === '.git' ? dirname(site.home) : site.repository.workTree;
  for (const worktree of site.worktrees.filter(({ staged }) => staged)) {
    const top = worktree.prefix ? dirname(pathIn(worktree.folder, 'gitdir') ?? '') : main;
    if (!top || !statIfThere(top)) continue;
    const variables = { GIT_INDEX_FILE: join(store, 'index'), GIT_WORK_TREE: top };
    copyFileSync(join(worktree.folder, 'index'), variables.GIT_INDEX_FILE);
    const git = site.gitIn(worktree, { ...variables, GIT_OBJECT_DIRECTORY: store });
    const { lines } = await git(['-C', top, 'ls-files', '-s', '--sparse']);
    for (const [, id = '', , ...path] of lines.map((line) => line.split(/\s/))) {
      if (wanted.has(id))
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
  const ids = [...new Set(oidsOf(uses))];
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
