/** Times many kernels against plain SHA-1 on one workload, and says which to use. */
import type { Kernel } from '../../native/kernels.ts';
import { type Messages, timeTrials, type Trial } from '../../native/timing.ts';
import { shippedCurve, tailEntryForMessages } from '../../solver/index.ts';
import type { JobContext } from '../api/job.ts';
import { builtInKernel } from '../kernels.ts';
import { type Point, RUN_FORMAT, RUN_VERSION, type TuneRun } from '../runs/schema.ts';
import type { WorkloadSummary } from '../runs/schema.ts';
import { candidates } from './candidates.ts';
import { describeMachine, productVersion } from './machine.ts';
import { divide } from './messages.ts';
import { type MeasureProgress, MIB, type SweepOptions } from './options.ts';
import { recommend } from './recommend.ts';
import { FEWEST_ROUNDS, rounds, shuffled } from './rounds.ts';
import { measureNoise, noiseWarnings, rounded, summarize } from './statistics.ts';
import { loadWorkload } from './workload.ts';

export const SWEEP_SECONDS = { quick: 11, thorough: 60 };
/** Long enough for a sleeping core to reach its working clock. */
const WARM_UP_MILLISECONDS = 150;
/** A sample should be short, so that most escape the scheduler altogether. */
const SAMPLE_SECONDS = 0.004;

interface Series {
  readonly trial: Trial;
  readonly samples: number[];
  blocks: number;
  tailEntries: number;
}

function newSeries(trial: Trial): Series {
  return { trial, samples: [], blocks: 0, tailEntries: 0 };
}

/** The fastest compression function here, with no detection. */
export function plainTrial(): Trial {
  return { kernel: builtInKernel().id, mode: 'plain' };
}

export function estimateSweep(options: SweepOptions): { seconds: number; kernels: number } {
  return {
    seconds: options.seconds ?? SWEEP_SECONDS[options.effort],
    kernels: candidates(options).length,
  };
}

/**
 * Wakes the core and pages in every kernel's code. Returns the stretches of the workload that
 * rounds take in turn: just one, unless a whole pass is too slow to be a sample.
 */
async function warmUp(all: Messages, trials: Trial[], signal: AbortSignal): Promise<Messages[]> {
  const pilot: Trial = { kernel: builtInKernel().id, mode: 'detect' };
  const end = performance.now() + WARM_UP_MILLISECONDS;
  let passSeconds = Infinity;
  do {
    const [outcome] = await timeTrials(all, [pilot], signal);
    passSeconds = Math.min(passSeconds, outcome?.seconds ?? 0);
  } while (performance.now() < end && !signal.aborted);
  const start = all.data.subarray(0, 16 * 1024);
  await timeTrials({ data: start, lengths: Uint32Array.of(start.length) }, trials, signal);
  return divide(all, Math.min(Math.floor(passSeconds / SAMPLE_SECONDS) || 1, FEWEST_ROUNDS));
}

function predictTailEntry({ isa, budget }: Kernel, workload: WorkloadSummary): number {
  return workload.kind === 'random'
    ? tailEntryForMessages(isa, budget, workload.messageBytes)
    : shippedCurve(isa)[budget]!.tailEntry;
}

/** When aborted, resolves with what has been timed, or rejects if that is nothing. */
export async function sweep(
  options: SweepOptions,
  { signal, progress }: JobContext<MeasureProgress<TuneRun>>,
): Promise<TuneRun> {
  const kernels = candidates(options);
  const workload = await loadWorkload(options.workload, signal);
  const machine = describeMachine();
  const header = {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    kind: 'tune',
    name: options.name ?? machine.cpu,
    createdAt: new Date().toISOString(),
    productVersion: productVersion(),
    effort: options.effort,
    machine,
    workload: workload.summary,
  } as const;
  const baseline = newSeries(plainTrial());
  const contenders = kernels.map((kernel) => ({
    ...newSeries({ kernel: kernel.id, mode: 'detect' }),
    kernel,
    predicted: predictTailEntry(kernel, workload.summary),
  }));

  const snapshot = (): TuneRun => {
    const timed = contenders.filter(({ samples }) => samples.length > 0);
    if (timed.length === 0) signal.throwIfAborted();
    const plain = summarize(baseline.samples);
    const points = timed.map(({ kernel, predicted, tailEntries, blocks, samples }): Point => ({
      kernel: kernel.id,
      isa: kernel.isa,
      budget: kernel.budget,
      tailEntryPredicted: rounded(predicted),
      tailEntryCounted: rounded(tailEntries / blocks),
      ...summarize(samples),
    }));
    const noise = measureNoise([plain, ...points]);
    const warnings = [...workload.warnings, ...noiseWarnings(noise)];
    const recommended = recommend(points, builtInKernel());
    return { ...header, cancelled: signal.aborted, noise, warnings, recommended, plain, points };
  };

  const trialsOf = (series: Series[]): Trial[] => series.map(({ trial }) => trial);
  const parts = await warmUp(workload.messages, trialsOf(contenders), signal);
  const timeRound = async (round: number): Promise<void> => {
    // The baseline leads the first round, so that even a run cut short there has one.
    const order =
      round === 0 ? [baseline, ...shuffled(contenders)] : shuffled([baseline, ...contenders]);
    const part = parts[round % parts.length]!;
    for (const [index, outcome] of (await timeTrials(part, trialsOf(order), signal)).entries()) {
      const series = order[index]!;
      series.samples.push(part.data.length / MIB / outcome.seconds);
      if (round >= parts.length) continue; // each block is counted once
      series.blocks += outcome.blocks;
      series.tailEntries += outcome.tailEntries;
    }
  };
  for await (const pace of rounds(estimateSweep(options).seconds, signal, timeRound)) {
    progress({ ...pace, run: snapshot() });
  }
  return snapshot();
}
