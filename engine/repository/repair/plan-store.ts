/** The repair of one folder of objects. */
import { basename } from 'node:path';
import type { Need } from '../../../native/git.ts';
import type { Listing } from '../inventory.ts';
import type { Problem } from '../problem.ts';
import { counted } from '../summary.ts';
import type { Place } from './place.ts';

const stemOf = (file: string): string => file.replace(/\.[a-z]+$/, '');

/** These name packs and commits, so they are made again whenever objects are moved aside. */
const OUTDATED = [
  [/^multi-pack-index/, ['multi-pack-index', 'write']],
  [/^commit-graph/, ['commit-graph', 'write', '--reachable']],
] as const;

/** The packs that get new files. */
function planPacks(
  place: Place,
  listing: Listing,
  damage: Problem[],
  needs: readonly Need[],
): string[] {
  const mended: string[] = [];
  const mend = (file: string, what: string, name: string, ...args: string[]): void => {
    place.blame(file, what);
    place.add('objects', name, stemOf(file), args);
    mended.push(stemOf(file));
  };
  for (const { path, index } of listing.packs) {
    const ofIndex = damage.filter(({ file }) => file === index);
    if (damage.some(({ file }) => file === path)) {
      // An index that only disagrees with a damaged pack still tells what the pack held.
      const flags = ofIndex.some(({ oid }) => oid === undefined) ? ['damaged'] : [];
      mend(path, 'is damaged', 'replace_pack', ...flags);
    } else if (index !== undefined && ofIndex.length > 0) {
      mend(index, 'is damaged', 'index_again');
    } else if (needs.some(({ invisibleCopy }) => invisibleCopy === path)) {
      mend(path, 'has no index', 'index_again');
    }
  }
  if (needs.some(({ reason }) => reason === 'missing')) {
    const orphans = listing.litter.filter((file) => /^(?!\.|tmp_).*\.idx$/.test(basename(file)));
    for (const index of orphans) mend(`${stemOf(index)}.pack`, 'is gone', 'replace_pack');
  }
  return mended;
}

export function planStore(
  place: Place,
  listing: Listing,
  problems: readonly Problem[],
  needs: readonly Need[],
): void {
  const damage = problems.filter(({ kind }) => kind === 'corrupt');
  const packs = planPacks(place, listing, damage, needs);

  const loose = damage.filter(({ file }) => /[/\\][\da-f]{2}[/\\][\da-f]{38,62}$/i.test(file));
  for (const { file } of loose) place.add('open', 'aside', file);
  if (loose[0]) {
    place.add(
      'objects',
      'take',
      loose.flatMap(({ oid }) => oid ?? []),
    );
    if (loose.length === 1) place.blame(loose[0].file, 'is damaged');
    else place.blame(place.store, `has ${counted(loose.length, 'damaged loose object')}`);
  }

  const remake = (file: string, args: readonly string[] = []): void => {
    place.add('open', 'aside', file);
    if (args.length > 0) place.add('remake', 'remake', args);
  };
  const isMoving = packs.length + loose.length > 0;
  for (const file of isMoving ? listing.derived : []) {
    const [, args] = OUTDATED.find(([name]) => name.test(basename(file))) ?? [];
    if (args) remake(file, args);
  }
  for (const { file, cause, rebuild } of damage) {
    if (cause !== 'derived' || packs.includes(stemOf(file))) continue;
    remake(file, rebuild);
    if (!isMoving) place.blame(file, 'is damaged or out of date');
  }
}
