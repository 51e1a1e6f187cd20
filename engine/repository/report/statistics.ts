import type { ReaderStatistics } from '../../../native/git.ts';
import type { Account } from '../check/verification.ts';

const NOTHING: ReaderStatistics = {
  objects: 0,
  bytesHashed: 0,
  bytesShared: 0,
  bytesSpilled: 0,
  blocks: 0,
  tailEntries: 0,
  recompressions: 0,
  attacks: 0,
  inflations: 0,
  duplicates: 0,
  deepestChain: 0,
  types: { commit: 0, tree: 0, blob: 0, tag: 0 },
  bySize: [],
  byDepth: [],
  threadSeconds: { reading: 0, inflating: 0, deltas: 0, hashing: 0, links: 0, other: 0 },
};

/** Adds two numbers, or two arrays or objects of them place by place. */
function plus<Counts>(a: Counts | undefined, b: Counts): Counts {
  if (typeof b === 'number') return (Number(a ?? 0) + b) as Counts;
  const sum = (Array.isArray(a) ? [...a] : { ...a }) as Counts;
  for (const key in b) sum[key] = plus(sum[key], b[key]);
  return sum;
}

/** The sum of the statistics of all the readers that worked on some accounts. */
export function sumOf(accounts: readonly Account[]): ReaderStatistics {
  const all = accounts.flatMap(({ statistics }) => statistics);
  const deepestChain = Math.max(0, ...all.map((each) => each.deepestChain));
  return { ...all.reduce(plus, NOTHING), deepestChain };
}
