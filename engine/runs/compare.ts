/** One kernel for a whole fleet, and whether two runs really differ. */
import { type Isa, ISAS, parseKernelId } from '../../solver/kernel-id.ts';
import { fastest, TIE } from '../measure/recommend.ts';
import { ratioOf } from '../measure/statistics.ts';
import type { Point, Run } from './schema.ts';
import { recommendedPoint, type RunSummary, shippedPoints, summarizeRun } from './summary.ts';

export interface FleetChoice {
  readonly isa: Isa;
  /** Runs of one message and of many each have their own choices. */
  readonly many: boolean;
  readonly kernel: string;
  readonly worstLoss: number;
  /** For each run, the speed lost against its best kernel of this ISA. Null if it has no say. */
  readonly losses: readonly (number | null)[];
  /** The worst loss against each run's best kernel of any ISA, for choosing between ISAs. */
  readonly worstLossOverall: number;
}

/** One run against another, each with its recommended kernel and as a share of plain SHA-1. */
export interface Difference {
  /** An index into `runs`. */
  readonly run: number;
  /** The first run that, like this one, timed one message or many. */
  readonly against: number;
  /** The change in that share: 0.02 is from 90% to 92%. Null if either recommends nothing. */
  readonly change: number | null;
  readonly verdict: 'real' | 'noise' | 'unknown' | 'simulated';
}

export interface Comparison {
  readonly runs: readonly RunSummary[];
  readonly best: readonly FleetChoice[];
  readonly differences: readonly Difference[];
  readonly warnings: readonly string[];
}

const loss = (point: Point, others: readonly Point[]): number =>
  1 - point.mibPerSec / fastest(others).mibPerSec;

const isMany = (run: Run): boolean => run.workload.many ?? false;

/** For each run, the points that count towards a choice. Too few samples give it no say. */
function ballots(runs: readonly Run[], many: boolean): Point[][] {
  return runs.map((run) => (isMany(run) === many && run.recommended ? shippedPoints(run) : []));
}

/** Only a kernel that every run with this ISA has timed can be chosen: nothing is interpolated. */
function chooseForFleet(all: readonly Point[][], isa: Isa, many: boolean): FleetChoice | undefined {
  const curves = all.map((points) => points.filter((point) => point.isa === isa));
  const choices = (curves.find((curve) => curve.length > 0) ?? []).flatMap(({ kernel }) => {
    const points = curves.map((curve) => curve.find((point) => point.kernel === kernel));
    if (curves.some((curve, index) => curve.length > 0 && !points[index])) return [];
    const losses = points.map((point, index) => (point ? loss(point, curves[index]!) : null));
    const overall = points.map((point, index) => (point ? loss(point, all[index]!) : 0));
    const worstLoss = Math.max(...losses.map((each) => each ?? 0));
    return [{ isa, many, kernel, worstLoss, losses, worstLossOverall: Math.max(...overall) }];
  });
  return choices.toSorted((a, b) => a.worstLoss - b.worstLoss)[0];
}

/** x86 and ARM both have bit-sliced kernels, but none of those runs on both. */
function chooseByArchitecture(
  runs: readonly Run[],
  all: readonly Point[][],
  isa: Isa,
  many: boolean,
): (FleetChoice | undefined)[] {
  const architectures = runs.map(({ machine }) => machine.architecture);
  const withIsa = architectures.filter((_, at) => all[at]!.some((point) => point.isa === isa));
  return [...new Set(withIsa)].map((architecture) => {
    const own = all.map((points, at) => (architectures[at] === architecture ? points : []));
    return chooseForFleet(own, isa, many);
  });
}

function judge(first: Run, other: Run): Pick<Difference, 'change' | 'verdict'> {
  const [a, b] = [first, other].map((run) => {
    const best = recommendedPoint(run);
    return best && ratioOf(best, run.plain);
  });
  if (a && b && (first.machine.simulated || other.machine.simulated))
    return { change: b.ratio - a.ratio, verdict: 'simulated' };
  if (!a?.interval || !b?.interval) return { change: null, verdict: 'unknown' };
  // A busy neighbour slows detection more than plain SHA-1, so noise can shift a whole run.
  const margin = Math.max(TIE, first.noise.spread, other.noise.spread);
  const apart =
    Math.max(a.interval[0], b.interval[0]) > Math.min(a.interval[1], b.interval[1]) * (1 + margin);
  return { change: b.ratio - a.ratio, verdict: apart ? 'real' : 'noise' };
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
  'Simulated, not measured': (run) => run.machine.simulated === true,
  'Cancelled before the end': (run) => run.cancelled,
  'Too few samples to count': (run) => !run.recommended,
  'Measured on a noisy machine': (run) => run.noise.level === 'high',
};

function cautions(runs: readonly Run[]): string[] {
  const mismatches = Object.entries(SHOULD_MATCH).flatMap(([what, describe]) => {
    return [false, true].flatMap((many) => {
      const values = [...new Set(runs.filter((run) => isMany(run) === many).map(describe))];
      return values.length > 1 ? [`The ${what} differ: ${values.join('; ')}.`] : [];
    });
  });
  const doubts = Object.entries(DOUBTFUL).flatMap(([doubt, applies]) => {
    const numbers = runs.flatMap((run, index) => (applies(run) ? [index + 1] : []));
    return numbers.length > 0 ? [`${doubt}: run ${numbers.join(', run ')}.`] : [];
  });
  return [...mismatches, ...doubts];
}

export function compareRuns(runs: readonly Run[]): Comparison {
  const questions = [false, true].flatMap((many) => {
    const all = ballots(runs, many);
    const isas = ISAS.filter((isa) => all.flat().some((point) => point.isa === isa));
    return isas.flatMap((isa) => {
      const shared = chooseForFleet(all, isa, many);
      const choices = shared ? [shared] : chooseByArchitecture(runs, all, isa, many);
      return choices.map((choice) => ({ isa, choice }));
    });
  });
  const unanswered = new Set(questions.flatMap(({ isa, choice }) => (choice ? [] : [isa])));
  const differences = runs.flatMap((run, index) => {
    const against = runs.findIndex((other) => isMany(other) === isMany(run));
    return against === index ? [] : [{ run: index, against, ...judge(runs[against]!, run) }];
  });
  return {
    runs: runs.map(summarizeRun),
    best: questions.flatMap(({ choice }) => choice ?? []),
    differences,
    warnings: [
      ...cautions(runs),
      ...[...unanswered].map(
        (isa) => `No ${isa} kernel was timed in all of the runs that have ${isa}.`,
      ),
    ],
  };
}
