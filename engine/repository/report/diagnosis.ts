/** The damage from which a repository's problems follow, where a repair can do something about it. */
import { basename } from 'node:path';
import type { Survey } from '../check/repository.ts';
import type { Fault, Use } from '../faults.ts';
import { isIn } from '../snapshot/files.ts';
import type { Listing } from '../snapshot/listing.ts';
import { counted } from './summary.ts';

const MOST_CAUSES = 3;

const state = (file: string, exists: boolean): string =>
  `${file} is ${exists ? 'damaged' : 'gone'}`;

/** `missing` is what the repository needs and lacks. */
function causesInStore(
  store: string,
  { packs, litter }: Listing,
  faults: readonly Fault[],
  missing: readonly Use[],
): string[] {
  const damage = faults.flatMap((fault) =>
    fault.type === 'stored' && fault.finding.kind === 'corrupt' && fault.store === store
      ? fault
      : [],
  );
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

function causeOutsideStores(fault: Fault): string | undefined {
  const { file } = fault;
  switch (fault.type) {
    case 'objects-folder':
    case 'refs-folder':
      return state(file, false);
    case 'head-file':
    case 'unstated-format':
    case 'commondir':
      return state(file, fault.exists);
    case 'head-unlisted':
      return state(file, fault.source === 'reftable');
    case 'misspelt-alternate':
    case 'shallow':
      return state(file, true);
    case 'config':
    case 'ref':
    case 'packed-refs':
    case 'reftable':
    case 'reftable-list':
    case 'staging-index':
      return fault.flaw[0] === 'include-condition'
        ? undefined
        : state(file, fault.flaw[0] !== 'missing');
    case 'lost-branch':
      return `${fault.ref} is gone from ${fault.holder}`;
    case 'unreferenced':
      return `${file} has lost its refs`;
    case 'link': {
      const { need, root } = fault;
      if (need.reason === 'mispeeled') return state(file, true);
      const isOwnId = root?.source === 'ref' && root.id === need.oid;
      return need.reason === 'mistyped' && isOwnId
        ? `${file} names an object of the wrong type`
        : undefined;
    }
    default:
      return undefined;
  }
}

export function diagnosisOf({ graph, stores, faults }: Survey): string | undefined {
  const allMissing = faults
    .flatMap((fault): Use[] =>
      fault.type === 'link' ? [fault] : fault.type === 'unfound' ? fault.uses : [],
    )
    .filter(({ need }) => need.reason === 'missing');
  const lacks: string[] = [];
  const inStores = graph.repositories.flatMap(({ path, stores: own }) => {
    const missing = allMissing.filter(({ holder }) => holder === path);
    if (missing.length > 0) lacks.push(`${path} lacks ${counted(missing.length, 'needed object')}`);
    return own
      .toReversed()
      .flatMap((store) => causesInStore(store, stores.get(store)!.listing, faults, missing));
  });
  const outside = faults.flatMap((fault) => causeOutsideStores(fault) ?? []).sort();
  const found = [...new Set(inStores.concat(outside))];
  const causes = found.length > 0 ? found : lacks;
  const more = causes.length > MOST_CAUSES ? `; and ${causes.length - MOST_CAUSES} more` : '';
  return causes.slice(0, MOST_CAUSES).join('; ') + more || undefined;
}
