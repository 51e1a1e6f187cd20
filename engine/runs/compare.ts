/**
 * Chooses one kernel for a whole fleet, and judges whether two runs really differ. A voter is a run that takes part
 * in a choice, which needs samples enough for a result.
 */
import { splitBy } from '../../solver/bits.ts';
import { type Isa, ISAS, kernelId, pairId } from '../../solver/kernel-id.ts';
import { median } from '../measure/statistics.ts';
import * as meaning from './meaning/index.ts';
import { shippedPoints, specOf } from './meaning/points.ts';
import { resultOf } from './meaning/summary.ts';
import type { Point, Run } from './schema.ts';

/** One run against another, each with its recommended kernel and as a share of plain SHA-1. */
export interface Difference {
  /** An index into `runs`. */
  readonly run: number;
  /** The first run with a result that, like this one, timed one message or many. */
  readonly against: number;
  /** The change in that share: 0.02 is from 90% to 92%. Null if either recommends nothing. */
  readonly change: number | null;
  readonly verdict: 'real' | 'noise' | 'unknown' | 'simulated';
}

export type Comparison = ReturnType<typeof compareRuns>;
export type Advice = Comparison['advice'][number];

const isMany = (run: Run): boolean => run.workload.many ?? false;

const byArchitecture = (runs: readonly Run[]) => splitBy(runs, (run) => run.machine.architecture);

/** A run's shipped kernels: those of one ISA, or all. */
const curveOf = (run: Run, isa?: Isa) =>
  shippedPoints(run).filter((point) => !isa || point.isa === isa);

const lossOn = (run: Run, kernel: string, isa?: Isa): number =>
  meaning.lossAmong(curveOf(run, isa))(meaning.pointOf(run, specOf(kernel))!);

const worstLoss = (runs: Run[], kernel: string, isa?: Isa): number =>
  Math.max(...runs.map((run) => lossOn(run, kernel, isa)));

/** A run's own choice: of one ISA, or of all. */
function choiceOf(run: Run, isa?: Isa): string {
  const { kernel } = resultOf(run)!;
  if (!isa) return kernel;
  const pair = [specOf(kernel), ...meaning.pairsOf(run)].find((each) => each.isa === isa)!;
  return (meaning.bestOf(run, pair) ?? curveOf(run, isa)[0]!).kernel;
}

/** The kernel with the smallest worst loss. Ties go to the median of the runs' own choices, so a lone run keeps its own. */
function chooseAmong(candidates: { kernel: string }[], voters: Run[], isa?: Isa) {
  const kernels = voters
    .map((run) => choiceOf(run, isa))
    .sort()
    .map(specOf);
  const pair = kernels[Math.floor(kernels.length / 2)]!;
  const budgets = kernels.filter((each) => pairId(each) === pairId(pair)).map((at) => at.budget);
  const usual = kernelId({ ...pair, budget: Math.round(median(budgets)) });
  const losses = candidates.map(({ kernel }) => ({ kernel, loss: worstLoss(voters, kernel, isa) }));
  return meaning.choose(losses, ({ loss }) => loss, usual, meaning.tieOf(...voters));
}

/**
 * The voters' kernel for one ISA. Only one that they all have timed can be chosen: nothing is interpolated.
 * `losses` has, for each of `runs`, the speed lost against its best kernel of this ISA, or null if it did not vote.
 * `worstLossOverall` is against each voter's best kernel of any ISA, for choosing between ISAs.
 */
function chooseForIsa(runs: readonly Run[], voters: Run[], isa: Isa) {
  const isCommon = ({ kernel }: Point) =>
    voters.every((run) => meaning.pointOf(run, specOf(kernel)));
  const choice = chooseAmong(curveOf(voters[0]!, isa).filter(isCommon), voters, isa);
  if (!choice) return undefined;
  const { kernel, loss } = choice;
  const losses = runs.map((run) => (voters.includes(run) ? lossOn(run, kernel, isa) : null));
  const worstLossOverall = worstLoss(voters, kernel);
  return { isa, many: isMany(voters[0]!), kernel, worstLoss: loss, losses, worstLossOverall };
}

/** For runs of one message or of many: a kernel for each ISA, and of those one for each architecture. */
function chooseForFleet(runs: readonly Run[], many: boolean) {
  const voters = runs.filter((run) => isMany(run) === many && resultOf(run));
  const answers = ISAS.flatMap((isa) => {
    const having = voters.filter((run) => curveOf(run, isa).length > 0);
    const shared = having.length > 0 && chooseForIsa(runs, having, isa);
    // x86 and ARM both have bit-sliced kernels, but none of the fast ones runs on both.
    return shared || byArchitecture(having).map((some) => chooseForIsa(runs, some, isa) ?? isa);
  });
  const best = answers.filter((answer) => typeof answer !== 'string');
  const advice = byArchitecture(voters).flatMap((alike) => {
    const common = best.filter(({ losses }) =>
      alike.every((run) => losses[runs.indexOf(run)] !== null),
    );
    const choice = chooseAmong(common, alike);
    const { architecture } = alike[0]!.machine;
    const simulated = alike.some(({ machine }) => machine.simulated);
    return choice
      ? { kernel: choice.kernel, many, architecture, simulated, loss: choice.loss }
      : [];
  });
  return { best, advice, unanswered: answers.filter((answer) => typeof answer === 'string') };
}

function judge(first: Run, other: Run): Pick<Difference, 'change' | 'verdict'> {
  const [a, b] = [resultOf(first), resultOf(other)];
  if (!a || !b) return { change: null, verdict: 'unknown' };
  const change = b.mibPerSec / b.plain.mibPerSec - a.mibPerSec / a.plain.mibPerSec;
  if (first.machine.simulated || other.machine.simulated) return { change, verdict: 'simulated' };
  const [x, y] = [a, b].map((best) => meaning.ratioOf(best, best.plain)?.interval);
  if (!x || !y) return { change: null, verdict: 'unknown' };
  // A busy neighbour slows detection more than plain SHA-1, so noise can shift a whole run.
  const margin = Math.max(meaning.TIE, first.noise.spread, other.noise.spread);
  const apart = Math.max(x[0], y[0]) > Math.min(x[1], y[1]) * (1 + margin);
  return { change, verdict: apart ? 'real' : 'noise' };
}

function compressions({ points }: Run): string {
  const names = new Set(points.map(({ kernel }) => specOf(kernel).compress));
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
  'Too few samples to count': (run) => !resultOf(run),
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

export function compareRuns(runs: readonly Run[]) {
  const fleets = [false, true].map((many) => chooseForFleet(runs, many));
  const differences = runs.flatMap((run, index): Difference[] => {
    const alike = runs.filter((other) => isMany(other) === isMany(run));
    const reference = alike.find(resultOf) ?? alike[0]!;
    const against = runs.indexOf(reference);
    return against === index ? [] : [{ run: index, against, ...judge(reference, run) }];
  });
  const unanswered = [...new Set(fleets.flatMap((fleet) => fleet.unanswered))];
  return {
    runs: runs.map(meaning.summarizeRun),
    advice: fleets.flatMap(({ advice }) => advice),
    best: fleets.flatMap(({ best }) => best),
    differences,
    warnings: [
      ...cautions(runs),
      ...unanswered.map((isa) => `No ${isa} kernel was timed in all of the runs that have ${isa}.`),
    ],
  };
}
