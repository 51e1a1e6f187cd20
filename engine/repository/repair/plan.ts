/** Decides what a repair script must do about a verification's findings. */
import { dirname } from 'node:path';
import type { Holder } from '../inventory.ts';
import { isIn } from '../files.ts';
import type { Problem } from '../problem.ts';
import type { Findings } from '../report.ts';
import { planHolder } from './plan-refs.ts';
import { planStore } from './plan-store.ts';
import { Place, type Repair } from './place.ts';
import type { Step } from './script.ts';

const MOST_CAUSES = 3;

export function planRepair(
  { inventory, checks, links }: Findings,
  problems: readonly Problem[],
): { steps: Step[]; diagnosis?: string } {
  const repair: Repair = { steps: [], causes: new Set(), consequences: new Set() };
  // A submodule's git folder may lie in its superproject's.
  const ownerOf = ({ file }: Problem): Holder | undefined =>
    inventory.holders.findLast(({ path }) => isIn(path, file)) ?? inventory.holders[0];

  for (const holder of inventory.holders) {
    const before = repair.steps.length;
    const needs = links.needs
      .filter((each) => each.holder.path === holder.path)
      .map(({ need }) => need);
    const isLacking = needs.some(({ reason }) => reason === 'missing');
    const own = checks.filter(({ store }) => holder.stores.includes(store.path));
    const place = new Place(
      repair,
      holder.path,
      holder.stores[0],
      holder.format ?? inventory.format,
    );
    // Pools come first, so that a fork is not given what its pool is about to have.
    for (const check of own.toReversed()) {
      const { path } = check.store;
      const at =
        path === place.store ? place : new Place(repair, dirname(path), path, place.format);
      planStore(
        at,
        check.listing,
        problems.filter(({ file }) => isIn(path, file)),
        needs,
      );
      if (at !== place && isLacking) at.add('pools', 'fill');
    }
    const litter = own[0]?.listing.litter ?? [];
    planHolder(
      place,
      holder,
      problems.filter((problem) => ownerOf(problem) === holder),
      needs,
      litter,
    );
    if (isLacking || repair.steps.length > before) place.finish(holder, needs);
  }

  const causes = [...(repair.causes.size > 0 ? repair.causes : repair.consequences)];
  if (repair.steps.length === 0) return { steps: [] };
  const more = causes.length > MOST_CAUSES ? `; and ${causes.length - MOST_CAUSES} more` : '';
  return { steps: repair.steps, diagnosis: `${causes.slice(0, MOST_CAUSES).join('; ')}${more}` };
}
