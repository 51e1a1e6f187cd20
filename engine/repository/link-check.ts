/** Asks the reader which objects the roots need and lack, once all that is stored has passed it. */
import type { GitReader, Need } from '../../native/git.ts';
import { withCommas } from '../text.ts';
import { isIn } from './files.ts';
import type { Holder, Inventory } from './inventory.ts';
import { explained, problemOf } from './needs.ts';
import type { Problem } from './problem.ts';
import type { StoreCheck } from './store-check.ts';

export interface Links {
  /** The stores' problems, now with what needs each object. */
  stored: Problem[];
  /** What is missing or mistyped, and what could not be read a second time. */
  readonly problems: Problem[];
  readonly needs: { holder: Holder; need: Need }[];
  unlisted: number;
}

/** Adds to `links` what one repository or bundle lacks. `checks` are those of its stores. */
export async function checkLinks(
  reader: GitReader,
  { holder, checks, inventory }: { holder: Holder; checks: StoreCheck[]; inventory: Inventory },
  links: Links,
): Promise<void> {
  const { path, stores, history } = holder;
  if (!history) return;
  const { roots, ...rest } = history;
  // A problem that an earlier repository has put a ref to is not asked about again.
  const isOpen = ({ file, oid, ref }: Problem): boolean =>
    oid !== undefined && ref === undefined && stores.some((store) => isIn(store, file));
  const { needs, unlistedNeeds, findings, blocked } = await reader.findNeeds({
    ...rest,
    path,
    format: holder.format ?? (roots[0]?.id.length === 64 ? 'sha256' : 'sha1'),
    tables: checks.flatMap(({ table }) => table ?? []),
    tips: roots,
    asked: links.stored.filter(isOpen).flatMap(({ oid }) => oid ?? []),
  });
  for (const need of needs) links.needs.push({ holder, need });
  for (const finding of findings) {
    links.problems.push({
      ...finding,
      kind: finding.kind === 'vanished' ? 'unchecked' : finding.kind,
    });
  }

  const answers = new Map(
    needs.filter(({ reason }) => reason === 'asked').map((need) => [need.oid, need]),
  );
  links.stored = links.stored.map((problem) => {
    const need = isOpen(problem) && answers.get(problem.oid ?? '');
    return need ? explained(problem, need, holder, blocked) : problem;
  });

  const inDoubt = [inventory, ...checks, ...checks.map(({ listing }) => listing)].some(
    ({ partlyUnknown }) => stores.some((store) => partlyUnknown.has(store)),
  );
  const litter = checks[0]?.listing.litter ?? [];
  const unopened = new Set(links.stored.map(({ oid }) => oid));
  let unfound = inDoubt ? unlistedNeeds : 0;
  for (const need of needs) {
    if (need.reason === 'missing' && inDoubt) unfound += Number(!unopened.has(need.oid));
    else if (need.reason !== 'asked') links.problems.push(problemOf(need, holder, litter));
  }
  if (!inDoubt) links.unlisted += unlistedNeeds;
  if (unfound > 0) {
    const message = `${withCommas(unfound)} of the objects that the refs need may be in what could not be checked, and ${unfound === 1 ? 'is' : 'are'} nowhere else`;
    links.problems.push({ kind: 'unchecked', message, file: path });
  }
}
