/** One kernel for a whole fleet, and whether two runs really differ. */
import { type Isa, ISAS, parseKernelId } from '../../solver/kernel-id.ts';
import { fastest, TIE } from '../measure/recommend.ts';
import { FEWEST_USEFUL_SAMPLES } from '../measure/statistics.ts';
import type { Point, Run } from './schema.ts';
import { recommendedPoint, type RunSummary, summarizeRun } from './summary.ts';

export interface FleetChoice {
  readonly isa: Isa;
  readonly kernel: string;
  readonly worstLoss: number;
  /** For each run, the speed lost against its best kernel of this ISA. Null where it has none. */
  readonly losses: readonly (number | null)[];
  /** The worst loss against each run's best kernel of any ISA, for choosing between ISAs. */
  readonly worstLossOverall: number;
}

/** A run against the first one, each with its recommended kernel and as a share of plain SHA-1. */
export interface Difference {
  /** An index into `runs`. */
  readonly run: number;
  /** The change in that share: 0.02 is from 90% to 92%. */
  readonly change: number;
  readonly verdict: 'real' | 'noise' | 'unknown';
}

export interface Comparison {
  readonly runs: readonly RunSummary[];
  readonly best: readonly FleetChoice[];
  readonly differences: readonly Difference[];
  readonly warnings: readonly string[];
}

const loss = (point: Point, rivals: readonly Point[]): number =>
  1 - point.mibPerSec / fastest(rivals).mibPerSec;

/** Only a kernel that every run with this ISA has timed can be chosen: nothing is interpolated. */
function chooseForFleet(runs: readonly Run[], isa: Isa): FleetChoice | undefined {
  const curves = runs.map((run) => run.points.filter((point) => point.isa === isa));
  const choices = (curves.find((curve) => curve.length > 0) ?? []).flatMap(({ kernel }) => {
    const points = curves.map((curve) => curve.find((point) => point.kernel === kernel));
    if (curves.some((curve, index) => curve.length > 0 && !points[index])) return [];
    const losses = points.map((point, index) => (point ? loss(point, curves[index]!) : null));
    const overall = points.map((point, index) => (point ? loss(point, runs[index]!.points) : 0));
    const worstLoss = Math.max(...losses.map((each) => each ?? 0));
    return [{ isa, kernel, worstLoss, losses, worstLossOverall: Math.max(...overall) }];
  });
  return choices.toSorted((a, b) => a.worstLoss - b.worstLoss)[0];
}

/** The interval takes the worst case of both medians, since whole runs vary more than rounds do. */
function shareOfPlain(run: Run): { share: number; low: number; high: number; count: number } {
  const { mibPerSec, interval, samples } = recommendedPoint(run);
  return {
    share: mibPerSec / run.plain.mibPerSec,
    low: interval[0] / run.plain.interval[1],
    high: interval[1] / run.plain.interval[0],
    count: samples.length,
  };
}

function judge(first: Run, other: Run): Omit<Difference, 'run'> {
  const [a, b] = [shareOfPlain(first), shareOfPlain(other)];
  const change = b.share - a.share;
  if (Math.min(a.count, b.count) < FEWEST_USEFUL_SAMPLES) return { change, verdict: 'unknown' };
  // A busy neighbour slows detection more than plain SHA-1, so noise can shift a whole run.
  const margin = Math.max(TIE, first.noise.spread, other.noise.spread);
  const apart = Math.max(a.low, b.low) > Math.min(a.high, b.high) * (1 + margin);
  return { change, verdict: apart ? 'real' : 'noise' };
}

function compressions({ points }: Run): string {
  const names = new Set(points.map(({ kernel }) => parseKernelId(kernel)?.compress ?? ''));
  return [...names].sort().join(' and ');
}

const SHOULD_MATCH: Record<string, (run: Run) => string> = {
  workloads: (run) => run.workload.description,
  compilers: (run) => run.machine.compiler,
  'sha1scope versions': (run) => run.productVersion,
  'compression functions': compressions,
};

const DOUBTFUL: Record<string, (run: Run) => boolean> = {
  'Cancelled before the end': (run) => run.cancelled,
  'Measured on a noisy machine': (run) => run.noise.level === 'high',
};

function cautions(runs: readonly Run[]): string[] {
  const mismatches = Object.entries(SHOULD_MATCH).flatMap(([what, describe]) => {
    const values = [...new Set(runs.map(describe))];
    return values.length > 1 ? [`The ${what} differ: ${values.join('; ')}.`] : [];
  });
  const doubts = Object.entries(DOUBTFUL).flatMap(([doubt, applies]) => {
    const numbers = runs.flatMap((run, index) => (applies(run) ? [index + 1] : []));
    return numbers.length > 0 ? [`${doubt}: run ${numbers.join(', run ')}.`] : [];
  });
  return [...mismatches, ...doubts];
}

export function compareRuns(runs: readonly Run[]): Comparison {
  const isas = ISAS.filter((isa) => runs.some((run) => run.points.some((at) => at.isa === isa)));
  const best = isas.flatMap((isa) => chooseForFleet(runs, isa) ?? []);
  const unanswered = isas.filter((isa) => !best.some((choice) => choice.isa === isa));
  return {
    runs: runs.map(summarizeRun),
    best,
    differences: runs.slice(1).map((run, index) => ({ run: index + 1, ...judge(runs[0]!, run) })),
    warnings: [
      ...cautions(runs),
      ...unanswered.map((isa) => `No ${isa} kernel was timed in all of the runs that have ${isa}.`),
    ],
  };
}
