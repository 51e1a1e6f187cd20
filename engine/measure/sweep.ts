/** Times many kernels against plain SHA-1 on one workload, and says which to use. */
import type { Kernel } from '../../native/kernels.ts';
import { shippedCurve, tailEntryForMessages } from '../../solver/index.ts';
import type { JobContext } from '../api/job.ts';
import { builtInKernel } from '../kernels.ts';
import {
  type Point,
  RUN_FORMAT,
  RUN_VERSION,
  type TuneRun,
  type WorkloadSummary,
} from '../runs/schema.ts';
import { candidates } from './candidates.ts';
import { describeMachine, productVersion } from './machine.ts';
import type { MeasureProgress, SweepOptions } from './options.ts';
import { recommend } from './recommend.ts';
import { rounds } from './rounds.ts';
import { Sampler } from './sampler.ts';
import { measureNoise, noiseWarnings, rounded, summarize } from './statistics.ts';
import { loadWorkload } from './workload.ts';

export const SWEEP_SECONDS = { quick: 14, thorough: 60 };

export function estimateSweep(options: SweepOptions): { seconds: number; kernels: number } {
  return {
    seconds: options.seconds ?? SWEEP_SECONDS[options.effort],
    kernels: candidates(options).length,
  };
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
  const predicted = kernels.map((kernel) => rounded(predictTailEntry(kernel, workload.summary)));
  const { seconds } = estimateSweep(options);
  const sampler = new Sampler(
    kernels.map((kernel) => kernel.id),
    seconds,
    signal,
  );

  const snapshot = (): TuneRun => {
    const points = kernels.flatMap(({ id, isa, budget }, index): Point[] => {
      const { samples, blocks, tailEntries } = sampler.kernels[index]!;
      if (samples.length === 0) return [];
      const tail = {
        tailEntryPredicted: predicted[index]!,
        tailEntryCounted: rounded(tailEntries / blocks),
      };
      return [{ kernel: id, isa, budget, ...tail, ...summarize(samples) }];
    });
    if (points.length === 0) signal.throwIfAborted();
    const plain = summarize(sampler.baseline.samples);
    const noise = measureNoise([plain, ...points], sampler.waiting);
    const warnings = [...workload.warnings, ...noiseWarnings(noise)];
    const recommended = recommend(points, builtInKernel().id);
    return { ...header, cancelled: signal.aborted, noise, warnings, recommended, plain, points };
  };

  await sampler.warmUp(workload);
  for await (const pace of rounds(seconds, signal, (round) => sampler.timeRound(round))) {
    progress({ ...pace, run: snapshot() });
  }
  return snapshot();
}
