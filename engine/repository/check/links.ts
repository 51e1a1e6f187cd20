/** Asks the reader which objects the roots need and lack, once all that is stored has passed it. */
import type { GitReader, History, Need } from '../../../native/git.ts';
import type { Fault, Use } from '../faults.ts';
import { loosePath } from '../snapshot/listing.ts';
import { type Holder, rootAt } from './roots.ts';
import type { StoreCheck } from './store.ts';

export interface Links {
  /** The stores' faults, now with what needs each object. */
  stored: Fault[];
  /** What is missing or mistyped, and what could not be read a second time. */
  readonly faults: Fault[];
  unlisted: number;
}

/** Whether a ref has left the commit at which its reflog ends, and does not descend from it. */
async function isBehind(
  reader: GitReader,
  history: History,
  { id = '', now = '' }: Fault<'stray-reflog'>,
): Promise<boolean> {
  const tips = [{ ids: Buffer.from(now, 'hex'), types: new Uint8Array(1) }];
  const peeled = { tips: [], ids: Buffer.alloc(0) };
  const { needs, blocked } = await reader.findNeeds({
    ...history,
    tips,
    refs: 1,
    peeled,
    asked: [id],
  });
  return !blocked && needs.some(({ oid, copy, tip }) => oid === id && copy && tip === undefined);
}

/** Adds to `links` what one holder lacks. `checks` are its stores', and `known` all faults so far. */
export async function checkLinks(
  reader: GitReader,
  { holder, checks, known }: { holder: Holder; checks: StoreCheck[]; known: readonly Fault[] },
  links: Links,
): Promise<void> {
  const { path, stores, named, mayPrune } = holder;
  const store = stores[0] ?? path;
  // An object that an earlier repository has put a ref to is not asked about again.
  const openId = (fault: Fault): string | undefined =>
    fault.type === 'stored' && stores.includes(fault.store) && !fault.use?.root
      ? fault.finding.oid
      : undefined;
  const asked = links.stored.flatMap((fault) => openId(fault) ?? []);
  const history = { ...holder.history, tables: checks.flatMap(({ table }) => table ?? []), asked };
  const { needs, unlistedNeeds, findings, blocked } = await reader.findNeeds(history);
  for (const finding of findings)
    links.faults.push({ type: 'stored', file: finding.file, finding, store });

  const useOf = (need: Need): Use => {
    const root = need.tip === undefined ? undefined : rootAt(holder, need.tip);
    return { need, root, holder: path, store, isBlocked: blocked };
  };
  const answers = new Map(
    needs.filter(({ reason }) => reason === 'asked').map((need) => [need.oid, need]),
  );
  links.stored = links.stored.map((fault) => {
    const need = answers.get(openId(fault) ?? '');
    return need ? { ...fault, use: useOf(need) } : fault;
  });

  const isInDoubt = known.some(({ hides }) => hides !== undefined && stores.includes(hides));
  const unopened = new Set(known.map((fault) => fault.type === 'stored' && fault.finding.oid));
  const uses: Use[] = [];
  for (const use of needs.filter(({ reason }) => reason !== 'asked').map(useOf)) {
    const { need, root } = use;
    if (need.reason === 'missing' && isInDoubt) {
      if (!unopened.has(need.oid)) uses.push(use);
      continue;
    }
    // A desktop or a sync tool may have given a loose object's file a name such as "NAME (1)".
    const loose = loosePath(store, need.oid);
    const lookalike = checks[0]?.listing.litter.find((file) => file.startsWith(loose));
    links.faults.push({
      type: 'link',
      file: root?.id === need.oid ? root.file : path,
      ...use,
      lookalike,
    });
  }
  const count = uses.length + unlistedNeeds;
  if (!isInDoubt) links.unlisted += unlistedNeeds;
  else if (count > 0) links.faults.push({ type: 'unfound', file: path, count, uses });

  for (const fault of holder.moved)
    if (await isBehind(reader, history, fault)) links.faults.push(fault);
  const hasCommits = checks[0]?.account.statistics.some(({ types }) => types.commit > 0);
  if (named.length === 0 && mayPrune && hasCommits)
    links.faults.push({ type: 'unreferenced', file: path });
}
