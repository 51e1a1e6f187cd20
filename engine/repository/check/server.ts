/** Checks any number of paths side by side, and hashes each of their stores once. */
import { join } from 'node:path';
import type { NewIndex, ObjectFormat } from '../../../native/git.ts';
import { stoppedAt } from '../faults.ts';
import { Alternates } from '../snapshot/alternates.ts';
import { namesIn, orElse, pauseIfDue, statIfThere } from '../snapshot/files.ts';
import { Graph } from '../snapshot/graph.ts';
import type { Target } from '../snapshot/locate.ts';
import { checkGraph, type Survey } from './repository.ts';
import type { Verification } from './verification.ts';
import { StoreCheck } from './store.ts';

export interface CheckOptions {
  readonly storedOnly?: boolean | undefined;
  /** The index to write for a lone pack, if that is sound. */
  readonly newIndex?: NewIndex | undefined;
}

/** Opening a repository and reading its refs takes about as long as this many bytes of a pack. */
const BYTES_PER_REPOSITORY = 64 * 2 ** 10;

function packBytes(store: string): number {
  const folder = join(store, 'pack');
  const packs = namesIn(folder).filter((name) => name.endsWith('.pack'));
  return packs.reduce((sum, name) => sum + (statIfThere(join(folder, name))?.size ?? 0), 0);
}

/** The last store that a repository borrows from, or else its own. Its forks have the same one. */
export const poolOf = ({ repositories }: Graph): string | undefined =>
  repositories[0]?.stores.at(-1);

/** The sort key that keeps a pool and its forks together, pool first, so that the pool's object table is soon freed. */
const orderOf = (graph: Graph): string =>
  `${poolOf(graph) ?? graph.target.path}\0${graph.repositories[0]?.stores.length}\0${graph.target.path}`;

/** A store that some path still needs, with the number of those paths. */
interface Held {
  users: number;
  /** The size of its packs, which counts towards the progress until the store is listed. */
  guess: number;
  /** Its checks by object format, since a fork that states another format than its pool must hash it again. */
  readonly checks: Map<ObjectFormat | undefined, StoreCheck>;
}

/** Checks the targets, and calls `done` with each survey. Its object tables may be freed once that call returns. */
export async function checkAll(
  targets: readonly Target[],
  verification: Verification,
  { storedOnly, newIndex }: CheckOptions,
  done: (survey: Survey) => void,
): Promise<void> {
  const held = new Map<string, Held>();
  const heldAt = (path: string): Held =>
    held.get(path) ?? held.set(path, { users: 0, guess: 0, checks: new Map() }).get(path)!;
  verification.isForOne = targets.length === 1;
  verification.meter.expect(targets.length * BYTES_PER_REPOSITORY);

  const alternates = new Alternates();
  const queue: { graph: Graph; order: string }[] = [];
  for (const target of targets) {
    await pauseIfDue();
    const { path } = target;
    const isSkipped = verification.cancelled && !verification.isForOne && 'kind' in target;
    const graph = new Graph(
      isSkipped ? { path, fault: { type: 'cancelled', file: path } } : target,
      alternates,
    );
    queue.push({ graph, order: orderOf(graph) });
    for (const each of graph.stores.keys()) {
      const store = heldAt(each);
      if (store.users++ === 0)
        verification.meter.expect((store.guess = orElse(0, () => packBytes(each))));
    }
  }
  queue.sort((a, b) => (a.order < b.order ? 1 : -1));

  async function check(graph: Graph): Promise<void> {
    const { path } = graph.target;
    // git has checked the links of a push before it runs a hook.
    const links = !storedOnly && (graph.bundle !== undefined || graph.repositories.length > 0);
    const used = new Set(graph.stores.keys());
    const surveyOf = (each: Graph): Promise<Survey> =>
      checkGraph(each, verification, links, (store) => {
        const shared = heldAt(store.path);
        // A later snapshot may have a store that the first had not.
        if (used.size < used.add(store.path).size) shared.users++;
        verification.meter.expect(-shared.guess);
        shared.guess = 0;
        const found =
          shared.checks.get(store.format) ??
          new StoreCheck(store, verification, { links, newIndex });
        shared.checks.set(store.format, found);
        return found;
      });
    const stopped = (error: unknown): Graph => new Graph({ path, fault: stoppedAt(path, error) });
    done(await surveyOf(graph).catch((error: unknown) => surveyOf(stopped(error))));
    verification.meter.advance(BYTES_PER_REPOSITORY);
    for (const each of used) {
      const store = heldAt(each);
      if (--store.users > 0) continue;
      for (const { table } of store.checks.values()) table?.release();
      held.delete(each);
    }
  }

  const takeTurns = async (): Promise<void> => {
    for (let next; (next = queue.pop()); await pauseIfDue()) await check(next.graph);
  };
  // There are more workers than threads, so that some read refs while all threads hash.
  await Promise.all(Array.from({ length: 2 * verification.settings.threads - 1 }, takeTurns));
}
