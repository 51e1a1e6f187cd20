/**
 * Collects a sweep's samples. On a shared machine one sample can be a fifth off, and telling the
 * best kernels apart takes hundreds. The slopes of the curve need no such care. So after a first
 * look at everything, a round times each kernel once and those near the lead many times.
 */
import { type Messages, timeTrials, type Trial } from '../../native/timing.ts';
import { builtInKernel } from '../kernels.ts';
import { divide } from './messages.ts';
import { MIB } from './options.ts';
import { FEWEST_ROUNDS, shuffled } from './rounds.ts';
import { median } from './statistics.ts';
import type { Workload } from './workload.ts';

/** Long enough for a sleeping core to reach its working clock. */
const WARM_UP_MILLISECONDS = 150;
/** The error of a median falls with the number of samples, not with their length. */
export const SAMPLE_SECONDS = 0.0007;
const FIRST_LOOK_ROUNDS = 3;
/** A contender's best sample in the first look is at least this much of the best of all. */
const CONTENDING = 0.8;
/** Few, so that even on a busy machine most of the time is left for the contenders. */
const PLANNED_ROUNDS = 10;
/** How many times a round visits each contender. */
const LAPS = { min: 2, max: 32 };

export interface Series {
  readonly kernel: string;
  readonly mode: Trial['mode'];
  /** MiB/s. */
  readonly samples: number[];
  /** Counted over one whole pass of the workload. */
  blocks: number;
  tailEntries: number;
}

function newSeries(kernel: string, mode: Trial['mode']): Series {
  return { kernel, mode, samples: [], blocks: 0, tailEntries: 0 };
}

export class Sampler {
  /** The fastest compression function here, with no detection. */
  readonly baseline = newSeries(builtInKernel().id, 'plain');
  readonly kernels: readonly Series[];
  readonly #seconds: number;
  readonly #signal: AbortSignal;
  /** The workload, in the stretches that a kernel's samples take in turn. */
  #parts: Messages[] = [];
  #contenders: Series[] = [];
  #laps = 1;
  #spent = { seconds: 0, wallSeconds: 0 };

  constructor(kernels: readonly string[], seconds: number, signal: AbortSignal) {
    this.kernels = kernels.map((kernel) => newSeries(kernel, 'detect'));
    this.#seconds = seconds;
    this.#signal = signal;
  }

  /** The share of the time so far in which something else had the core. */
  get waiting(): number {
    return Math.max(1 - this.#spent.seconds / this.#spent.wallSeconds, 0);
  }

  /** Wakes the core, pages in every kernel's code, and learns how much data makes a sample. */
  async warmUp({ messages, summary }: Workload): Promise<void> {
    const pilot: Trial = { kernel: this.baseline.kernel, mode: 'detect', messages };
    const end = performance.now() + WARM_UP_MILLISECONDS;
    let passSeconds = Infinity;
    do {
      const [outcome] = await timeTrials([pilot], this.#signal);
      this.#signal.throwIfAborted();
      passSeconds = Math.min(passSeconds, outcome!.seconds);
    } while (performance.now() < end);
    const data = messages.data.subarray(0, 16 * 1024);
    const start = { data, lengths: Uint32Array.of(data.length) };
    await timeTrials(
      this.kernels.map(({ kernel, mode }) => ({ kernel, mode, messages: start })),
      this.#signal,
    );

    // One stretch of a user's data does not stand for another, so there a sample is a whole pass.
    const uniform = summary.kind === 'random' || summary.kind === 'crowded';
    const wanted = Math.ceil(passSeconds / SAMPLE_SECONDS);
    this.#parts = divide(messages, uniform ? Math.min(wanted, FEWEST_ROUNDS) : 1);
  }

  async timeRound(round: number): Promise<void> {
    if (round === FIRST_LOOK_ROUNDS) this.#pickContenders();
    const others = shuffled(this.kernels.filter((series) => !this.#contenders.includes(series)));
    const order = Array.from({ length: this.#laps }, (_, lap) => {
      const visits = [...this.#contenders, ...others.filter((_, at) => at % this.#laps === lap)];
      // The baseline leads the first round, so that even a run cut short there has one.
      return round === 0 ? [this.baseline, ...visits] : shuffled([this.baseline, ...visits]);
    }).flat();

    const visits = new Map(order.map((series) => [series, series.samples.length]));
    const trials = order.map((series): Trial => {
      const visit = visits.get(series)!;
      visits.set(series, visit + 1);
      // Neighbours get different stretches, so that none finds the last one's branches learnt.
      const part = (visit + this.kernels.indexOf(series) + 1) % this.#parts.length;
      return { kernel: series.kernel, mode: series.mode, messages: this.#parts[part]! };
    });
    for (const [index, outcome] of (await timeTrials(trials, this.#signal)).entries()) {
      const series = order[index]!;
      series.samples.push(trials[index]!.messages.data.length / MIB / outcome.seconds);
      this.#spent.seconds += outcome.seconds;
      this.#spent.wallSeconds += outcome.wallSeconds;
      if (series.samples.length > this.#parts.length) continue;
      series.blocks += outcome.blocks;
      series.tailEntries += outcome.tailEntries;
    }
  }

  /** Once and for all: a kernel that joined later would not meet the same noise as the rest. */
  #pickContenders(): void {
    const best = ({ samples }: Series): number => Math.max(...samples);
    const bar = Math.max(...this.kernels.map(best)) * CONTENDING;
    this.#contenders = this.kernels.filter((series) => best(series) >= bar);

    const mibASample = this.#parts[0]!.data.length / MIB;
    const lapSeconds = (all: readonly Series[]): number =>
      all.reduce((sum, { samples }) => sum + mibASample / median(samples), 0);
    const spare = (this.#seconds * (1 - this.waiting)) / PLANNED_ROUNDS - lapSeconds(this.kernels);
    const laps = Math.floor(spare / lapSeconds([this.baseline, ...this.#contenders]));
    this.#laps = Math.min(Math.max(laps, LAPS.min), LAPS.max);
  }
}
