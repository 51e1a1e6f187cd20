/**
 * Collects the samples of a sweep or a benchmark. On a shared machine one sample can be a fifth off, and telling the
 * best kernels apart takes hundreds. The slopes of the curve need no such care. So after a first
 * look at everything, a round times each kernel once and those near the lead many times.
 */
import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import {
  LibraryFault,
  type Messages,
  threadSeconds,
  type Timed,
  timeTrials,
  type Trial,
} from '../../native/timing.ts';
import { range, sum } from '../../solver/bits.ts';
import type { Failure } from '../runs/schema.ts';
import { cut, divide, primer } from './messages.ts';
import { MIB } from './options.ts';
import { FEWEST_ROUNDS, shuffled } from './rounds.ts';
import { CUTS, type CutShares } from './stages.ts';
import { median } from './statistics.ts';
import type { Workload } from './workload.ts';

/** The warm-up is long enough for a sleeping core to reach its working clock. */
const WARM_UP_MILLISECONDS = 150;
/** The length of a sample. It is short because a median's error falls with the number of samples, not their length. */
export const SAMPLE_SECONDS = 0.0007;
/** The fewest messages in a sample of many. With fewer, a wide kernel would spend much of it with lanes empty. */
const MESSAGES_A_SAMPLE = 256;
/** The rounds that time everything once, before the contenders are picked. */
const FIRST_LOOK_ROUNDS = 3;
/** A series is a contender if its best sample in those rounds reaches this share of the best in its library. */
const CONTENDING = 0.8;
/** The rounds that the time is divided into. They are few, so that most of the time is left for the contenders. */
const PLANNED_ROUNDS = 10;
/** How many times a round visits each contender. */
const VISITS = { min: 2, max: 32 };
/** The part of a round that is kept for pinned series, and the least that the leaders get. */
const SHARES = { pinned: 0.2, leaders: 0.2 };
/** How many trials of stages fit in a sample. A stage is a small difference of two times, so they are timed close together. */
const CUTS_A_SAMPLE = 4;
/** Stages are timed on the first visits to a kernel, and then on one in so many. */
const STAGED_VISITS = { first: 16, every: 2 };

/** Native code, or with `algorithm` one of the runtime's hash functions. */
export type Code = Timed & { readonly algorithm?: string };

/** The samples of one kernel, plan, rival or hash function. */
export interface Series {
  readonly timed: Code;
  /** Gives the messages of its next sample, in place of a stretch of the workload. */
  next?: () => Messages;
  /** Whether it is a contender however slow it is, and has a share of the time kept for it. */
  readonly pinned: boolean;
  /** MiB/s. */
  readonly samples: number[];
  /** The times of its cuts. Undefined unless its stages are to be timed. */
  readonly cuts: CutShares[] | undefined;
  /** Counted over one whole pass of the workload. */
  blocks: number;
  tailEntries: number;
  /** Why it was dropped, if it was. */
  fault?: string;
}

export function newSeries(timed: Code, { pinned = false, staged = false } = {}): Series {
  return { timed, pinned, samples: [], cuts: staged ? [] : undefined, blocks: 0, tailEntries: 0 };
}

export const failuresOf = (all: readonly { name: string; fault?: string }[]): Failure[] =>
  all.flatMap(({ name, fault }) => (fault ? [{ name, reason: fault }] : []));

type Timing = Record<'seconds' | 'wallSeconds' | 'blocks' | 'tailEntries', number>;

/** One turn of a series. */
interface Visit {
  readonly series: Series;
  readonly sample: Trial;
  /** If its stages are timed: the whole kernel, which may be the sample itself, and then its cuts. */
  readonly stages: readonly Trial[];
}

/** The outcome of each trial that finished. The runtime's hashes follow the native code, on the event loop. */
async function timeAll(
  trials: readonly (Trial & Code)[],
  signal: AbortSignal,
): Promise<Map<Trial, Timing>> {
  const native = trials.filter(({ algorithm }) => !algorithm);
  const outcomes = await timeTrials(native, signal);
  const finished = new Map<Trial, Timing>(outcomes.map((outcome, at) => [native[at]!, outcome]));
  for (const trial of trials) {
    if (!trial.algorithm) continue;
    await setImmediate();
    if (signal.aborted) break;
    const { data, lengths } = trial.messages;
    const start = threadSeconds();
    let offset = 0;
    for (const length of lengths) hash(trial.algorithm, data.subarray(offset, (offset += length)));
    const seconds = threadSeconds() - start;
    finished.set(trial, { seconds, wallSeconds: seconds, blocks: 0, tailEntries: 0 });
  }
  return finished;
}

export class Sampler {
  readonly #all: readonly Series[];
  readonly #seconds: number | undefined;
  readonly #signal: AbortSignal;
  /** The workload, in the stretches that a kernel's samples take in turn. */
  #parts: Messages[] = [];
  /** The same for the trials of stages. */
  #shortParts: Messages[] = [];
  /** For the contenders: how many times a round visits each. */
  #visits = new Map<Series, number>();
  #spent = { seconds: 0, wallSeconds: 0 };

  /**
   * The first series leads the first round, so that even a run cut short there has it. `seconds` is
   * the time to share out among the contenders. Without it, every round visits each series once.
   */
  constructor(all: readonly Series[], seconds: number | undefined, signal: AbortSignal) {
    this.#all = all;
    this.#seconds = seconds;
    this.#signal = signal;
  }

  /** The share of the time so far in which something else had the core. */
  get waiting(): number {
    return Math.max(1 - this.#spent.seconds / this.#spent.wallSeconds, 0);
  }

  /** Wakes the core, and learns from `pilot` how much data makes a sample. */
  async warmUp({ messages, summary }: Workload, pilot: Timed): Promise<void> {
    const end = performance.now() + WARM_UP_MILLISECONDS;
    let passSeconds = Infinity;
    do {
      const [outcome] = await timeTrials([{ ...pilot, messages }], this.#signal);
      this.#signal.throwIfAborted();
      passSeconds = Math.min(passSeconds, outcome!.seconds);
    } while (performance.now() < end);

    // One stretch of a user's data does not stand for another, so there a sample is a whole pass.
    const uniform = summary.kind === 'random' || summary.kind === 'crowded';
    const filling = summary.many ? Math.floor(summary.messages / MESSAGES_A_SAMPLE) : Infinity;
    const wanted = Math.min(Math.ceil(passSeconds / SAMPLE_SECONDS), FEWEST_ROUNDS, filling);
    this.#parts = divide(messages, uniform ? Math.max(wanted, 1) : 1);
    this.#shortParts = this.#parts;
    if (!uniform || summary.many) return;
    const count = this.#parts.length * CUTS_A_SAMPLE;
    const longest = Math.min(summary.messageBytes, 64 * Math.ceil(summary.bytes / count / 64));
    this.#shortParts = divide(cut(messages.data, longest), count);
  }

  /** If a library fails, its series is dropped and the round starts again. */
  async timeRound(round: number): Promise<void> {
    if (round === FIRST_LOOK_ROUNDS && this.#seconds !== undefined)
      this.#pickContenders(this.#seconds);
    const visits = this.#planVisits(round);
    const messages = primer(this.#parts[0] ?? visits[0]!.sample.messages);
    const primers = this.#live().map(({ timed }) => ({ ...timed, messages }));
    const trials = visits.flatMap(({ sample, stages }) =>
      shuffled([...new Set([sample, ...stages])]),
    );
    try {
      const finished = await timeAll([...primers, ...trials], this.#signal);
      for (const visit of visits) this.#record(visit, finished);
    } catch (error) {
      if (!(error instanceof LibraryFault)) throw error;
      const { library, kernel } = error.trial;
      const failed = ({ timed }: Series): boolean =>
        timed.library === library && timed.kernel === kernel;
      this.#live().find(failed)!.fault = error.message;
      await this.timeRound(round);
    }
  }

  #live(): Series[] {
    return this.#all.filter(({ fault }) => !fault);
  }

  #planVisits(round: number): Visit[] {
    const live = this.#live();
    // A series gets a random moment in each equal part of the round, so its visits are spread evenly.
    const moments = live.flatMap((series) => {
      const count = this.#visits.get(series) ?? 1;
      return range(count).map((part) => ({ series, at: (part + Math.random()) / count }));
    });
    if (round === 0) moments[0]!.at = -1;
    const order = moments.sort((a, b) => a.at - b.at).map(({ series }) => series);

    const planned = new Map(live.map((series) => [series, series.samples.length]));
    return order.map((series) => {
      const visit = planned.get(series)!;
      planned.set(series, visit + 1);
      // Neighbouring series get different stretches of data, so that none finds the branch predictor trained by the last.
      const turn = visit + this.#all.indexOf(series);
      const on = (parts: Messages[], part: number, mode = series.timed.mode): Trial => ({
        ...series.timed,
        mode,
        messages: series.next?.() ?? parts[part % parts.length]!,
      });
      const sample = on(this.#parts, turn);
      const staged = visit < STAGED_VISITS.first || visit % STAGED_VISITS.every === 0;
      if (!series.cuts || !staged) return { series, sample, stages: [] };
      const short = this.#shortParts;
      const first = short === this.#parts ? turn : (turn + 1) * CUTS_A_SAMPLE;
      const whole = short === this.#parts ? sample : on(short, first);
      const cuts = CUTS.map((mode, at) => on(short, first + 1 + at, mode));
      return { series, sample, stages: [whole, ...cuts] };
    });
  }

  #record({ series, sample, stages }: Visit, finished: ReadonlyMap<Trial, Timing>): void {
    if (![sample, ...stages].every((trial) => finished.has(trial))) return;
    const speed = (trial: Trial): number =>
      trial.messages.data.length / MIB / finished.get(trial)!.seconds;
    const [whole, ...cuts] = stages;
    if (whole) series.cuts!.push(cuts.map((trial) => speed(whole) / speed(trial)));
    series.samples.push(speed(sample));

    const outcome = finished.get(sample)!;
    this.#spent.seconds += outcome.seconds;
    this.#spent.wallSeconds += outcome.wallSeconds;
    if (series.samples.length > this.#parts.length) return;
    series.blocks += outcome.blocks;
    series.tailEntries += outcome.tailEntries;
  }

  /** Picks the contenders once. A kernel that joined later would not meet the same noise as the rest. */
  #pickContenders(seconds: number): void {
    const live = this.#live();
    const best = ({ samples }: Series): number => Math.max(...samples);
    const detecting = live.filter(({ timed }) => timed.mode === 'detect');
    const lead = ({ library }: Timed): number =>
      Math.max(...detecting.filter(({ timed }) => timed.library === library).map(best));
    const pinned = live.filter((series) => series.pinned);
    const rest = live.filter((series) => !series.pinned);
    const leaders = rest.filter((series) => best(series) >= lead(series.timed) * CONTENDING);
    const others = rest.filter((series) => !leaders.includes(series));

    const mibASample = this.#parts[0]!.data.length / MIB;
    const stagesCost = this.#shortParts === this.#parts ? CUTS.length : 1;
    const onceEach = (all: readonly Series[], stagedShare: number): number =>
      sum(all, ({ samples, cuts }) => {
        const mib = mibASample * (cuts ? 1 + stagesCost * stagedShare : 1);
        return mib / median(samples);
      });
    const roundSeconds = (seconds * (1 - this.waiting)) / PLANNED_ROUNDS;
    const visitsIn = (seconds: number, all: readonly Series[]): number => {
      const fitting = Math.floor(seconds / onceEach(all, 1 / STAGED_VISITS.every));
      return Math.min(Math.max(fitting, VISITS.min), VISITS.max);
    };
    const spare = roundSeconds * (1 - SHARES.pinned) - onceEach(others, 1);
    const ofLeaders = visitsIn(Math.max(spare, roundSeconds * SHARES.leaders), leaders);
    const ofPinned = visitsIn(roundSeconds * SHARES.pinned, pinned);
    for (const series of leaders) this.#visits.set(series, ofLeaders);
    for (const series of pinned) this.#visits.set(series, ofPinned);
  }
}
