/** One run of the native reader over everything that a path stands for. */
import { join } from 'node:path';
import {
  type Checked,
  createGitReader,
  type Finding,
  type GitReader,
  type LooseFiles,
  type ObjectFormat,
  type ReaderSettings,
} from '../../native/git.ts';
import { weightOf, type Inventory, type SizedPack } from './inventory.ts';
import type { Location } from './locate.ts';
import type { VerifyOptions } from './options.ts';
import { PROGRESS_MILLISECONDS, ProgressMeter } from './progress.ts';
import {
  noticesOf,
  type Problem,
  sortProblems,
  summarize,
  verdictOf,
  type VerifyReport,
} from './report.ts';

export interface Plan {
  readonly location: Location;
  readonly settings: ReaderSettings;
  /** Lists the files. It is called again if any of them vanishes. */
  readonly list: () => Promise<Inventory>;
  /** A file to create with the pack's index. */
  readonly newIndex?: string;
}

/** Each `git gc` takes one more. */
const MOST_LISTINGS = 8;
/** Keeps each hand-over to the reader short. */
const LOOSE_BATCH = 20_000;

const loosePath = (directory: string, id: string): string =>
  join(directory, id.slice(0, 2), id.slice(2));

function isListed({ packs, loose }: Inventory): (finding: Finding) => boolean {
  const files = new Set(packs.flatMap(({ path, index }) => [path, index]));
  for (const { directory, ids } of loose) for (const id of ids) files.add(loosePath(directory, id));
  return ({ file }) => files.has(file);
}

class Verification {
  readonly reader: GitReader;
  readonly meter: ProgressMeter;
  readonly #plan: Plan;
  readonly #packsSeen = new Set<string>();
  readonly #idsSeen = new Map<string, Set<string>>();
  readonly #formats = new Set<ObjectFormat>();
  readonly #problems: Problem[] = [];
  #vanished: Finding[] = [];
  #unlisted = 0;
  #cancelled = false;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.reader = createGitReader(plan.settings);
    this.meter = new ProgressMeter(this.reader);
  }

  cancel(): void {
    this.#cancelled = true;
    this.reader.cancel();
  }

  async run(): Promise<VerifyReport> {
    for (let listing = 1; ; listing++) {
      const inventory = await this.#plan.list();
      // What is listed again and yet would not open, such as a broken link, was not moved by git.
      if (this.#vanished.length > 0) this.#giveUpOn(this.#vanished.filter(isListed(inventory)));
      await this.#checkNew(inventory);
      if (listing === MOST_LISTINGS) this.#giveUpOn(this.#vanished);
      if (this.#vanished.length === 0 || this.#cancelled) return this.#report(inventory);
    }
  }

  #giveUpOn(findings: readonly Finding[]): void {
    for (const finding of findings) this.#problems.push({ ...finding, kind: 'unchecked' });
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
    const newPacks = packs.filter(({ path }) => !this.#packsSeen.has(path));
    for (const { path } of newPacks) this.#packsSeen.add(path);
    return [...batches, ...newPacks];
  }

  async #checkNew(inventory: Inventory): Promise<void> {
    const tasks = this.#notYetSeen(inventory);
    for (const files of tasks) this.meter.expect(weightOf(files));
    for (const files of tasks) {
      if (this.#cancelled) return;
      this.meter.startTask(weightOf(files));
      this.#record(
        await ('ids' in files
          ? this.reader.checkLoose(files)
          : this.reader.checkPack(files, this.#plan.newIndex)),
      );
    }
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
    const { kind, path } = this.#plan.location;
    const { kernel, contents, threads, inflater } = this.#plan.settings;
    if (this.#cancelled) {
      const message = 'the run was cancelled before everything was checked';
      this.#problems.push({ kind: 'unchecked', message, file: path });
    }
    const problems = sortProblems([...inventory.problems, ...this.#problems]);
    const { objects, bytesHashed, ...statistics } = this.reader.statistics();
    const objectFormat = inventory.format ?? [...this.#formats][0] ?? 'sha1';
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
      packs: inventory.packs.length,
      looseObjects: inventory.loose.reduce((sum, { ids }) => sum + ids.length, 0),
      kernel,
      contents,
      threads,
      inflater,
      statistics,
    };
    return { ...report, summary: summarize(report) };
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
    signal?.removeEventListener('abort', cancel);
  }
}
