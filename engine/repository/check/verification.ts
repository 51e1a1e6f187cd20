/** The shared state of one verification, and the scheduling of its threads. */
import { Semaphore } from 'async-mutex';
import {
  createGitReader,
  type GitReader,
  type NewIndex,
  type ReaderSettings,
  type ReaderStatistics,
} from '../../../native/git.ts';
import { readerSettings, type VerifyOptions } from '../options.ts';
import { ProgressMeter } from './progress.ts';

/** Starts `job` once its share of the threads is free. `weight` is the bytes that it will read. */
type Scheduler = (weight: number, job: (threads: number) => Promise<void>) => Promise<void>;

/** A store gets a thread for each this many bytes. Smaller ones run side by side. */
const BYTES_PER_THREAD = 4 * 2 ** 20;
const PROGRESS_MILLISECONDS = 100;

/** Shares threads by weight. A walk of links has weight 0 and goes first, since its end lets an object table be freed. */
export function sharing(threads: number): Scheduler {
  const free = new Semaphore(threads);
  return (weight, job) => {
    const share = Math.min(threads, Math.max(1, Math.ceil(weight / BYTES_PER_THREAD)));
    return free.runExclusive(() => job(share), share, weight === 0 ? 1 : 0);
  };
}

/** The work that was done for one store or one path. Waiting for a thread is no part of it. */
export class Account {
  readonly statistics: ReaderStatistics[] = [];
  seconds = 0;

  async spend<Result>(job: () => Result | Promise<Result>): Promise<Result> {
    const started = performance.now();
    const result = await job();
    this.seconds += (performance.now() - started) / 1000;
    return result;
  }
}

/** What all the paths of one call share: settings, threads, progress and cancelling. */
export class Verification {
  readonly options: VerifyOptions;
  readonly settings: ReaderSettings;
  readonly meter = new ProgressMeter();
  /** The index to write for a lone pack, if that is sound. */
  newIndex: NewIndex | undefined;
  /** With one path there is nothing to run side by side, so each job has all threads. */
  isForOne = false;
  readonly #schedule: Scheduler;
  readonly #thrown: unknown[] = [];
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;

  constructor(options: VerifyOptions) {
    this.options = options;
    this.settings = readerSettings(options);
    this.#schedule = sharing(this.settings.threads);
  }

  /** Lends `job` a reader of its own, and adds what that did to `account`. */
  withReader(weight: number, account: Account, job: (reader: GitReader) => Promise<void>) {
    return this.#schedule(this.isForOne ? Infinity : weight, async (threads) => {
      if (this.signal.aborted) return;
      const reader = createGitReader({ ...this.settings, threads });
      this.meter.startTask(reader, 0);
      try {
        await account.spend(() => job(reader));
      } finally {
        account.statistics.push(reader.statistics());
        this.meter.retire(reader);
        reader.release();
      }
    });
  }

  readonly #cancel = (): void => {
    this.#controller.abort();
    for (const reader of this.meter.tasks.keys()) reader.cancel();
  };

  /** Runs one of the caller's callbacks. An exception from it cancels the verification and rejects its promise. */
  call(callback: () => void): void {
    try {
      if (this.#thrown.length === 0) callback();
    } catch (error) {
      this.#thrown.push(error);
      this.#cancel();
    }
  }

  /** Runs `job`, and meanwhile obeys the caller's signal and reports progress. */
  async watch(job: () => Promise<void>): Promise<void> {
    const { signal, onProgress } = this.options;
    const tell = (isLast = false): void => this.call(() => onProgress?.(this.meter.read(isLast)));
    if (signal?.aborted) this.#cancel();
    signal?.addEventListener('abort', this.#cancel);
    const timer = setInterval(tell, PROGRESS_MILLISECONDS);
    try {
      tell();
      await job();
      if (!this.signal.aborted) tell(true);
      if (this.#thrown.length > 0) throw this.#thrown[0];
    } finally {
      clearInterval(timer);
      signal?.removeEventListener('abort', this.#cancel);
    }
  }
}
