/** What may be said of a run. Headlines, tables and saved charts all take their words from here. */
import type { MeasureProgress } from '../../engine/measure/options.ts';
import type { Machine, Run, Throughput } from '../../engine/runs/schema.ts';
import { type KernelSpec, parseKernelId } from '../../solver/index.ts';
import {
  type About,
  formatDate,
  formatPercent,
  formatRange,
  formatTimeLeft,
} from '../kit/index.ts';

/** Every id in a run, and in the engine's list, is a whole one. */
export function specOf(kernel: string): KernelSpec {
  return parseKernelId(kernel) as KernelSpec;
}

export function cpuOf({
  cpu,
  cpuModel,
  simulated,
}: Pick<Machine, 'cpu' | 'cpuModel' | 'simulated'>): string {
  return `${simulated ? 'Simulated ' : ''}${cpu}${cpuModel ? ` (${cpuModel})` : ''}`;
}

/** Older runs do not give the model. */
export function sameCpu(one: Machine, other: Machine | undefined): boolean {
  return (
    !one.simulated && one.cpu === other?.cpu && (one.cpuModel ?? other.cpuModel) === other.cpuModel
  );
}

export function aboutRun(run: Run): About {
  return {
    Run: run.name === run.machine.cpu ? undefined : run.name,
    Workload: run.workload.description,
    CPU: cpuOf(run.machine),
    Compiler: run.machine.compiler,
    [run.machine.simulated ? 'Simulated' : 'Measured']:
      `${formatDate(run.createdAt)}${run.cancelled ? ', stopped early' : ''}`,
    Noise: run.noise.level === 'high' ? `high (±${formatPercent(run.noise.spread)})` : undefined,
  };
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

export interface Ratio {
  value: number;
  /** From the far ends of both intervals. */
  interval: [number, number];
}

/** Undefined unless both speeds have the samples for an interval. */
export function ratioOf(one: Throughput, other: Throughput): Ratio | undefined {
  if (!one.interval || !other.interval) return undefined;
  return {
    value: one.mibPerSec / other.mibPerSec,
    interval: [one.interval[0] / other.interval[1], one.interval[1] / other.interval[0]],
  };
}

/** 94%, or 3.41 from 1 up. The ends of a range take the unit of the ratio. */
function figures(values: readonly number[], { value }: Ratio): string {
  if (value < 0.995) return `${values.map((each) => (each * 100).toFixed(0)).join('–')}%`;
  return `${values.map((each) => each.toFixed(each < 9.995 ? 2 : 1)).join('–')} times`;
}

export function ratioRange(ratio: Ratio): string {
  return figures(ratio.interval, ratio);
}

/** Whether the samples show which of the two is faster. */
export function isDecided({ interval: [low, high] }: Ratio): boolean {
  return low > 1 || high < 1;
}

/** "3.41 times as fast as" or "94% as fast as". Where neither is clearly faster, the whole range. */
export function asFastAs(ratio: Ratio): string {
  return `${isDecided(ratio) ? figures([ratio.value], ratio) : ratioRange(ratio)} as fast as`;
}
