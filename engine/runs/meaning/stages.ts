/** Where a kernel's time goes, in sentences. Each is left out where the figures do not bear it out. */
import { shippedCurve } from '../../../solver/shipped.ts';
import type { Point, Run, Stages } from '../schema.ts';
import { formatNanoseconds, formatPercent } from './figures.ts';
import { fastest, pointsOf, specOf } from './points.ts';
import { bestOf } from './recommend.ts';

export type Stage = keyof Stages;
/** A point whose time was split into stages. */
export type Split = Point & { stages: Stages };

/** In the order in which a block meets them. */
export const STAGES: readonly Stage[] = ['compress', 'prefix', 'tail', 'recompress'];
export const STAGE_NAMES = {
  compress: 'Compression',
  prefix: 'Prefix',
  tail: 'Tail',
  recompress: 'Recompression',
};

export const isSplit = (point: Point): point is Split => point.stages !== undefined;
export const totalTime = ({ stages }: Split): number =>
  STAGES.reduce((sum, stage) => sum + stages[stage], 0);

/** The thresholds for "about nothing", as shares of a block's time. Under heavy noise even a large stage can measure 0. */
const NEGLIGIBLE = 0.02;
const HEAVY_NOISE = 0.1;

/** Formats a stage's time. One within the noise is "about nothing", or is given with its ± noise. */
export function describeTime(time: number, point: Split): string {
  const { stageNoise = 0 } = point;
  if (time > stageNoise) return formatNanoseconds(time);
  const total = totalTime(point);
  if (time <= NEGLIGIBLE * total && stageNoise <= HEAVY_NOISE * total) return 'about nothing';
  return `${formatNanoseconds(time).replace(/\sns/, '')} ± ${formatNanoseconds(stageNoise)}`;
}

/** What counts as little, as a share of the blocks or of a block's time. */
const LITTLE = 0.1;
/** Simulated speeds this close count as equal, because a simulation's trace is short. */
const SIMULATED_TIE = 0.02;

/** How much longer a stage takes than in another kernel: 0 within the noise of the two, if both were timed. */
function moreTime(stage: Stage, point: Point, other: Point): number | undefined {
  if (!point.stages || !other.stages) return undefined;
  const more = point.stages[stage] - other.stages[stage];
  return Math.abs(more) > (point.stageNoise ?? 0) + (other.stageNoise ?? 0) ? more : 0;
}

/** Why a curve rises to its peak, and what it does then. The run's own counts and stages must show it. */
export function slopesOf(curve: readonly Point[], peak: Point): { rises?: string; after?: string } {
  const [first = peak, last = peak] = [curve[0], curve.at(-1)];
  // Only a simulated run has a peak with no interval.
  const slower = ({ interval, mibPerSec }: Point): boolean =>
    peak.interval
      ? (interval?.[1] ?? Infinity) < peak.interval[0]
      : mibPerSec < peak.mibPerSec * (1 - SIMULATED_TIE);
  const rises = (): string | undefined => {
    const saved = moreTime('tail', first, peak);
    if (!slower(first) || (saved ?? 1) <= 0) return undefined;
    const fewer = first.tailEntryCounted - peak.tailEntryCounted > LITTLE;
    if (fewer) return 'rises: fewer blocks reach the slow tail';
    return saved === undefined ? undefined : 'rises: the tail has less left to test';
  };
  const after = (): string | undefined => {
    if (slower(last)) {
      const costs = (moreTime('prefix', last, peak) ?? 1) > 0;
      return costs ? 'falls: more groups run on every block' : undefined;
    }
    const { stageNoise = 0, tailEntryCounted } = peak;
    const tail = isSplit(peak)
      ? (peak.stages.tail + stageNoise) / totalTime(peak)
      : tailEntryCounted;
    const level = last !== peak && tail <= LITTLE;
    return level ? 'levels off: little tail is left to save' : undefined;
  };
  return { rises: rises(), after: after() };
}

/** Why this budget wins, or by what it loses to the one that does. The first sentence is the answer. */
function standing(point: Point, run: Run): string[] {
  const pair = specOf(point.kernel);
  const best = bestOf(run, pair);
  const { stages, budget } = point;
  if (!best?.stages || !stages) return [];
  if (best === point) {
    const leader = fastest(pointsOf(run, pair));
    if (leader === point) return [`Budget ${budget} has the least total time of its kind.`];
    const lead = formatPercent(leader.mibPerSec / point.mibPerSec - 1);
    return [
      `Budget ${budget} ties for the least total time of its kind.`,
      `Budget ${leader.budget} measured ${lead} faster: too little to rely on.`,
    ];
  }
  const change = (stage: Stage): string => {
    const more = moreTime(stage, point, best);
    if (!more) return `the ${stage} is within noise`;
    return `the ${stage} takes ${formatNanoseconds(Math.abs(more))} ${more > 0 ? 'more' : 'less'}`;
  };
  return [
    `Against budget ${best.budget}, the best of its kind, ${change('prefix')} and ${change('tail')}.`,
  ];
}

function nextGroup(point: Point): string[] {
  const { nextGroup: next, stageNoise = 0, isa, budget } = point;
  if (budget >= shippedCurve(isa).length - 1) return ['The prefix holds every condition.'];
  if (!next) return [];
  const gain = next.saves - next.costs;
  const lean = gain > 0 ? 'it would pay' : 'it would not pay';
  const verdict = Math.abs(gain) <= stageNoise ? 'the difference is within noise' : lean;
  return [
    `One more group costs ${formatNanoseconds(next.costs)} in the prefix and saves ${formatNanoseconds(next.saves)} after it: ${verdict}.`,
  ];
}

function leftToGain(point: Point): string[] {
  if (!isSplit(point)) return [];
  const { stages, stageNoise = 0 } = point;
  const total = totalTime(point);
  const detection = total - stages.compress;
  const gain = `Left to gain, if detection were free: ${describeTime(detection, point)}`;
  if (detection <= stageNoise) return [`${gain}.`];
  const [first, second] = STAGES.slice(1).sort((a, b) => stages[b] - stages[a]);
  const clear = stages[first!] - stages[second!] > stageNoise;
  const largest = clear ? ` The largest part is the ${STAGE_NAMES[first!].toLowerCase()}.` : '';
  return [`${gain}, or ${formatPercent(detection / total, 0)} of the time.${largest}`];
}

/** Why a kernel's budget wins or loses, what one more group would do, and what is left to gain. */
export const explainStages = (point: Point, run: Run): string[] => [
  ...standing(point, run),
  ...nextGroup(point),
  ...leftToGain(point),
];
