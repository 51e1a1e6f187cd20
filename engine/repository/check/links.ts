/** The connectivity check: once every stored object is hashed, asks the reader which objects the roots need and lack. */
import type { GitReader, Need } from '../../../native/git.ts';
import type { Fault, Notes, Use } from '../faults.ts';
import { loosePath } from '../snapshot/listing.ts';
import { type Holder, rootAt } from './roots.ts';
import type { StoreCheck } from './store.ts';

const NONE = { tips: [], ids: Buffer.alloc(0) };

/** What is missing or mistyped, and what could not be read a second time. */
export interface Links extends Pick<Notes, 'faults' | 'observations'> {
  /** The stores' faults, now with what needs each object. */
  stored: Fault[];
  unlisted: number;
}

/** Adds to `links` what one holder lacks. `checks` are its stores', and `known` all faults so far. */
export async function checkLinks(
  reader: GitReader,
  { holder, checks, known }: { holder: Holder; checks: StoreCheck[]; known: readonly Fault[] },
  links: Links,
): Promise<void> {
  const { path, stores, named, mayPrune } = holder;
  const store = stores[0] ?? path;
  // The id of a damaged object whose ref is still unknown. One that an earlier repository has traced is not asked about.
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

  // A ref that differs from its reflog's last entry is reported as behind, unless it descends from that commit.
  for (const fault of holder.moved) {
    const tips = [{ ids: Buffer.from(fault.now!, 'hex'), types: new Uint8Array(1) }];
    const walked = await reader.findNeeds({ ...history, tips, peeled: NONE, asked: [fault.id!] });
    const isLeft = walked.needs.some(
      ({ oid, copy, tip }) => oid === fault.id && copy && tip === undefined,
    );
    if (isLeft && !walked.blocked) links.faults.push(fault);
  }
  const { account, listing } = checks[0]!;
  if (named.length === 0 && mayPrune && account.statistics.some(({ types }) => types.commit > 0)) {
    links.faults.push({ type: 'unreferenced', file: path });
  } else if (history.refs === 0 && listing.packs.length + listing.loose.length > 0) {
    links.observations.push({ type: 'no-refs', file: path });
  }
}
