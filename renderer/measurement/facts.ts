/** How the views label a run, its progress and its end. */
import type { MeasureProgress } from '../../engine/measure/options.ts';
import { factsOf } from '../../engine/runs/meaning/index.ts';
import type { Run, Throughput } from '../../engine/runs/schema.ts';
import { sentence } from '../api/index.ts';
import { formatRange, formatTimeLeft } from '../kit/format.ts';
import { notify } from '../kit/index.ts';
import { refreshRuns, reportNoise } from '../shell/index.ts';

export function aboutRun(run: Run): Record<string, string | undefined> {
  return { Run: run.name === run.machine.cpu ? undefined : run.name, ...factsOf(run) };
}

/** Marks a title or a label if the run is simulated, as in "Throughput, simulated". */
export function marked(label: string, run: Run): string {
  return run.machine.simulated ? `${label}, simulated` : label;
}

/** Describes a job's progress for the status bar. */
export function describeProgress(progress: Partial<MeasureProgress<Run>>) {
  const { fraction, secondsLeft, step, stepSeconds } = progress;
  const left = secondsLeft === undefined ? undefined : formatTimeLeft(secondsLeft);
  return { fraction, detail: step ? `${step}, ${stepSeconds} s` : left };
}

/** Tells every view of a run that has just been measured, and the user if it could not be saved. */
export function announceRun({ run, notice }: { run: Run; notice?: string }): void {
  refreshRuns();
  reportNoise(run.noise);
  if (notice) notify(sentence(notice), 'warning');
}

export function intervalText({ interval }: Throughput): string {
  return interval ? formatRange(interval) : 'too few samples';
}
