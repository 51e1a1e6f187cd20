/**
 * Verifies all that one path stands for. A repository may change meanwhile: refs are packed and
 * deleted, objects are moved and pruned, and worktrees come and go. So a round that finds fault with
 * anything but an object's own bytes is followed by another, and only what lasts is blamed.
 */
import type { ReaderSettings, ReaderStatistics } from '../../native/git.ts';
import { describeError } from '../errors.ts';
import type { Holder, Inventory } from './inventory.ts';
import { checkLinks, type Links } from './link-check.ts';
import type { Location } from './locate.ts';
import type { VerifyOptions } from './options.ts';
import type { Problem } from './problem.ts';
import { type Findings, reportOf, type Verified, type VerifyReport } from './report.ts';
import { Run } from './run.ts';
import { type StoreCheck, StoreChecks, type StoreOptions } from './store-check.ts';

export interface Plan {
  readonly location: Location;
  /** Called once a round. */
  readonly discover: () => Inventory | Promise<Inventory>;
}

/** In a repository that is changing, a fault is real if this many rounds in a row find it. */
const ROUNDS_TO_BLAME = 4;
const MOST_ROUNDS = 12;

interface Round extends Findings {
  /** How many times each store has had new files. */
  readonly changes: string;
}

const keyOf = ({ file, message, oid }: Problem): string => `${file}\0${message}\0${oid}`;

function haveSameRoots(a: readonly Holder[], b: readonly Holder[]): boolean {
  const same = ({ history }: Holder, at: number): boolean => {
    const [roots, others] = [history?.roots ?? [], b[at]?.history?.roots ?? []];
    return roots.length === others.length && roots.every(({ id }, i) => id === others[i]?.id);
  };
  return a.length === b.length && a.every(same);
}

class Verification {
  readonly #run: Run;
  readonly #stores: StoreChecks;
  readonly #checks = new Map<string, StoreCheck>();
  readonly #walks: ReaderStatistics[] = [];

  constructor(run: Run, stores: StoreChecks) {
    this.#run = run;
    this.#stores = stores;
  }

  async findings(plan: Plan): Promise<Findings> {
    let ages = new Map<string, number>();
    for (let count = 1, last: Round | undefined; ; count++) {
      const round = await this.#round(await plan.discover(), last);
      const before = ages;
      ages = new Map(round.suspected.map(keyOf).map((key) => [key, (before.get(key) ?? 0) + 1]));
      const enough = round.links === last?.links ? 2 : ROUNDS_TO_BLAME;
      const lasts = (problem: Problem): boolean => (ages.get(keyOf(problem)) ?? 0) >= enough;
      // What a cancelled round has seen is less than the one before it.
      if (this.#run.cancelled) return last ?? round;
      if (round.suspected.every(lasts) || count === MOST_ROUNDS) return round;
      last = round;
    }
  }

  release(): void {
    for (const path of this.#checks.keys()) this.#stores.release(path);
  }

  /** git writes objects before the refs that name them, so refs that are read first have theirs. */
  async #round(inventory: Inventory, last: Round | undefined): Promise<Round> {
    const checks = Array.from(inventory.stores, ([path, store]) => {
      const check = this.#checks.get(path) ?? this.#stores.take(store);
      this.#checks.set(path, check);
      return check;
    });
    for (const check of checks) await (last ? check.again() : check.once());
    const changes = checks.map((check) => check.changes).join();
    const isStill =
      changes === last?.changes && haveSameRoots(inventory.holders, last.inventory.holders);
    const links = isStill ? last.links : await this.#links(inventory, checks);
    const notes = [inventory, ...checks.flatMap(({ listing, derived }) => [listing, derived])];
    const suspected = [...notes.flatMap(({ problems }) => problems), ...links.problems];
    return { inventory, checks, links, suspected, changes, walks: this.#walks };
  }

  async #links(inventory: Inventory, all: readonly StoreCheck[]): Promise<Links> {
    const stored = all.flatMap(({ problems }) => problems);
    const links: Links = { stored, problems: [], needs: [], unlisted: 0 };
    for (const holder of inventory.holders.filter(({ history }) => history)) {
      const checks = holder.stores.flatMap((path) => this.#checks.get(path) ?? []);
      try {
        await this.#run.withReader(0, this.#walks, (reader) => {
          this.#run.meter.startTask(reader, 0);
          return checkLinks(reader, { holder, checks, inventory }, links);
        });
      } catch (error) {
        const message = `the run could not go on: ${describeError(error)}`;
        links.problems.push({ kind: 'unchecked', message, file: holder.path });
      }
    }
    return links;
  }
}

export async function verifyIn(run: Run, stores: StoreChecks, plan: Plan): Promise<Verified> {
  const started = performance.now();
  const verification = new Verification(run, stores);
  try {
    const findings = await verification.findings(plan);
    return reportOf(plan.location, findings, run, (performance.now() - started) / 1000);
  } finally {
    verification.release();
  }
}

/** A run for one path alone. */
export async function runVerification(
  plan: Plan & StoreOptions,
  settings: ReaderSettings,
  options: Pick<VerifyOptions, 'signal' | 'onProgress'>,
): Promise<VerifyReport> {
  const run = new Run(settings);
  const verified = await run.watch(options, () => verifyIn(run, new StoreChecks(run, plan), plan));
  return verified.report;
}
