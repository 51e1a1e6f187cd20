/**
 * Checks the repositories and stores of one path. A repository may change meanwhile: refs are packed and
 * deleted, objects are moved and pruned, and worktrees come and go. So after a fault in anything but an
 * object's own bytes, the snapshot is taken again, and only the faults that persist are reported.
 */
import { setTimeout } from 'node:timers/promises';
import { orElse } from '../../errors.ts';
import { type Fault, keyOf, Notes, type Observation, stoppedAt } from '../faults.ts';
import { isIn } from '../snapshot/files.ts';
import { Graph } from '../snapshot/graph.ts';
import type { Store } from '../snapshot/listing.ts';
import { mayBeChanging } from '../snapshot/worktrees.ts';
import { checkLinks, Links } from './links.ts';
import { haveSameTips, type Holder, holdersOf } from './roots.ts';
import { Account, type Verification } from './verification.ts';
import type { StoreCheck } from './store.ts';

/** What was found for one path, before it is put into words. */
export interface Survey {
  readonly graph: Graph;
  /** Empty if links were not checked. */
  readonly holders: readonly Holder[];
  readonly stores: ReadonlyMap<string, StoreCheck>;
  readonly faults: readonly Fault[];
  readonly observations: readonly Observation[];
  /** The result of the connectivity check. It is skipped while `git gc` moves objects, which would only seem missing. */
  readonly links: Links | undefined;
  /** The work of reading the refs and following them. Each store has an account of its own. */
  readonly account: Account;
}

/** One snapshot, checked. */
interface Attempt extends Survey {
  /** For each fault that may be transient, by its key: the number of snapshots in a row that have had it. */
  readonly ages: Map<string, number>;
  /** How many files each store has had. */
  readonly versions: string;
}

/** A fault is reported once two equal snapshots have it, or this many in a row of a changing repository. */
const ATTEMPTS_TO_BLAME = 4;
const MOST_ATTEMPTS = 24;
/** The pauses between snapshots, in milliseconds, while git may be adding or removing a worktree. */
const PAUSES = [5, 20, 75, 200, 700, 2000];

const mayBeInChangingWorktree = ({ holders, faults }: Survey): boolean =>
  holders
    .flatMap(({ worktrees }) => worktrees)
    .filter(({ folder, refsFolder }) =>
      faults.some(({ file }) => isIn(folder, file) || isIn(refsFolder, file)),
    )
    .some((worktree) => orElse(false, () => mayBeChanging(worktree)));

/** `checkOf` gives the check of a store, which other paths may share. */
export async function checkGraph(
  first: Graph,
  verification: Verification,
  checkOf: (store: Store) => StoreCheck,
): Promise<Survey> {
  const { options, signal } = verification;
  const account = new Account();

  async function attempt(last: Attempt | undefined, isFinal: boolean): Promise<Attempt> {
    const graph = last ? new Graph(first.target) : first;
    // Refs are read before the stores. git writes objects before the refs that name them, so none then seems missing.
    const refs = new Notes();
    const isSkipped = options.storedOnly || signal.aborted;
    const holders = isSkipped ? [] : await account.spend(() => holdersOf(graph, refs));
    const stores = new Map(Array.from(graph.stores, ([path, store]) => [path, checkOf(store)]));
    const checks = [...stores.values()];
    for (const check of checks) await check.update(!!last);
    const checksOf = (paths: readonly string[]) => paths.map((path) => stores.get(path)!);
    // The faults that a later snapshot may not have.
    let transient = graph.faults.concat(refs.faults);
    for (const { path, sees } of graph.stores.values()) {
      const check = stores.get(path)!;
      const derived = await check.derived(sees && checksOf(sees), !!last);
      transient = transient.concat(check.listing.faults, check.vanished, derived);
    }

    const stored = checks.flatMap(({ faults }) => faults);
    const versions = checks.map(({ hashed }) => hashed.size).join();
    const isStill = versions === last?.versions && haveSameTips(holders, last.holders);
    const isNew = (fault: Fault): boolean => !last?.ages.has(keyOf(fault));
    const isMoving = !isFinal && checks.some(({ vanished }) => vanished.some(isNew));
    let links = isStill ? last.links : undefined;
    if (!links && !isMoving) {
      const found = (links = Object.assign(new Links(), { stored }));
      for (const holder of holders) {
        const own = { holder, checks: checksOf(holder.stores), known: stored.concat(transient) };
        await verification
          .withReader(0, account, (reader) => checkLinks(reader, own, found))
          .catch((error: unknown) => found.faults.push(stoppedAt(holder.path, error)));
      }
    }
    transient = transient.concat(links?.faults ?? []);
    const notes = [graph, refs, ...checks.flatMap((check) => [check.listing, check]), links];
    const faults = (links?.stored ?? stored).concat(transient);
    const observations = notes.flatMap((each) => each?.observations ?? []);
    const ages = new Map(transient.map(keyOf).map((key) => [key, (last?.ages.get(key) ?? 0) + 1]));
    return { graph, holders, stores, faults, observations, account, links, ages, versions };
  }

  const pauses = [...PAUSES];
  for (let count = 1, last: Attempt | undefined; ; count++) {
    const isFinal = count === MOST_ATTEMPTS;
    const now = await attempt(last, isFinal);
    // A cancelled attempt is partial, so the previous one is preferred if it checked the links.
    if (signal.aborted) return last?.links ? last : now;
    const enough = now.links && now.links === last?.links ? 2 : ATTEMPTS_TO_BLAME;
    const pause = mayBeInChangingWorktree(now) ? pauses.shift() : undefined;
    if (isFinal || (!pause && [...now.ages.values()].every((age) => age >= enough))) return now;
    if (pause) await setTimeout(pause);
    last = now;
  }
}
