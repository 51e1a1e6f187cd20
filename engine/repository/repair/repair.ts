/**
 * Repairs in rounds. Each verifies afresh, and then does in each repository the first stage that
 * changes anything, so that no step acts on what an earlier one has outdated.
 */
import { dirname, join } from 'node:path';
import { describeError, UserError } from '../../errors.ts';
import { mkdtemp, rmSync, statSync } from '../../file-system.ts';
import { tmpdir } from '../../paths.ts';
import type { Findings } from '../check/repository.ts';
import type { Fault } from '../faults.ts';
import { isIn, statIfThere } from '../snapshot/files.ts';
import { isGitFolder, locate } from '../snapshot/locate.ts';
import { type ServerProgress, type ServerReport, verifyAll, type VerifyReport } from '../verify.ts';
import { type Clone, readClones, witnessOf } from './clones.ts';
import { checkRoom, sweep } from './disk.ts';
import { giveUp } from './give-up.ts';
import { mendDerived, mendLayout } from './layout.ts';
import { mendLoose, mendMissing } from './objects.ts';
import { damagedPacks, mendLostPacks, mendPacks } from './packs.ts';
import { compareRefs, lossNote, mendRefs } from './refs.ts';
import { type Context, Site, type Task } from './site.ts';
import { mendIndexes } from './staging.ts';
import { mendIds, mendStorage } from './storage.ts';

export interface RepairOptions {
  /** Repair every repository below each path. */
  all?: boolean | undefined;
  from?: readonly string[] | undefined;
  dryRun?: boolean | undefined;
  giveUp?: boolean | undefined;
  takeRefs?: boolean | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: ServerProgress) => void) | undefined;
  onStep?: ((step: Entry) => void) | undefined;
}

/** A step, or what is left together with the command that would do it. */
export type Entry = { repository: string; message: string; command?: string | undefined };
export type RepairResult = { steps: Entry[]; left: Entry[]; report: VerifyReport | ServerReport };

type Stage = (site: Site) => Iterable<Task> | AsyncIterable<Task>;
const OBJECT_STAGES: Stage[] = [mendPacks, mendLoose, mendLostPacks, mendMissing];
const STAGES: Stage[] = [
  mendLayout,
  ...OBJECT_STAGES,
  mendIds,
  mendStorage,
  mendRefs,
  compareRefs,
  mendIndexes,
  giveUp,
  mendDerived,
];

/** Finds the clones that share the repository's history, and throws if it must not be touched. */
async function admit(
  site: Site,
  clones: readonly Clone[],
  homes: readonly string[],
): Promise<void> {
  const packs = damagedPacks(site);
  const stores = site.repository.stores.filter((store) =>
    site.faults.some(({ file }) => isIn(store, file)),
  );
  for (const folder of [site.home, ...stores]) {
    const { uid } = statSync(folder);
    if (uid === (process.getuid?.() ?? uid)) continue;
    throw Object.assign(new UserError(`${folder} belongs to another user`), {
      command: `sudo -u '#${uid}' ${site.again()}`,
    });
  }
  for (const store of site.repository.stores)
    for (const id of await site.idsIn(store)) site.stored.add(id);
  const named = new Set(site.named.concat(site.missing.map(({ need }) => need.oid)));
  site.clones = clones.filter(({ commits }) =>
    commits.some((id) => site.stored.has(id) || named.has(id)),
  );
  site.witnesses = site.clones.flatMap((clone) => witnessOf(clone, site.home, homes));
  // The history is not known while a pack has no sound index, and that pack is mended first.
  const isUnlisted =
    site.missing.some(({ need }) => need.invisibleCopy) ||
    site.of('stored').some(({ file }) => file.endsWith('.idx'));
  if (site.faults.length > 0 && clones.length > 0 && site.clones.length === 0 && !isUnlisted) {
    throw new UserError('no clone that was given shares its history; give one that does, or none');
  }
  if (site.faults.length > 0) checkRoom(site.home, 0);
  for (const pack of packs)
    checkRoom(
      pack,
      packs.reduce((sum, each) => sum + (statIfThere(each)?.size ?? 0), 0),
    );
}

/** A submodule's git folder may lie in its superproject's, and forks share stores. */
function faultsIn({ graph, faults }: Findings, at: number): Fault[] {
  const { path, stores } = graph.repositories[at]!;
  const ownerOf = (file: string) =>
    graph.repositories.findLast(
      (each) => isIn(each.path, file) || (each.format && isIn(each.format.refsFolder, file)),
    );
  return faults.filter((fault) =>
    'holder' in fault
      ? fault.holder === path
      : ownerOf(fault.file)?.path === path || stores.some((store) => isIn(store, fault.file)),
  );
}

/** Rejects only for a wrong argument. A refusal or an error is among what is `left`. */
export async function repair(
  paths: readonly string[],
  options: RepairOptions = {},
): Promise<RepairResult> {
  const {
    all = false,
    from = [],
    dryRun = false,
    giveUp = false,
    takeRefs = false,
    signal,
    onProgress,
  } = options;
  for (const { kind, path } of all ? [] : paths.map(locate)) {
    if (kind !== 'repository') throw new UserError(`${path} is a ${kind}; give a repository`);
  }
  const clones: Clone[] = [];
  for (const path of from) clones.push(...(await readClones(path, signal)));
  const steps: Entry[] = [];
  let [left, findings, homes]: [Entry[], Findings[], string[]] = [[], [], []];

  async function look(places: Parameters<typeof verifyAll>[0]): Promise<RepairResult['report']> {
    findings = [];
    const report = await verifyAll(places, {
      signal,
      onProgress,
      onFindings: (each, { verdict }) => {
        homes.push(...each.graph.repositories.map(({ path }) => path));
        // On a server, a repository that is verified is left alone, unless it may have lost names.
        if (
          !all ||
          places !== asked ||
          verdict !== 'verified' ||
          each.graph.repositories.some(({ path }) => statIfThere(lossNote({ home: path })))
        )
          findings.push(each);
      },
    });
    return all || paths.length > 1 ? report : report.repositories[0]!;
  }

  /** Whether any step changed anything. */
  async function perform(site: Site, stages: Stage[]): Promise<boolean> {
    const [repository, before] = [site.home, steps.length];
    for (const stage of stages) {
      for await (const { message, run, command } of stage(site)) {
        signal?.throwIfAborted();
        if (!run) left.push({ repository, message, command });
        // No step is done twice, so the rounds come to an end.
        if (
          !run ||
          steps.some((step) => step.repository === repository && step.message === message)
        )
          continue;
        if (!dryRun && (await run()) === false) continue;
        steps.push({ repository, message });
        options.onStep?.({ repository, message });
      }
      if (steps.length > before && !dryRun) return true;
      // No later stage knows what it is looking at, if git does not open the repository.
      if (!site.repository.format && !dryRun) break;
    }
    return false;
  }

  const asked = all ? { folders: [...paths] } : { paths: [...paths] };
  let report = await look(asked);
  const own = new Set(findings.flatMap(({ graph }) => graph.repositories.map(({ path }) => path)));
  // A pool gets back what its own refs need, before its forks are given copies.
  const lenders = findings.flatMap(({ graph, faults }) =>
    faults.length > 0 ? [...graph.stores.keys()].map((store) => dirname(store)) : [],
  );
  const pools = [...new Set(lenders)].filter(
    (folder) => !homes.includes(folder) && isGitFolder(folder),
  );
  const again =
    all || pools.length > 0
      ? { paths: [...findings.map(({ graph }) => graph.target.path), ...pools] }
      : asked;
  const scratch = await mkdtemp(join(tmpdir(), 'sha1scope-repair-'));
  const context: Context = {
    all,
    from,
    dryRun,
    giveUp,
    takeRefs,
    signal,
    scratch,
    started: new Date(),
  };
  let [repository, isFailed] = ['', false];
  try {
    if (pools.length > 0) await look(again);
    for (;;) {
      const changed = new Set<string>();
      const found = findings.flatMap((each) =>
        each.graph.repositories.map((one, at) => [one, faultsIn(each, at)] as const),
      );
      left = [];
      for (const [one, faults] of found.sort(([a], [b]) => a.stores.length - b.stores.length)) {
        signal?.throwIfAborted();
        repository = one.path;
        if ([repository, ...one.stores].some((each) => changed.has(each))) continue;
        if (faults.length === 0 && clones.length === 0) continue;
        const site = new Site(one, faults, context);
        const refusal = await admit(site, clones, homes).catch(
          (error: unknown) => error as Error & { command?: string },
        );
        if (refusal && !(refusal instanceof UserError)) throw refusal;
        if (refusal && own.has(repository) && faults.length > 0)
          left.push({
            repository,
            message: `nothing more was done: ${refusal.message}`,
            command: (refusal as { command?: string }).command,
          });
        if (refusal) continue;
        const folders = dryRun
          ? []
          : [
              site.home,
              ...one.stores.filter(
                (store, at) => at === 0 || faults.some(({ file }) => isIn(store, file)),
              ),
            ];
        try {
          for (const folder of folders) sweep(folder);
          if (await perform(site, own.has(repository) ? STAGES : OBJECT_STAGES))
            for (const each of [site.store, ...folders]) changed.add(each);
        } finally {
          for (const folder of folders) sweep(folder);
        }
      }
      if (changed.size === 0) break;
      report = await look(again);
    }
  } catch (error) {
    isFailed = true;
    left.push({
      repository,
      message: `the repair stopped: ${signal?.aborted ? 'it was cancelled' : describeError(error)}`,
    });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  if (isFailed || (again !== asked && steps.length > 0 && !dryRun)) report = await look(asked);
  return { steps, left, report };
}
