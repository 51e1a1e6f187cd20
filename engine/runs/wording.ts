/** A run's figures and findings in words, for the terminal and for reports alike. */
import { ratioOf } from '../measure/statistics.ts';
import type { Machine, Point, Run, Throughput } from './schema.ts';
import { recommendedPoint } from './summary.ts';

const NEGLIGIBLE_SHARE = 0.02;

/** As the app rounds it: three significant digits, and no whole digit lost. */
export function figure(value: number): string {
  return Math.abs(value) >= 100 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

export function percent(fraction: number, digits = 1): string {
  return `${(fraction * 100).toFixed(digits)}%`;
}

/** Its median, its interval and its share of plain SHA-1. */
export function speedCells({ mibPerSec, interval }: Throughput, plain: Throughput): string[] {
  const range = interval?.map(figure).join(' to ') ?? '-';
  return [figure(mibPerSec), range, percent(mibPerSec / plain.mibPerSec)];
}

export function pointLabel({ name, kernel }: Point): string {
  return name === undefined ? kernel : `${name} (${kernel})`;
}

export function rivalLabel({ name, detects }: { name: string; detects?: boolean }): string {
  return detects === false ? `${name} (no detection)` : name;
}

export function cpuOf({
  cpu,
  cpuModel,
  simulated,
}: Pick<Machine, 'cpu' | 'cpuModel' | 'simulated'>): string {
  return `${simulated ? 'Simulated ' : ''}${cpu}${cpuModel ? ` (${cpuModel})` : ''}`;
}

export function compilerOf({ machine: { compiler, shippedCompiler } }: Run): string {
  return shippedCompiler ? `${compiler} (as shipped: ${shippedCompiler})` : compiler;
}

/** What a reader must know before trusting the figures. The run may be another machine's. */
export function caveatsOf({ cancelled, failures = [], warnings }: Run): string[] {
  return [
    ...(cancelled ? ['The run was stopped early.'] : []),
    ...failures.map(({ name, reason }) => `Not timed: ${name}, since ${reason}.`),
    ...warnings.map((warning) => warning.replace('This machine is noisy', 'The machine was noisy')),
  ];
}

/** Nothing without intervals, and no winner where they overlap. */
function timesAsFast(who: string, one: Throughput, other: Throughput, than: string): string[] {
  const { ratio, interval } = ratioOf(one, other);
  if (!interval) return [];
  const digits = (value: number): string => value.toFixed(2);
  const decided = interval[0] > 1 || interval[1] < 1;
  const range = `${interval.map(digits).join(' to ')}${decided ? '' : ': within noise'}`;
  return [`${who} is ${digits(ratio)} times as fast as ${than} (${range}).`];
}

/** To follow the advice: how the recommended kernel and the user's plans stand against what else was in the rounds. */
export function comparisonsOf(run: Run): string[] {
  const best = recommendedPoint(run);
  if (!best) return [];
  const ofPlan = (plan: Point): string[] =>
    timesAsFast(`The plan ${plan.name ?? ''}`, plan, best, best.kernel);
  return [
    ...(run.rivals ?? []).flatMap((rival) =>
      timesAsFast(
        'It',
        best,
        rival,
        rival.detects ? rival.name : `${rival.name} with no detection`,
      ),
    ),
    ...(best.shipped
      ? timesAsFast(
          `Built with ${run.machine.compiler}, it`,
          best,
          best.shipped,
          'the shipped build',
        )
      : []),
    ...run.points.filter(({ plan }) => plan).flatMap(ofPlan),
  ];
}

/** Where a kernel's time goes, and what is left to gain. */
export function explainStages({ stages, stageNoise = 0, nextGroup }: Point): string[] {
  if (!stages) return [];
  const ns = (time: number): string => `${time.toFixed(2)} ns`;
  const { compress, prefix, tail, recompress } = stages;
  const check = prefix + tail + recompress;
  // On a noisy machine, a stage that is lost in the noise need not be small.
  const negligible = Math.min(stageNoise, (compress + check) * NEGLIGIBLE_SHARE);
  const cost = (time: number): string => (time <= negligible ? 'about nothing' : ns(time));
  return [
    `In each block, compression takes ${ns(compress)}, the prefix ${cost(prefix)}, the tail ${cost(tail)} and recompression ${cost(recompress)}, each give or take ${ns(stageNoise)}.`,
    ...(nextGroup
      ? [
          `Around this budget, one more group costs ${ns(nextGroup.costs)} and saves ${ns(nextGroup.saves)}.`,
        ]
      : []),
    check > stageNoise
      ? `With no check at all, a block would take ${percent(check / (compress + check))} less time.`
      : 'The whole check is lost in the noise.',
  ];
}

export const STAGE_HEADER = ['Compress', 'Prefix', 'Tail', 'Recompress'];

export function stageCells({ stages }: Point): string[] {
  if (!stages) return STAGE_HEADER.map(() => '-');
  return [stages.compress, stages.prefix, stages.tail, stages.recompress].map((ns) =>
    ns.toFixed(2),
  );
}
