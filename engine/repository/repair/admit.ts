/** Decides whether a repository may be touched, and which clones it may draw on. */
import { sum } from '../../../solver/bits.ts';
import { statSync } from '../../file-system.ts';
import { statIfThere } from '../snapshot/files.ts';
import { type Clone, testimonyOf } from './clones.ts';
import { lackOfRoom, sweep } from './disk.ts';
import { typesIn } from './git.ts';
import { damagedPacks, unindexedPacks } from './packs.ts';
import { oidsOf, type Site, type Task } from './site.ts';

/** The clones that have a commit which the repository names or stores. */
async function relatedClones(site: Site): Promise<Clone[]> {
  const named = new Set(site.named.concat(oidsOf(site.missing)));
  const isKnown = (id: string): boolean => named.has(id) || site.stored.has(id);
  const related: Clone[] = [];
  for (const clone of site.context.clones) {
    // A shared tip shows a shared history at once, without listing the objects of either side.
    const isCurrent = [...clone.refs.values()].some((id) => named.has(id));
    if (isCurrent || (await clone.history()).some(isKnown)) related.push(clone);
  }
  return related;
}

/** Whether the repository has a ref or a reflog, or an object that may be a commit. */
async function hasHistory(site: Site): Promise<boolean> {
  if (site.named.length > 0) return true;
  const types = await typesIn(site.objects, [...site.stored]);
  return [...site.stored].some((id) => !/blob|tree/.test(types.get(id) ?? ''));
}

/** Gives the site the clones that share its history, or returns a refusal. `homes` are all the repositories. */
export async function admit(site: Site, homes: readonly string[]): Promise<Task | undefined> {
  for (const folder of site.folders.filter(statIfThere)) {
    const { uid } = statSync(folder);
    const command = `sudo -u '#${uid}' ${site.again()}`;
    if (uid !== (process.getuid?.() ?? uid))
      return { message: `refused, as ${folder} belongs to another user`, command };
  }

  const { clones, dryRun } = site.context;
  const related = await relatedClones(site);
  // The history is not known while a pack has no sound index or reftables no list, which are mended first.
  const isUnlisted = site.of('reftable-list').length + unindexedPacks(site).length > 0;
  if (clones.length > 0 && related.length === 0 && !isUnlisted) {
    const message =
      'refused, as no clone that was given shares its history; give one that does, or none';
    if (await hasHistory(site)) return { message };
    // With no commit left to match by, a lone repository takes the clones that have any staged file that it lacks.
    const missing = oidsOf(site.missing);
    for (const clone of homes.length === 1 ? clones : []) {
      if (missing.length === 0 || (await typesIn(clone.git, missing)).size > 0) related.push(clone);
    }
  }
  site.sources = related.map(({ git }) => git);
  site.testimonies = related.flatMap((clone) => testimonyOf(clone, site.home, homes));

  // A killed repair's temporary files may be what fills the disk, so they are removed before the room is checked.
  if (!dryRun) site.folders.forEach(sweep);
  const packs = damagedPacks(site);
  const bytes = sum(packs, (pack) => statIfThere(pack)?.size ?? 0);
  const lack = site.faults.length > 0 && lackOfRoom(packs.find(statIfThere) ?? site.home, bytes);
  return lack ? { message: `refused, as ${lack}` } : undefined;
}
