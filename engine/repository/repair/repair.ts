/**
 * Repairs in cycles. Each cycle verifies afresh, and then runs in each repository the first stage that changes
 * anything, so that no step acts on faults that an earlier one has outdated.
 */
import { dirname, join } from 'node:path';
import { describeError, UserError } from '../../errors.ts';
import { mkdtemp, rmSync } from '../../file-system.ts';
import { tmpdir } from '../../paths.ts';
import type { Survey } from '../check/repository.ts';
import { isGitFolder, locate } from '../snapshot/locate.ts';
import type { Places } from '../snapshot/search.ts';
import { type ServerReport, verifyAll, type VerifyReport } from '../verify.ts';
import { admit } from './admit.ts';
import { readClones } from './clones.ts';
import { formatOf, mendConfig } from './config.ts';
import { sweep } from './disk.ts';
import { giveUp } from './give-up.ts';
import { isNoted } from './hold.ts';
import { mendAlternates, mendDerived, mendLayout } from './layout.ts';
import { mendIds } from './misspelt.ts';
import { compareRefs } from './names.ts';
import { mendLoose, mendMissing } from './objects.ts';
import { mendLostPacks, mendPacks } from './packs.ts';
import { mendRefs } from './refs.ts';
import { type Context, type Entry, type RepairOptions, Site } from './site.ts';
import { mendIndexes } from './staging.ts';
import { mendStorage } from './storage.ts';

export type { Entry, RepairOptions };
export type RepairResult = { steps: Entry[]; left: Entry[]; report: VerifyReport | ServerReport };
type Work = Omit<RepairResult, 'report'>;

/** Each stage yields the tasks for one kind of damage. */
function stagesFor(site: Site, isPool: boolean) {
  const objects = [mendPacks, mendLoose, mendLostPacks, mendMissing];
  if (isPool) return objects;
  // Nothing else can be judged in a repository whose config git refuses.
  if (site.isMisread && !site.context.dryRun) return [mendConfig];
  // A ref may only seem lost while a stack of reftables is damaged, or a file cannot be read.
  const isBlind = site.of('reftable', 'reftable-list', 'unreadable').length > 0;
  const refs = isBlind ? [] : [mendIds, mendRefs, compareRefs];
  const last = [mendIndexes, giveUp, mendDerived, mendAlternates];
  return [mendConfig, mendLayout, ...objects, mendStorage, ...refs, ...last];
}

/** Does the first stage that changes anything, and says whether there was one. A dry run lists all. */
async function mend(site: Site, isPool: boolean, { steps, left }: Work): Promise<boolean> {
  const { dryRun, signal, onStep } = site.context;
  const repository = site.home;
  const stepsBefore = steps.length;
  const leftBefore = left.length;
  const done = new Set(steps.map((step) => step.repository === repository && step.message));
  for (const stage of stagesFor(site, isPool)) {
    for await (const { message, run, command } of stage(site)) {
      signal?.throwIfAborted();
      if (!run) left.push({ repository, message, command });
      // No step is done twice, so the cycles come to an end.
      if (!run || done.has(message) || (!dryRun && (await run()) === false)) continue;
      done.add(message);
      steps.push({ repository, message });
      onStep?.({ repository, message });
    }
    if (steps.length > stepsBefore && !dryRun) return true;
  }
  const fault = site.faults.find(({ type }) => type !== 'stray-reflog');
  if (fault && !isPool && steps.length === stepsBefore && left.length === leftBefore) {
    const message = `a repair cannot mend what the report says of ${fault.file}`;
    left.push({ repository, message });
  }
  return false;
}

async function runCycles(paths: readonly string[], context: Context): Promise<RepairResult> {
  const { all, dryRun, signal, onProgress } = context;
  const work: Work = { steps: [], left: [] };
  const homes = new Set<string>(); // Every repository that was seen.
  let surveys: Survey[] = []; // What the last verification found.
  let current = ''; // The repository at hand.

  /** Verifies. A search passes over the verified repositories that have no `lost-refs` file. */
  function look(places: Places): Promise<ServerReport> {
    surveys = [];
    const onSurvey = (survey: Survey, { verdict }: VerifyReport): void => {
      const found = survey.graph.repositories.map(({ path }) => path);
      for (const home of found) homes.add(home);
      if (!places.folders || verdict !== 'verified' || found.some(isNoted)) surveys.push(survey);
    };
    return verifyAll(places, { signal, onProgress, onSurvey });
  }

  /** Returns whether anything was changed. Pools go first, and a change to one makes its forks wait. */
  async function cycle(pools: readonly string[]): Promise<boolean> {
    const changed = new Set<string>();
    const found = surveys.flatMap((survey) =>
      survey.graph.repositories.map((repository) => ({ survey, repository })),
    );
    found.sort((a, b) => a.repository.stores.length - b.repository.stores.length);
    const allHomes = [...homes];
    work.left = [];
    for (const { survey, repository } of found) {
      current = repository.path;
      signal?.throwIfAborted();
      if ([current, ...repository.stores].some((folder) => changed.has(folder))) continue;
      const site = new Site(repository, formatOf(repository), survey, context);
      const isPool = pools.includes(current);
      if (site.faults.length + context.clones.length === 0) continue;
      const refusal = await admit(site, allHomes);
      if (refusal && !isPool && site.faults.length > 0)
        work.left.push({ repository: current, ...refusal });
      if (refusal) continue;
      try {
        if (await mend(site, isPool, work)) for (const folder of site.folders) changed.add(folder);
      } finally {
        if (!dryRun) site.folders.forEach(sweep);
      }
    }
    return changed.size > 0;
  }

  const asked = all ? { folders: [...paths] } : { paths: [...paths] };
  let report: ServerReport | undefined = await look(asked);
  // A damaged fork's pool gets its objects back first, so that the fork needs no copies of them.
  const stores = surveys.flatMap(({ graph, faults }) =>
    faults[0] ? [...graph.stores.keys()] : [],
  );
  const pools = [...new Set(stores.map(dirname))].filter((at) => !homes.has(at) && isGitFolder(at));
  const damaged = surveys.map(({ graph }) => graph.target.path).concat(pools);
  const again = all || pools.length > 0 ? { paths: damaged } : asked;
  try {
    if (pools.length > 0) await look(again);
    while (await cycle(pools)) {
      const latest = await look(again);
      report = again === asked ? latest : undefined;
    }
    signal?.throwIfAborted();
  } catch (error) {
    const reason = signal?.aborted ? 'it was cancelled' : describeError(error);
    work.left.push({ repository: current, message: `the repair stopped: ${reason}` });
    if (!dryRun) report = undefined;
  }
  report ??= await look(asked);
  return { ...work, report: all || paths.length > 1 ? report : report.repositories[0]! };
}

/** Rejects only for a wrong argument. A refusal or an error is among what is `left`. */
export async function repair(
  paths: readonly string[],
  options: RepairOptions = {},
): Promise<RepairResult> {
  for (const { kind, path } of options.all ? [] : paths.map(locate)) {
    if (kind !== 'repository') throw new UserError(`${path} is a ${kind}; give a repository`);
  }
  const clones = await Promise.all(
    (options.from ?? []).map((at) => readClones(at, options.signal)),
  );
  const scratch = await mkdtemp(join(tmpdir(), 'sha1scope-repair-'));
  const context = { ...options, clones: clones.flat(), scratch, started: new Date() };
  try {
    return await runCycles(paths, context);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
