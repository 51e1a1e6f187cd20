/** One run of the native reader over everything that a path stands for. */
import {
  type Checked,
  createGitReader,
  type Finding,
  type GitReader,
  type LooseFiles,
  type NewIndex,
  type ObjectFormat,
  type ReaderSettings,
} from '../../native/git.ts';
import { describeError } from '../errors.ts';
import { weightOf, type Inventory, type SizedPack } from './inventory.ts';
import { withLimitWorded } from './limits.ts';
import { LinkCheck } from './link-check.ts';
import type { Location } from './locate.ts';
import { reindexing } from './needs.ts';
import type { VerifyOptions } from './options.ts';
import { type Problem, sortProblems } from './problem.ts';
import { PROGRESS_MILLISECONDS, ProgressMeter } from './progress.ts';
import { noticesOf, summarize, verdictOf, type VerifyReport } from './report.ts';
import { loosePath } from './store.ts';

export interface Plan {
  readonly location: Location;
  readonly settings: ReaderSettings;
  /** Lists the files. It is called again if any of them vanishes. */
  readonly list: () => Promise<Inventory>;
  /** Whether the inventory's promises are checked. */
  readonly links?: boolean;
  readonly newIndex?: NewIndex;
}

/** Each `git gc` takes one more. */
const MOST_LISTINGS = 8;
/** Keeps each hand-over to the reader short. */
const LOOSE_BATCH = 20_000;

function isListed({ packs, loose }: Inventory): (finding: Finding) => boolean {
  const files = new Set(packs.flatMap(({ path, index }) => [path, index]));
  for (const { directory, ids } of loose) for (const id of ids) files.add(loosePath(directory, id));
  return ({ file }) => files.has(file);
}

class Verification {
  readonly reader: GitReader;
  readonly meter: ProgressMeter;
  readonly #plan: Plan;
  readonly #links: LinkCheck | undefined;
  readonly #packsSeen = new Set<string>();
  readonly #idsSeen = new Map<string, Set<string>>();
  readonly #formats = new Set<ObjectFormat>();
  readonly #notices: string[] = [];
  #problems: Problem[] = [];
  #vanished: Finding[] = [];
  #unlisted = 0;
  #cancelled = false;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.reader = createGitReader(plan.settings);
    this.meter = new ProgressMeter(this.reader);
    this.#links = plan.links ? new LinkCheck(this.reader) : undefined;
  }

  cancel(): void {
    this.#cancelled = true;
    this.reader.cancel();
  }

  release(): void {
    this.reader.release();
    this.#links?.release();
  }

  async run(): Promise<VerifyReport> {
    for (let listing = 1; ; listing++) {
      const inventory = await this.#plan.list();
      // What is listed again and yet would not open, such as a broken link, was not moved by git.
      if (this.#vanished.length > 0) this.#giveUpOn(this.#vanished.filter(isListed(inventory)));
      const isLast = listing === MOST_LISTINGS;
      try {
        await this.#checkNew(inventory);
        if (this.#vanished.length === 0) await this.#checkLinks(inventory, isLast);
      } catch (error) {
        // Such as a thread that could not be started for want of memory.
        const message = `the run could not go on: ${describeError(error)}`;
        this.#giveUpOn([{ kind: 'unchecked', message, file: this.#plan.location.path }]);
      }
      if (isLast) this.#giveUpOn(this.#vanished);
      if (this.#vanished.length === 0 || this.#cancelled) return this.#report(inventory);
    }
  }

  #giveUpOn(findings: readonly Finding[]): void {
    for (const finding of findings) this.#problems.push({ ...finding, kind: 'unchecked' });
    this.#links?.noteUnopened(findings);
    this.#vanished = [];
  }

  #notYetSeen({ packs, loose }: Inventory): (LooseFiles | SizedPack)[] {
    const batches = loose.flatMap((files) => {
      const seen = this.#idsSeen.get(files.directory) ?? new Set();
      this.#idsSeen.set(files.directory, seen);
      const ids = files.ids.filter((id) => !seen.has(id));
      for (const id of ids) seen.add(id);
      return Array.from({ length: Math.ceil(ids.length / LOOSE_BATCH) }, (_, batch) => ({
        ...files,
        ids: ids.slice(batch * LOOSE_BATCH, (batch + 1) * LOOSE_BATCH),
      }));
    });
    // A pack that has gained its index since is another matter to git.
    const newPacks = packs.filter(({ path, index }) => !this.#packsSeen.has(index ?? path));
    for (const { path, index } of newPacks) this.#packsSeen.add(index ?? path);
    return [...batches, ...newPacks];
  }

  async #checkNew(inventory: Inventory): Promise<void> {
    const tasks = this.#notYetSeen(inventory);
    for (const files of tasks) this.meter.expect(weightOf(files));
    for (const files of tasks) {
      if (this.#cancelled) return;
      this.meter.startTask(weightOf(files));
      await ('ids' in files ? this.#checkLoose(files) : this.#checkPack(files));
    }
  }

  async #checkLoose(files: LooseFiles): Promise<void> {
    const table = this.#links?.tableOf(files.directory);
    const checked = await this.reader.checkLoose({ ...files, table });
    this.#links?.note(files.directory, checked.findings);
    this.#record(checked);
  }

  async #checkPack(files: SizedPack): Promise<void> {
    const table = this.#links?.tableOf(files.store);
    const checked = await this.reader.checkPack({ ...files, table }, this.#plan.newIndex);
    if (!files.inRepository || files.index !== undefined) {
      this.#links?.note(files.store, checked.findings);
      const withRemedy = (finding: Finding): Finding & Pick<Problem, 'remedy'> =>
        finding.kind === 'corrupt' && finding.file === files.index
          ? { ...finding, remedy: reindexing(files.path) }
          : finding;
      return this.#record({ ...checked, findings: checked.findings.map(withRemedy) });
    }
    // git never serves a pack that has no index, so damage in one harms nothing.
    const findings = checked.findings.filter(
      ({ kind, offset }) => kind !== 'corrupt' && (kind !== 'unchecked' || offset === undefined),
    );
    if (findings.length < checked.findings.length) {
      this.#notices.push(`${files.path} is not a whole, sound pack, and is ignored as litter.`);
    }
    this.#record({ findings, unlisted: 0 });
  }

  async #checkLinks(inventory: Inventory, isLast: boolean): Promise<void> {
    if (!this.#links || this.#cancelled) return;
    const { problems, findings, unlisted } = await this.#links.run(inventory, this.#problems);
    // If a file has moved, the next listing brings a walk that gets further.
    const isFinal = isLast || !findings.some(({ kind }) => kind === 'vanished');
    if (isFinal) this.#problems = problems;
    this.#record({ findings, unlisted: isFinal ? unlisted : 0 });
  }

  #record({ format, findings, unlisted }: Checked): void {
    if (format) this.#formats.add(format);
    this.#unlisted += unlisted;
    for (const finding of findings) {
      const { kind } = finding;
      if (kind === 'vanished') this.#vanished.push(finding);
      else this.#problems.push({ ...finding, kind });
    }
  }

  #report(inventory: Inventory): VerifyReport {
    const { location } = this.#plan;
    const { kind, path } = location;
    const { kernel, contents, threads, inflater } = this.#plan.settings;
    if (this.#cancelled) {
      const message = 'the run was cancelled before everything was checked';
      this.#problems.push({ kind: 'unchecked', message, file: path });
    }
    const problems = sortProblems([...inventory.problems, ...this.#problems.map(withLimitWorded)]);
    const { objects, bytesHashed, ...statistics } = this.reader.statistics();
    const objectFormat = inventory.format ?? [...this.#formats][0] ?? 'sha1';
    for (const notice of this.#notices) inventory.notices.add(notice);
    const { promises } = inventory;
    const report = {
      verdict: verdictOf(problems),
      objectFormat,
      objects,
      bytesHashed,
      seconds: this.meter.seconds,
      problems,
      unlistedProblems: this.#unlisted,
      notices: noticesOf(inventory, this.#formats.add(objectFormat)),
      cancelled: this.#cancelled,
      kind,
      path,
      ...('quarantine' in location && location.quarantine && { quarantine: location.quarantine }),
      refs: promises.length > 0 ? promises.reduce((sum, { tips }) => sum + tips.length, 0) : null,
      packs: inventory.packs.length,
      looseObjects: inventory.loose.reduce((sum, { ids }) => sum + ids.length, 0),
      kernel,
      contents,
      threads,
      inflater,
      statistics,
    };
    return { ...report, summary: summarize(report, inventory.derived) };
  }
}

export async function runVerification(
  plan: Plan,
  { signal, onProgress }: Pick<VerifyOptions, 'signal' | 'onProgress'>,
): Promise<VerifyReport> {
  const verification = new Verification(plan);
  const cancel = (): void => verification.cancel();
  // An exception from the caller's callback must reject the promise, not escape from a timer.
  const thrown: unknown[] = [];
  const tell = (): void => {
    try {
      if (thrown.length === 0) onProgress?.(verification.meter.read());
    } catch (error) {
      thrown.push(error);
      cancel();
    }
  };
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  const timer = setInterval(tell, PROGRESS_MILLISECONDS);
  try {
    tell();
    const report = await verification.run();
    if (!report.cancelled) {
      verification.meter.finish();
      tell();
    }
    if (thrown.length > 0) throw thrown[0];
    return report;
  } finally {
    clearInterval(timer);
    verification.release();
    signal?.removeEventListener('abort', cancel);
  }
}
