/**
 * Repairs in cycles. Each cycle verifies afresh, and then runs in each repository the first stage that changes
 * anything, so that no step acts on faults that an earlier one has outdated.
 */
import { dirname, join } from 'node:path';
import { describeError, UserError } from '../../errors.ts';
import { mkdtemp, rmSync, statSync } from '../../file-system.ts';
import { tmpdir } from '../../paths.ts';
import type { Survey } from '../check/repository.ts';
import type { Fault } from '../faults.ts';
import { isIn, statIfThere } from '../snapshot/files.ts';
import type { Repository } from '../snapshot/graph.ts';
import { isGitFolder, locate } from '../snapshot/locate.ts';
import type { Places } from '../snapshot/search.ts';
import { type ServerProgress, type ServerReport, verifyAll, type VerifyReport } from '../verify.ts';
import { type Clone, readClones, witnessOf } from './clones.ts';
import { formatOf, mendConfig } from './config.ts';
import { lackOfRoom, sweep } from './disk.ts';
import { giveUp } from './give-up.ts';
import { mendAlternates, mendDerived, mendLayout } from './layout.ts';
import { compareRefs, isNoted } from './names.ts';
import { mendLoose, mendMissing } from './objects.ts';
import { damagedPacks, mendLostPacks, mendPacks } from './packs.ts';
import { mendRefs } from './refs.ts';
import { type Choices, Site, type Task } from './site.ts';
import { mendIndexes } from './staging.ts';
import { mendIds, mendStorage } from './storage.ts';

export interface RepairOptions extends Choices {
  onProgress?: ((progress: ServerProgress) => void) | undefined;
  onStep?: ((step: Entry) => void) | undefined;
}

/** A step that was done, or something that is left to the user together with the command that would do it. */
export type Entry = { repository: string; message: string; command?: string | undefined };
export type RepairResult = { steps: Entry[]; left: Entry[]; report: VerifyReport | ServerReport };

type Stage = (site: Site) => Iterable<Task> | AsyncIterable<Task>;
const OBJECT_STAGES: Stage[] = [mendPacks, mendLoose, mendLostPacks, mendMissing];
const REF_STAGES: Stage[] = [mendIds, mendRefs, compareRefs];
const LAST_STAGES: Stage[] = [mendIndexes, giveUp, mendDerived, mendAlternates];
const STAGES = [
  mendConfig,
  mendLayout,
  ...OBJECT_STAGES,
  mendStorage,
  ...REF_STAGES,
  ...LAST_STAGES,
];

/** Each repository with its faults. A submodule's git folder may lie in its superproject's, and forks share stores. */
function repositoriesIn({ graph: { repositories }, faults }: Survey): [Repository, Fault[]][] {
  const ownerOf = (file: string): Repository | undefined =>
    repositories.findLast(
      ({ path, format }) => isIn(path, file) || isIn(format?.refsFolder ?? path, file),
    );
  const isOf = (repository: Repository, fault: Fault): boolean =>
    'holder' in fault
      ? fault.holder === repository.path
      : ownerOf(fault.file) === repository ||
        repository.stores.some((store) => isIn(store, fault.file));
  return repositories.map((each) => [each, faults.filter((fault) => isOf(each, fault))]);
}

class Repair {
  readonly #steps: Entry[] = [];
  #left: Entry[] = [];
  /** What the last verification found, and the repository that is being worked on. */
  #surveys: Survey[] = [];
  #current = '';
  /** Every repository that was seen, and those of them that only lend objects to the others. */
  readonly #homes = new Set<string>();
  #pools: string[] = [];
  readonly #started = new Date();
  readonly #options: RepairOptions;
  readonly #clones: readonly Clone[];

  constructor(options: RepairOptions, clones: readonly Clone[]) {
    [this.#options, this.#clones] = [options, clones];
  }

  async run(paths: readonly string[], scratch: string): Promise<RepairResult> {
    const { all, dryRun, signal } = this.#options;
    const asked = all ? { folders: [...paths] } : { paths: [...paths] };
    let report = await this.#look(asked);
    // Damaged forks' pools are repaired too, and first, so that the forks need no copies of what the pool gets back.
    const stores = this.#surveys.flatMap(({ graph, faults }) =>
      faults.length > 0 ? [...graph.stores.keys()] : [],
    );
    this.#pools = [...new Set(stores.map((store) => dirname(store)))].filter(
      (path) => !this.#homes.has(path) && isGitFolder(path),
    );
    const targets = this.#surveys.map(({ graph }) => graph.target.path).concat(this.#pools);
    const again = all || this.#pools.length > 0 ? { paths: targets } : asked;
    let isCurrent = true;
    try {
      if (this.#pools.length > 0) await this.#look(again);
      while (await this.#cycle(scratch))
        [report, isCurrent] = [await this.#look(again), again === asked];
      signal?.throwIfAborted();
    } catch (error) {
      const reason = signal?.aborted ? 'it was cancelled' : describeError(error);
      this.#left.push({ repository: this.#current, message: `the repair stopped: ${reason}` });
      isCurrent = !!dryRun;
    }
    if (!isCurrent) report = await this.#look(asked);
    return {
      steps: this.#steps,
      left: this.#left,
      report: all || paths.length > 1 ? report : report.repositories[0]!,
    };
  }

  /** Verifies, and keeps the surveys to work on. Under `--all` it skips verified repositories with no `lost-refs` file. */
  #look(places: Places): Promise<ServerReport> {
    const { signal, onProgress } = this.#options;
    this.#surveys = [];
    const onSurvey = (survey: Survey, { verdict }: VerifyReport): void => {
      const homes = survey.graph.repositories.map(({ path }) => path);
      for (const home of homes) this.#homes.add(home);
      if (!places.folders || verdict !== 'verified' || homes.some(isNoted))
        this.#surveys.push(survey);
    };
    return verifyAll(places, { signal, onProgress, onSurvey });
  }

  /** Runs one cycle, and returns whether it changed anything. Pools go first, and a change to one makes its forks wait. */
  async #cycle(scratch: string): Promise<boolean> {
    const changed = new Set<string>();
    const found = this.#surveys
      .flatMap(repositoriesIn)
      .sort(([a], [b]) => a.stores.length - b.stores.length);
    this.#left = [];
    for (const [repository, faults] of found) {
      this.#current = repository.path;
      this.#options.signal?.throwIfAborted();
      if ([repository.path, ...repository.stores].some((each) => changed.has(each))) continue;
      if (faults.length + this.#clones.length === 0) continue;
      const site = new Site(repository, formatOf(repository), faults, {
        ...this.#options,
        scratch,
        started: this.#started,
      });
      const isPool = this.#pools.includes(site.home);
      const refusal = await this.#admit(site);
      if (refusal && !isPool && faults.length > 0)
        this.#left.push({ repository: site.home, ...refusal });
      if (refusal) continue;
      try {
        if (await this.#mend(site, isPool ? OBJECT_STAGES : STAGES))
          for (const folder of site.folders) changed.add(folder);
      } finally {
        if (!this.#options.dryRun) site.folders.forEach(sweep);
      }
    }
    return changed.size > 0;
  }

  /** Gives the site the clones that share its history, or says why it must not be touched. */
  async #admit(site: Site): Promise<Task | undefined> {
    for (const folder of site.folders.filter(statIfThere)) {
      const { uid } = statSync(folder);
      const command = `sudo -u '#${uid}' ${site.again()}`;
      if (uid !== (process.getuid?.() ?? uid))
        return { message: `refused, as ${folder} belongs to another user`, command };
    }
    const named = new Set(site.named.concat(site.missing.map(({ need }) => need.oid)));
    const isKnown = (id: string): boolean => named.has(id) || site.stored.has(id);
    const clones: Clone[] = [];
    for (const clone of this.#clones) {
      // A shared tip shows a shared history at once, without listing the objects of either side.
      const isCurrent = [...clone.refs.values()].some((id) => named.has(id));
      if (isCurrent || (await clone.history()).some(isKnown)) clones.push(clone);
    }
    site.sources = clones.map(({ git }) => git);
    site.witnesses = clones.flatMap((clone) => witnessOf(clone, site.home, [...this.#homes]));
    // The history is not known while a pack has no sound index or reftables no list, which are mended first.
    const isUnlisted =
      site.of('reftable-list').length > 0 ||
      site.missing.some(({ need }) => need.invisibleCopy) ||
      site.of('stored').some(({ file }) => file.endsWith('.idx'));
    const hasHistory = () => named.size > 0 || site.stored.size > 0;
    if (this.#clones.length > 0 && clones.length === 0 && !isUnlisted && hasHistory()) {
      return {
        message:
          'refused, as no clone that was given shares its history; give one that does, or none',
      };
    }
    // A killed repair's temporary files may be what fills the disk, so they are removed before the room is checked.
    if (!this.#options.dryRun) site.folders.forEach(sweep);
    const packs = damagedPacks(site).filter(statIfThere);
    const lack = lackOfRoom(
      packs[0] ?? site.home,
      packs.reduce((sum, pack) => sum + statSync(pack).size, 0),
    );
    return lack && site.faults.length > 0 ? { message: `refused, as ${lack}` } : undefined;
  }

  /** Does the first stage that changes anything, and says whether there was one. A dry run lists all. */
  async #mend(site: Site, stages: readonly Stage[]): Promise<boolean> {
    const { dryRun, signal, onStep } = this.#options;
    const [repository, steps, left] = [site.home, this.#steps.length, this.#left.length];
    const done = new Set(this.#steps.map((step) => step.repository === repository && step.message));
    // Nothing else can be judged in a repository whose config git refuses.
    for (const stage of site.isMisread && !dryRun
      ? stages.filter((each) => each === mendConfig)
      : stages) {
      // A ref may only seem lost while a stack of reftables is damaged, or a file cannot be read.
      if (
        REF_STAGES.includes(stage) &&
        site.of('reftable', 'reftable-list', 'unreadable').length > 0
      )
        continue;
      for await (const { message, run, command } of stage(site)) {
        signal?.throwIfAborted();
        if (!run) this.#left.push({ repository, message, command });
        // No step is done twice, so the cycles come to an end.
        if (!run || done.size === done.add(message).size) continue;
        if (!dryRun && (await run()) === false) continue;
        this.#steps.push({ repository, message });
        onStep?.({ repository, message });
      }
      if (this.#steps.length > steps && !dryRun) return true;
    }
    const [fault] = site.faults.filter(({ type }) => type !== 'stray-reflog');
    if (fault && stages === STAGES && this.#steps.length === steps && this.#left.length === left) {
      this.#left.push({
        repository,
        message: `a repair cannot mend what the report says of ${fault.file}`,
      });
    }
    return false;
  }
}

/** Rejects only for a wrong argument. A refusal or an error is among what is `left`. */
export async function repair(
  paths: readonly string[],
  options: RepairOptions = {},
): Promise<RepairResult> {
  for (const { kind, path } of options.all ? [] : paths.map(locate)) {
    if (kind !== 'repository') throw new UserError(`${path} is a ${kind}; give a repository`);
  }
  const clones: Clone[] = [];
  for (const path of options.from ?? []) clones.push(...(await readClones(path, options.signal)));
  const scratch = await mkdtemp(join(tmpdir(), 'sha1scope-repair-'));
  try {
    return await new Repair(options, clones).run(paths, scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
