/** The shared state of one verification, and the scheduling of its threads. */
import { Semaphore } from 'async-mutex';
import {
  createGitReader,
  type GitReader,
  type ReaderSettings,
  type ReaderStatistics,
} from '../../../native/git.ts';
import type { VerifyOptions } from '../options.ts';
import { PROGRESS_MILLISECONDS, ProgressMeter } from './progress.ts';

/** Starts `job` once its share of the threads is free. `weight` is the bytes that it will read. */
type Scheduler = (weight: number, job: (threads: number) => Promise<void>) => Promise<void>;

/** A store gets a thread for each this many bytes. Smaller ones run side by side. */
const BYTES_PER_THREAD = 4 * 2 ** 20;

/** Shares threads by weight. A walk has none and goes first, since its end frees an object table and hashing adds one. */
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
  readonly settings: ReaderSettings;
  readonly meter = new ProgressMeter();
  /** With one path there is nothing to run side by side, so each job has all threads. */
  isForOne = false;
  readonly #schedule: Scheduler;
  readonly #readers = new Set<GitReader>();
  readonly #thrown: unknown[] = [];
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;

  constructor(settings: ReaderSettings) {
    this.settings = settings;
    this.#schedule = sharing(settings.threads);
  }

  get cancelled(): boolean {
    return this.signal.aborted;
  }

  /** Lends `job` a reader of its own, and adds what that did to `account`. */
  withReader(
    weight: number,
    account: Account,
    job: (reader: GitReader) => Promise<void>,
  ): Promise<void> {
    return this.#schedule(this.isForOne ? Infinity : weight, async (threads) => {
      if (this.cancelled) return;
      const reader = createGitReader({ ...this.settings, threads });
      this.#readers.add(reader);
      try {
        this.meter.startTask(reader, 0);
        await account.spend(() => job(reader));
      } finally {
        account.statistics.push(reader.statistics());
        this.meter.retire(reader);
        this.#readers.delete(reader);
        reader.release();
      }
    });
  }

  readonly cancel = (): void => {
    this.#controller.abort();
    for (const reader of this.#readers) reader.cancel();
  };

  /** Runs one of the caller's callbacks. An exception from it cancels the verification and rejects its promise. */
  call(callback: () => void): void {
    try {
      if (this.#thrown.length === 0) callback();
    } catch (error) {
      this.#thrown.push(error);
      this.cancel();
    }
  }

  /** Runs `job`, and meanwhile obeys the signal and reports progress. */
  async watch<Result>(
    { signal, onProgress }: Pick<VerifyOptions, 'signal' | 'onProgress'>,
    job: () => Promise<Result>,
  ): Promise<Result> {
    const tell = (): void => this.call(() => onProgress?.(this.meter.read()));
    if (signal?.aborted) this.cancel();
    signal?.addEventListener('abort', this.cancel);
    const timer = setInterval(tell, PROGRESS_MILLISECONDS);
    try {
      tell();
      const result = await job();
      if (!this.cancelled) {
        this.meter.finish();
        tell();
      }
      if (this.#thrown.length > 0) throw this.#thrown[0];
      return result;
    } finally {
      clearInterval(timer);
      signal?.removeEventListener('abort', this.cancel);
    }
  }
}
