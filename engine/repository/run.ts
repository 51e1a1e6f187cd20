/** What the verifications of one run share: its threads, its progress and its cancellation. */
import {
  createGitReader,
  type GitReader,
  type ReaderSettings,
  type ReaderStatistics,
} from '../../native/git.ts';
import type { VerifyOptions } from './options.ts';
import { PROGRESS_MILLISECONDS, ProgressMeter } from './progress.ts';

/** Starts `job` when it has some of the run's threads. `weight` is the bytes that it will read. */
export type Scheduler = (weight: number, job: (threads: number) => Promise<void>) => Promise<void>;

export class Run {
  readonly settings: ReaderSettings;
  readonly meter = new ProgressMeter();
  readonly #schedule: Scheduler;
  readonly #readers = new Set<GitReader>();
  readonly #thrown: unknown[] = [];
  readonly #controller = new AbortController();
  readonly signal: AbortSignal = this.#controller.signal;

  /** By default each job has all threads at once. */
  constructor(settings: ReaderSettings, schedule: Scheduler = (_, job) => job(settings.threads)) {
    this.settings = settings;
    this.#schedule = schedule;
  }

  get cancelled(): boolean {
    return this.signal.aborted;
  }

  /** Lends `job` a reader of its own, and adds what that did to `statistics`. */
  withReader(
    weight: number,
    statistics: ReaderStatistics[],
    job: (reader: GitReader) => Promise<void>,
  ): Promise<void> {
    return this.#schedule(weight, async (threads) => {
      if (this.cancelled) return;
      const reader = createGitReader({ ...this.settings, threads });
      this.#readers.add(reader);
      try {
        await job(reader);
      } finally {
        statistics.push(reader.statistics());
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

  /** Calls the caller back. An exception from there ends the run and rejects its promise. */
  call(callback: () => void): void {
    try {
      if (this.#thrown.length === 0) callback();
    } catch (error) {
      this.#thrown.push(error);
      this.cancel();
    }
  }

  /** Does `job`, and meanwhile heeds the signal and tells of its progress. */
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
