/** How the views label a run and its progress. */
import type { MeasureProgress } from '../../engine/measure/options.ts';
import { factsOf } from '../../engine/runs/meaning/index.ts';
import type { Run, Throughput } from '../../engine/runs/schema.ts';
import { type About, formatRange, formatTimeLeft } from '../kit/index.ts';

export function aboutRun(run: Run): About {
  return { Run: run.name === run.machine.cpu ? undefined : run.name, ...factsOf(run) };
}

/** For a title or a label, such as "Throughput, simulated". */
export function marked(label: string, run: Run | undefined): string {
  return run?.machine.simulated ? `${label}, simulated` : label;
}

/** For the status bar. */
export function describeProgress({
  fraction,
  secondsLeft,
  step,
  stepSeconds,
}: MeasureProgress<Run>) {
  return { fraction, detail: step ? `${step}, ${stepSeconds} s` : formatTimeLeft(secondsLeft) };
}

export function intervalText({ interval }: Throughput): string {
  return interval ? formatRange(interval) : 'too few samples';
}
