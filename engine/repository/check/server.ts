/** Checks any number of paths side by side, and hashes each of their stores once. */
import { type Fault, stoppedAt } from '../faults.ts';
import { pauseIfDue } from '../snapshot/files.ts';
import { Graph } from '../snapshot/graph.ts';
import type { Store } from '../snapshot/listing.ts';
import type { Target } from '../snapshot/locate.ts';
import { checkGraph, type Survey } from './repository.ts';
import { StoreCheck } from './store.ts';
import type { Verification } from './verification.ts';

/** Opening a repository and reading its refs takes about as long as this many bytes of a pack. */
const BYTES_PER_REPOSITORY = 64 * 2 ** 10;

/** The sort key that keeps a pool and its forks together, pool first, so that the pool's object table is soon freed. */
const orderOf = ({ pool, target, repositories }: Graph): string =>
  `${pool ?? target.path}\0${repositories[0]?.stores.length}\0${target.path}`;

const graphOf = (fault: Fault): Graph => new Graph({ path: fault.file, fault });

/** Checks the targets, and calls `done` with each survey. Its object tables may be freed once that call returns. */
export async function checkAll(
  targets: readonly Target[],
  verification: Verification,
  done: (survey: Survey) => void,
): Promise<void> {
  const { meter, signal, settings } = verification;
  verification.isForOne = targets.length === 1;
  meter.totals.expected += targets.length * BYTES_PER_REPOSITORY;

  /** The stores that some path still needs, each with the number of those paths. */
  const shared = new Map<string, { check: StoreCheck; users: number }>();
  /** The check of a store, which from now on is `held` by one more path. */
  function hold(store: Store, held: Set<string>): StoreCheck {
    // A fork that states another object format than its pool must hash the pool again.
    const key = `${store.format} ${store.path}`;
    const entry = shared.get(key) ?? { check: new StoreCheck(store, verification), users: 0 };
    shared.set(key, entry);
    if (held.size < held.add(key).size) entry.users++;
    return entry.check;
  }

  const queue: { graph: Graph; order: string; held: Set<string> }[] = [];
  for (const target of targets) {
    await pauseIfDue();
    const isSkipped = signal.aborted && !verification.isForOne && 'kind' in target;
    const graph = isSkipped ? graphOf({ type: 'cancelled', file: target.path }) : new Graph(target);
    const held = new Set<string>();
    for (const store of graph.stores.values()) hold(store, held);
    queue.push({ graph, order: orderOf(graph), held });
  }
  queue.sort((a, b) => (a.order < b.order ? 1 : -1));

  async function takeTurns(): Promise<void> {
    for (let next; (next = queue.pop()); await pauseIfDue()) {
      const { graph, held } = next;
      const check = (each: Graph) => checkGraph(each, verification, (store) => hold(store, held));
      done(
        await check(graph).catch((error) => check(graphOf(stoppedAt(graph.target.path, error)))),
      );
      meter.totals.weight += BYTES_PER_REPOSITORY;
      for (const key of held) {
        const entry = shared.get(key)!;
        if (--entry.users > 0) continue;
        entry.check.table?.release();
        shared.delete(key);
      }
    }
  }
  // There are more workers than threads, so that some read refs while all threads hash.
  await Promise.all(Array.from({ length: 2 * settings.threads - 1 }, takeTurns));
}
