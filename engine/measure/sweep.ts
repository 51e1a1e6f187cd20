/** Times many kernels against plain SHA-1 on one workload, and says which to use. */
import { kernelId, type Language } from '../../solver/index.ts';
import type { JobContext } from '../api/job.ts';
import { nativeDefault } from '../export/kernel-choice.ts';
import { builtInKernel } from '../kernels.ts';
import { tuneCommand } from '../runs/command.ts';
import { recommend } from '../runs/meaning/index.ts';
import { type Point, RUN_FORMAT, RUN_VERSION, type TuneRun } from '../runs/schema.ts';
import { type Entrant, type Lineup, lineUp, select, type Selection } from './lineup.ts';
import { describeMachine, productVersion } from './machine.ts';
import { languageOf, type MeasureProgress, type SweepOptions } from './options.ts';
import { byShortestNames } from './outside/rivals.ts';
import { inWorkshop, type Workshop } from './outside/workshop.ts';
import { rounds } from './rounds.ts';
import { failuresOf, Sampler, type Series } from './sampler.ts';
import { nanosecondsABlock, splitStages, withNextGroups } from './stages.ts';
import { measureNoise, noiseWarnings, rounded, summarize } from './statistics.ts';
import { feedOf, loadWorkload, wantsMany, type Workload } from './workload.ts';

/** How long a sweep of each effort takes. The variable lets tests shorten one, which no control in the app can. */
export const SWEEP_SECONDS = {
  quick: Number(process.env.SHA1SCOPE_QUICK_SECONDS) || 14,
  thorough: 60,
};
/** Compiling comes out of a sweep's time, but at least this share is kept for timing. */
const LEAST_TIMING_SHARE = 0.6;

type Context = JobContext<MeasureProgress<TuneRun>>;

const secondsOf = ({ seconds, effort }: SweepOptions): number => seconds ?? SWEEP_SECONDS[effort];

const usable = <Some extends Series>(series: Some | undefined): series is Some =>
  series !== undefined && !series.fault && series.samples.length > 0;

function toPoints(entrant: Entrant, { summary }: Workload, twin?: Series): Point[] {
  if (!usable(entrant)) return [];
  const { facts, samples, cuts, tailEntries, blocks } = entrant;
  const speed = summarize(samples);
  const stages = cuts && splitStages(cuts, nanosecondsABlock(speed.mibPerSec, summary));
  const shipped = usable(twin) && { shipped: summarize(twin.samples) };
  return [
    { ...facts, tailEntryCounted: rounded(tailEntries / blocks), ...speed, ...stages, ...shipped },
  ];
}

/** The part of a run that grows round by round. Undefined until it has a point. */
function resultsOf(lineup: Lineup, workload: Workload, waiting: number, lang: Language) {
  const { shipped, rebuilt, plans, rivals } = lineup;
  // If all that the user's compiler built has crashed, the shipped kernels still make a run.
  const compiler = rebuilt.some(({ fault }) => !fault) ? lineup.compiler : undefined;
  const kernels = compiler
    ? rebuilt.flatMap((entrant, at) => toPoints(entrant, workload, shipped[at]))
    : shipped.flatMap((entrant) => toPoints(entrant, workload));
  const points = [...withNextGroups(kernels), ...plans.flatMap((plan) => toPoints(plan, workload))];
  if (points.length === 0) return undefined;

  const failures = lineup.failures.concat(failuresOf([...rebuilt, ...plans, ...rivals]));
  const timedRivals = rivals
    .filter(usable)
    .map(({ name, detects, samples }) => ({ name, detects, ...summarize(samples) }));
  const use = workload.summary.many ? 'many' : 'one';
  const usual = lang === 'c' ? builtInKernel(use) : nativeDefault(lang);
  const plain = summarize(lineup.plain.samples);
  return {
    compiler,
    ...(compiler && lang !== 'c' && { lang }),
    noise: measureNoise([plain, ...points], waiting),
    ...(failures.length > 0 && { failures }),
    recommended: recommend(kernels, kernelId(usual)),
    plain,
    ...(usable(lineup.plainMany) && { plainMany: summarize(lineup.plainMany.samples) }),
    ...(rivals.length > 0 && { rivals: timedRivals }),
    points,
  };
}

function cautions({ many, kernels }: Selection, planCompiler: string | undefined): string[] {
  const { compiler } = describeMachine();
  return [
    !many &&
      kernels.some(({ width }) => width > 1) &&
      'A wide kernel hands a lone message to narrower code. Time many messages to see its own speed.',
    planCompiler !== undefined &&
      planCompiler !== compiler &&
      `The plans were built with ${planCompiler}, and the shipped kernels with ${compiler}.`,
  ].filter((sentence) => sentence !== false);
}

async function sweepIn(
  workshop: Workshop,
  options: SweepOptions,
  { signal, progress }: Context,
): Promise<TuneRun> {
  const selection = select(options, await wantsMany(options));
  const { many } = selection;
  const workload = await loadWorkload(options.workload, many, signal);
  const machine = describeMachine();
  const rivals = await byShortestNames(options.rivals);
  const also = [...selection.pinned].map(({ id }) => id);
  const header = {
    format: RUN_FORMAT,
    version: RUN_VERSION,
    kind: 'tune',
    name: options.name ?? machine.cpu,
    createdAt: new Date().toISOString(),
    productVersion: productVersion(),
    command: tuneCommand({ ...options, rivals, also }, workload.summary),
    effort: options.effort,
    workload: workload.summary,
  } as const;

  const started = performance.now();
  const lineup = await lineUp(selection, options, workload.summary, workshop);
  const mixed = lineup.plans.length > 0 && lineup.rebuilt.length === 0;
  const notes = cautions(selection, mixed ? await workshop.compilerName() : undefined);
  const total = secondsOf(options);
  const compiling = (performance.now() - started) / 1000;
  const seconds = Math.max(total - compiling, total * LEAST_TIMING_SHARE);
  const sampler = new Sampler(lineup.all, seconds, signal);

  const snapshot = (): TuneRun => {
    const found = resultsOf(lineup, workload, sampler.waiting, languageOf(options));
    if (!found) throw signal.reason;
    const { compiler, ...results } = found;
    return {
      ...header,
      machine: compiler ? { ...machine, compiler, shippedCompiler: machine.compiler } : machine,
      cancelled: signal.aborted,
      ...results,
      warnings: [...notes, ...workload.warnings, ...noiseWarnings(results.noise)],
    };
  };

  const pilot = builtInKernel(many ? 'many' : 'one').id;
  await sampler.warmUp(workload, { kernel: pilot, mode: 'detect', feed: feedOf(workload.summary) });
  for await (const pace of rounds(seconds, signal, (round) => sampler.timeRound(round))) {
    progress({ ...pace, run: snapshot() });
  }
  return snapshot();
}

/** When aborted, resolves with what has been timed, or rejects if that is nothing. */
export const sweep = (options: SweepOptions, context: Context): Promise<TuneRun> =>
  inWorkshop(options.compiler ?? {}, secondsOf(options), context, (workshop) =>
    sweepIn(workshop, options, context),
  );
