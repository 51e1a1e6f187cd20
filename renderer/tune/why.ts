/** Sentences about timed kernels. Each is left out where the figures do not bear it out. */
import type { Point, Run } from '../../engine/runs/schema.ts';
import { shippedCurve } from '../../solver/index.ts';
import { formatPercent } from '../kit/index.ts';
import { specOf } from '../measurement/index.ts';
import { bestOf, pointsOf } from './points.ts';
import { describeTime, formatNanoseconds, type Stage, STAGES, totalTime } from './stages.ts';

/** As a share of blocks, or of a block's time. */
const LITTLE = 0.1;
/** A simulation's short trace leaves this much to chance. */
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
    const { stages, stageNoise = 0, tailEntryCounted } = peak;
    const tail = stages ? (stages.tail + stageNoise) / totalTime(stages) : tailEntryCounted;
    const level = last !== peak && tail <= LITTLE;
    return level ? 'levels off: little tail is left to save' : undefined;
  };
  return { rises: rises(), after: after() };
}

/** Why this budget wins, or by what it loses to the one that does. The first sentence is the answer. */
export function standing(point: Point, run: Run): string[] {
  const pair = specOf(point.kernel);
  const best = bestOf(run, pair);
  const { stages, budget } = point;
  if (!best?.stages || !stages) return [];
  if (best === point) {
    const [fastest = point] = pointsOf(run, pair).sort((a, b) => b.mibPerSec - a.mibPerSec);
    if (fastest === point) return [`Budget ${budget} has the least total time of its kind.`];
    const lead = formatPercent(fastest.mibPerSec / point.mibPerSec - 1);
    return [
      `Budget ${budget} ties for the least total time of its kind.`,
      `Budget ${fastest.budget} measured ${lead} faster: too little to rely on.`,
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

export function nextGroup(point: Point): string[] {
  const { nextGroup: next, stageNoise = 0, isa, budget } = point;
  if (budget >= shippedCurve(isa).length - 1) return ['The prefix holds every condition.'];
  if (!next) return [];
  const amount = (time: number): string =>
    time < 0.005 ? 'about nothing' : formatNanoseconds(time);
  const gain = next.saves - next.costs;
  const lean = gain > 0 ? 'it would pay' : 'it would not pay';
  const verdict = Math.abs(gain) <= stageNoise ? 'the difference is within noise' : lean;
  return [
    `One more group costs ${amount(next.costs)} in the prefix and saves ${amount(next.saves)} after it: ${verdict}.`,
  ];
}

export function leftToGain(point: Point): string[] {
  const { stages, stageNoise = 0 } = point;
  if (!stages) return [];
  const total = totalTime(stages);
  const detection = total - stages.compress;
  const gain = `Left to gain, if detection were free: ${describeTime(detection, point)}`;
  if (detection <= stageNoise) return [`${gain}.`];
  const [first, second] = STAGES.slice(1).sort((a, b) => stages[b.key] - stages[a.key]);
  const clear = stages[first!.key] - stages[second!.key] > stageNoise;
  const largest = clear ? ` The largest part is the ${first!.name.toLowerCase()}.` : '';
  return [`${gain}, or ${formatPercent(detection / total, 0)} of the time.${largest}`];
}
