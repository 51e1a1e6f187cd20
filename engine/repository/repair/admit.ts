/** Decides whether a repository may be touched, and which clones it may draw on. */
import { statSync } from '../../file-system.ts';
import { statIfThere } from '../snapshot/files.ts';
import { witnessOf } from './clones.ts';
import { lackOfRoom, sweep } from './disk.ts';
import { damagedPacks, unindexedPacks } from './packs.ts';
import { oidsOf, type Site, type Task } from './site.ts';

/** Gives the site the clones that share its history, or returns a refusal. `homes` are all the repositories. */
export async function admit(site: Site, homes: readonly string[]): Promise<Task | undefined> {
  for (const folder of site.folders.filter(statIfThere)) {
    const { uid } = statSync(folder);
    const command = `sudo -u '#${uid}' ${site.again()}`;
    if (uid !== (process.getuid?.() ?? uid))
      return { message: `refused, as ${folder} belongs to another user`, command };
  }

  const { clones, dryRun } = site.context;
  const named = new Set(site.named.concat(oidsOf(site.missing)));
  const isKnown = (id: string): boolean => named.has(id) || site.stored.has(id);
  for (const clone of clones) {
    // A shared tip shows a shared history at once, without listing the objects of either side.
    const isCurrent = [...clone.refs.values()].some((id) => named.has(id));
    if (!isCurrent && !(await clone.history()).some(isKnown)) continue;
    site.sources.push(clone.git);
    site.witnesses.push(...witnessOf(clone, site.home, homes));
  }
  // The history is not known while a pack has no sound index or reftables no list, which are mended first.
  const isUnlisted = site.of('reftable-list').length + unindexedPacks(site).length > 0;
  if (clones[0] && !site.sources[0] && !isUnlisted && named.size + site.stored.size > 0) {
    const advice = 'give one that does, or none';
    return { message: `refused, as no clone that was given shares its history; ${advice}` };
  }

  // A killed repair's temporary files may be what fills the disk, so they are removed before the room is checked.
  if (!dryRun) site.folders.forEach(sweep);
  const packs = damagedPacks(site);
  const bytes = packs.reduce((sum, pack) => sum + (statIfThere(pack)?.size ?? 0), 0);
  const lack = site.faults.length > 0 && lackOfRoom(packs.find(statIfThere) ?? site.home, bytes);
  return lack ? { message: `refused, as ${lack}` } : undefined;
}
