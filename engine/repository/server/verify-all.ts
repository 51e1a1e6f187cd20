/** Verifies many repositories in one run, hashing each store once. */
import { join } from 'node:path';
import { Semaphore } from 'async-mutex';
import { describeError } from '../../errors.ts';
import { realpathSync } from '../../file-system.ts';
import { storesOf } from '../alternates.ts';
import { namesIn, orElse, statIfThere } from '../files.ts';
import { Inventory, StoreNotes } from '../inventory.ts';
import { readerSettings, type VerifyOptions } from '../options.ts';
import { pauseIfDue } from '../pause.ts';
import type { VerifyProgress } from '../progress.ts';
import type { Verified, VerifyReport } from '../report.ts';
import { Run, type Scheduler } from '../run.ts';
import { StoreChecks } from '../store-check.ts';
import { type Plan, verifyIn } from '../verification.ts';
import { planFor } from '../verify.ts';
import { findTargets, type Places, type Target } from './find.ts';
import { type ServerReport, serverReportOf } from './report.ts';

export interface ServerProgress extends VerifyProgress {
  /** How many repositories there are, which is 0 during the search, and how many have ended. */
  readonly repositories: number;
  readonly done: number;
}

export interface VerifyAllOptions extends Omit<VerifyOptions, 'onProgress'> {
  onProgress?: ((progress: ServerProgress) => void) | undefined;
  /** Called for each repository as it ends. */
  onReport?: ((report: VerifyReport) => void) | undefined;
}

/** A store gets a thread for each this many bytes. Smaller ones run side by side. */
const BYTES_PER_THREAD = 4 * 2 ** 20;
/** Opening a repository and reading its refs takes about as long as this many bytes of a pack. */
const BYTES_PER_REPOSITORY = 64 * 2 ** 10;

/** A walk has no weight, and goes first: its end frees a table, where more hashing would add one. */
export function sharing(threads: number): Scheduler {
  const free = new Semaphore(threads);
  return (weight, job) => {
    const share = Math.min(threads, Math.max(1, Math.ceil(weight / BYTES_PER_THREAD)));
    return free.runExclusive(() => job(share), share, weight === 0 ? 1 : 0);
  };
}

interface Member {
  readonly target: Target;
  /** Its own first, and the pool of its family last. */
  readonly stores: readonly string[];
}

function memberOf(target: Target): Member {
  if (!('kind' in target) || target.kind !== 'repository') return { target, stores: [] };
  const find = (): string[] =>
    storesOf(realpathSync(join(target.path, 'objects')), [], new StoreNotes());
  return { target, stores: orElse([], find) };
}

function packBytes(store: string): number {
  const folder = join(store, 'pack');
  const packs = namesIn(folder).filter((name) => name.endsWith('.pack'));
  return packs.reduce((sum, name) => sum + (statIfThere(join(folder, name))?.size ?? 0), 0);
}

/** A family's members come together, pool first, so that its table is soon freed. */
const orderOf = ({ target, stores }: Member): string =>
  `${stores.at(-1) ?? target.path}\0${stores.length}\0${target.path}`;

/** The plan for a place that has nothing to check but its fault. */
function planForFault(path: string, fault?: string): Plan {
  const inventory = new Inventory();
  if (fault) inventory.problems.push({ kind: 'unchecked', message: fault, file: path });
  return { location: { kind: 'repository', path }, discover: () => inventory };
}

/** Rejects only for a wrong argument. What cannot be read has a report that says so. */
export async function verifyAll(
  places: Places,
  { onProgress, onReport, ...options }: VerifyAllOptions = {},
): Promise<ServerReport> {
  const started = performance.now();
  const settings = readerSettings(options);
  const run = new Run(settings, sharing(settings.threads));
  const checks = new StoreChecks(run, { links: !options.storedOnly });
  const members: Member[] = [];
  const results = new Map<Member, Verified>();
  /** The size of each store's packs, until the store is listed. */
  const guesses = new Map<string, number>();

  async function prepare(): Promise<void> {
    const found: { member: Member; order: string }[] = [];
    for (const target of await findTargets(places, run.signal)) {
      await pauseIfDue();
      const member = run.cancelled ? { target, stores: [] } : memberOf(target);
      found.push({ member, order: orderOf(member) });
      for (const store of member.stores) {
        checks.hold(store);
        if (!guesses.has(store))
          guesses.set(
            store,
            orElse(0, () => packBytes(store)),
          );
      }
    }
    for (const { member } of found.sort((a, b) => (a.order < b.order ? -1 : 1)))
      members.push(member);
    for (const bytes of guesses.values()) run.meter.expect(bytes);
    run.meter.expect(members.length * BYTES_PER_REPOSITORY);
  }

  async function verifyMember({ target, stores }: Member): Promise<Verified> {
    for (const store of stores) {
      run.meter.expect(-(guesses.get(store) ?? 0));
      guesses.delete(store);
    }
    try {
      if ('fault' in target)
        return await verifyIn(run, checks, planForFault(target.path, target.fault));
      return await verifyIn(run, checks, planFor(target, { ...options, signal: run.signal }));
    } catch (error) {
      const fault = `the run could not go on: ${describeError(error)}`;
      return await verifyIn(run, checks, planForFault(target.path, fault));
    } finally {
      for (const store of stores) checks.release(store);
      run.meter.advance(BYTES_PER_REPOSITORY);
    }
  }

  const tell = (progress: VerifyProgress): void =>
    onProgress?.({ ...progress, repositories: members.length, done: results.size });
  await run.watch({ signal: options.signal, onProgress: tell }, async () => {
    await prepare();
    const queue = members.values();
    const lane = async (): Promise<void> => {
      for (const member of queue) {
        await pauseIfDue();
        const verified = await verifyMember(member);
        results.set(member, verified);
        run.call(() => onReport?.(verified.report));
      }
    };
    // The spare lanes read refs while all threads hash.
    await Promise.all(Array.from({ length: 2 * settings.threads - 1 }, lane));
  });
  const all = members.flatMap((member) => {
    const verified = results.get(member);
    return verified ? { ...verified, pool: member.stores.at(-1) } : [];
  });
  return serverReportOf(all, (performance.now() - started) / 1000);
}
