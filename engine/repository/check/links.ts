/** The connectivity check: once every stored object is hashed, asks the reader which objects the roots need and lack. */
import type { GitReader } from '../../../native/git.ts';
import { type Fault, Notes, type Use } from '../faults.ts';
import { loosePath } from '../snapshot/listing.ts';
import { type Holder, rootAt } from './roots.ts';
import type { StoreCheck } from './store.ts';

const NONE = { tips: [], ids: Buffer.alloc(0) };

/** The result of the connectivity check: the objects that are missing or mistyped, or that a walk could not read. */
export class Links extends Notes {
  /** The stores' faults, now with what needs each object. */
  stored: Fault[] = [];
  unlisted = 0;
}

/** Adds to `links` what one holder lacks. `checks` are its stores', and `known` all faults so far. */
export async function checkLinks(
  reader: GitReader,
  { holder, checks, known }: { holder: Holder; checks: StoreCheck[]; known: readonly Fault[] },
  links: Links,
): Promise<void> {
  const { path, stores, refs, hasReflogs, moved = [], mayPrune } = holder;
  const { account, listing } = checks[0]!;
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

  const uses = needs.map((need): Use => {
    const root = need.tip === undefined ? undefined : rootAt(holder, need.tip);
    return { need, root, holder: path, store, isBlocked: blocked };
  });
  const isAnswer = ({ need }: Use): boolean => need.reason === 'asked';
  const answers = new Map(uses.filter(isAnswer).map((use) => [use.need.oid, use]));
  links.stored = links.stored.map((fault) => {
    const use = answers.get(openId(fault) ?? '');
    return use ? { ...fault, use } : fault;
  });

  const isInDoubt = known.some(({ hides }) => hides !== undefined && stores.includes(hides));
  const unopened = new Set(known.map((fault) => fault.type === 'stored' && fault.finding.oid));
  const unfound: Use[] = [];
  for (const use of uses.filter((each) => !isAnswer(each))) {
    const { need, root } = use;
    if (need.reason === 'missing' && isInDoubt) {
      if (!unopened.has(need.oid)) unfound.push(use);
      continue;
    }
    // A desktop or a sync tool may have given a loose object's file a name such as "NAME (1)".
    const loose = loosePath(store, need.oid);
    const lookalike = listing.litter.find((file) => file.startsWith(loose));
    const file = root?.id === need.oid ? root.file : path;
    links.faults.push({ type: 'link', file, ...use, lookalike });
  }
  const count = unfound.length + unlistedNeeds;
  if (!isInDoubt) links.unlisted += unlistedNeeds;
  else if (count > 0) links.faults.push({ type: 'unfound', file: path, count, uses: unfound });

  // A ref that differs from its reflog's last entry is reported as behind, unless it descends from that commit.
  for (const fault of moved) {
    const tips = [{ ids: Buffer.from(fault.now!, 'hex'), types: new Uint8Array(1) }];
    const walked = await reader.findNeeds({ ...history, tips, peeled: NONE, asked: [fault.id!] });
    const isLeft = walked.needs.some(
      ({ oid, copy, tip }) => oid === fault.id && copy && tip === undefined,
    );
    if (isLeft && !walked.blocked) links.faults.push(fault);
  }
  if (refs > 0) return;
  if (!hasReflogs && mayPrune && account.statistics.some(({ types }) => types.commit > 0))
    links.faults.push({ type: 'unreferenced', file: path });
  else if (listing.packs.length + listing.loose.length > 0)
    links.observations.push({ type: 'no-refs', file: path });
}
