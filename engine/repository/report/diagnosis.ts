/** The damage from which a repository's problems follow, where a repair can do something about it. */
import { basename } from 'node:path';
import { counted } from '../../text.ts';
import type { Survey } from '../check/repository.ts';
import { type Fault, isDamage, type Use } from '../faults.ts';
import { isIn } from '../snapshot/files.ts';
import type { Problem } from './shape.ts';

const MOST_CAUSES = 3;

const state = (file: string, exists: boolean): string =>
  `${file} is ${exists ? 'damaged' : 'gone'}`;

/** The damaged or lost files of one store, in words. `missing` is what the repository needs and lacks. */
function causesInStore(store: string, { stores, faults }: Survey, missing: Use[]): string[] {
  const { packs, litter } = stores.get(store)!.listing;
  const damage = faults.filter(isDamage).filter((fault) => fault.store === store);
  const damaged = new Set(damage.map(({ file }) => file));
  const causes = packs.flatMap(({ path, index = path }) => {
    if (damaged.has(path) || damaged.has(index))
      return state(damaged.has(path) ? path : index, true);
    return missing.some(({ need }) => need.invisibleCopy === path) ? `${path} has no index` : [];
  });
  const orphans =
    missing.length > 0 ? litter.filter((file) => /^(?!\.|tmp_).*\.idx$/.test(basename(file))) : [];
  causes.push(...orphans.map((index) => state(index.replace(/idx$/, 'pack'), false)));
  const loose = damage.filter(({ pack }) => pack === undefined);
  if (loose.length > 1)
    causes.push(`${store} has ${counted(loose.length, 'damaged loose object')}`);
  else if (loose[0]) causes.push(state(loose[0].file, true));
  // Derived files name packs and commits, so their faults may only follow from those above.
  if (causes.length > 0) return causes;
  return faults.flatMap(({ type, file }) =>
    type === 'derived' && isIn(store, file) ? `${file} is damaged or out of date` : [],
  );
}

function causeOutsideStores(fault: Fault, { cause }: Problem): string | undefined {
  const { type, file } = fault;
  if (type === 'lost-branch') return `${fault.ref} is gone from ${fault.holder}`;
  if (type === 'unreferenced') return `${file} has lost its refs`;
  if (type === 'link') {
    const { need, root } = fault;
    const isOwnId = root?.source === 'ref' && root.id === need.oid;
    if (need.reason === 'mistyped' && isOwnId) return `${file} names an object of the wrong type`;
    return need.reason === 'mispeeled' ? state(file, true) : undefined;
  }
  const [flaw] = 'flaw' in fault ? fault.flaw : [];
  if (!cause || cause === 'derived' || flaw === 'include-condition') return undefined;
  if (type === 'head-unlisted') return state(file, fault.source === 'reftable');
  if (type === 'objects-folder' || type === 'refs-folder') return state(file, false);
  return state(file, 'exists' in fault ? fault.exists : flaw !== 'missing');
}

export function diagnosisOf(survey: Survey, problems: Map<Fault, Problem>): string | undefined {
  const uses = survey.faults.flatMap((fault): Use[] =>
    fault.type === 'link' ? [fault] : fault.type === 'unfound' ? fault.uses : [],
  );
  const lacks: string[] = [];
  const inStores = survey.graph.repositories.flatMap(({ path, stores }) => {
    const missing = uses.filter(({ need, holder }) => need.reason === 'missing' && holder === path);
    if (missing.length > 0) lacks.push(`${path} lacks ${counted(missing.length, 'needed object')}`);
    return stores.toReversed().flatMap((store) => causesInStore(store, survey, missing));
  });
  const outside = [...problems].flatMap((each) => causeOutsideStores(...each) ?? []).sort();
  const found = [...new Set(inStores.concat(outside))];
  const causes = found.length > 0 ? found : lacks;
  const more = causes.length > MOST_CAUSES ? `; and ${causes.length - MOST_CAUSES} more` : '';
  return causes.slice(0, MOST_CAUSES).join('; ') + more || undefined;
}
