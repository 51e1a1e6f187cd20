/** Everything that a sweep times, each with the series that will hold its samples. */
import type { Kernel } from '../../native/kernels.ts';
import type { Timed } from '../../native/timing.ts';
import { type CodeSpec, idOf } from '../../solver/emit/code.ts';
import {
  COMPRESSIONS,
  type IsaPlan,
  kernelId,
  type KernelSpec,
  predictPlan,
  predictShipped,
  widthOf,
} from '../../solver/index.ts';
import { UserError } from '../errors.ts';
import { needLanguage } from '../export/kernel-choice.ts';
import { builtInKernel, findKernel } from '../kernels.ts';
import { soundPlan } from '../plan.ts';
import type { Failure, Point, WorkloadSummary } from '../runs/schema.ts';
import { byPair, candidates, kernelBeside } from './candidates.ts';
import { languageOf, type SweepOptions } from './options.ts';
import type { ReadyRival } from './outside/rivals.ts';
import type { Workshop } from './outside/workshop.ts';
import { newSeries, type Series } from './sampler.ts';
import { rounded } from './statistics.ts';
import { feedOf } from './workload.ts';

interface OwnPlanChoice {
  readonly name: string;
  readonly plan: IsaPlan;
  readonly beside: Kernel;
}

/** The kernels and plans that a sweep will time, chosen before anything is compiled. */
export interface Selection {
  readonly many: boolean;
  /** By pair and budget. */
  readonly kernels: readonly Kernel[];
  /** Those that the user asked about, and those that stand beside a plan. */
  readonly pinned: ReadonlySet<Kernel>;
  readonly plans: readonly OwnPlanChoice[];
}

export interface Entrant {
  /** How a failure names it. */
  readonly name: string;
  readonly facts: Pick<Point, 'kernel' | 'isa' | 'budget' | 'tailEntryPredicted' | 'name' | 'plan'>;
  readonly series: Series;
}

export interface Lineup {
  readonly plain: Series;
  readonly plainMany: Series | undefined;
  readonly shipped: readonly Entrant[];
  /** The same kernels, in the same order, as the user's compiler builds them. */
  readonly rebuilt: { readonly compiler: string; readonly entrants: Entrant[] } | undefined;
  readonly plans: readonly Entrant[];
  readonly rivals: readonly (ReadyRival & { readonly series: Series })[];
  /** What failed before the timing. */
  readonly failures: readonly Failure[];
  readonly all: readonly Series[];
}

/** Refuses a plan that is not sound, or that this CPU cannot run. */
export function select(options: SweepOptions, many: boolean): Selection {
  const lang = languageOf(options);
  if (lang !== 'c' && (many || options.stages)) {
    throw new UserError(
      `only C is timed ${many ? 'on many messages; leave out --many' : 'in stages; leave out --stages'}`,
    );
  }
  const named = (options.kernels ?? []).map(findKernel);
  const also = (options.also ?? []).map(findKernel);
  const usual = [builtInKernel(many ? 'many' : 'one'), builtInKernel()];
  const preferred = [
    ...[...named, ...also, ...usual].map(({ compress }) => compress),
    ...COMPRESSIONS,
  ];
  const plans = (options.plans ?? []).map(({ name, plan: given, compress = options.compress }) => {
    const plan = soundPlan(given, name);
    const saved = plan.compress && (many || widthOf(plan.compress) === 1) ? [plan.compress] : [];
    const beside = kernelBeside(plan, compress ? [compress] : [...saved, ...preferred]);
    if (beside) return { name, plan, beside };
    const wanted = [compress, plan.isa].filter(Boolean).join('+');
    throw new UserError(
      `cannot time ${name}: this CPU cannot run any ${wanted} kernel; export the plan, or time it on another machine`,
    );
  });
  const pinned = new Set([...also, ...plans.map(({ beside }) => beside)]);
  const kernels = byPair([...new Set([...candidates(options, many), ...pinned])]).flat();
  for (const kernel of [...pinned, ...kernels]) needLanguage(lang, kernel);
  return { many, kernels, pinned, plans };
}

/** Compiles and checks whatever is not part of the app. */
export async function lineUp(
  { many, kernels, pinned, plans }: Selection,
  options: SweepOptions,
  workload: WorkloadSummary,
  workshop: Workshop,
): Promise<Lineup> {
  const failures: Failure[] = [];
  const feed = feedOf(workload);
  const staged = options.stages ?? false;
  const factsOf = (spec: KernelSpec, tailEntry: number): Entrant['facts'] => ({
    kernel: kernelId(spec),
    isa: spec.isa,
    budget: spec.budget,
    tailEntryPredicted: rounded(tailEntry),
  });
  const build = async (name: string, recipes: readonly CodeSpec[]): Promise<string | undefined> => {
    const built = await workshop.kernels(name, recipes);
    if ('library' in built) return built.library;
    failures.push({ name, reason: built.fault });
    return undefined;
  };

  const rivals = (await workshop.rivals(options.rivals)).map((rival) => ({
    ...rival,
    series: {
      ...newSeries({ library: rival.library, mode: 'detect' }, { pinned: true }),
      fault: rival.fault,
    },
  }));

  // In C each plan has a library of its own, so that one that fails costs nothing else.
  const apart = languageOf(options) === 'c';
  const recipes = plans.map(
    ({ plan: { isa, budget, groups }, beside: { compress } }, at): CodeSpec => ({
      compress,
      isa,
      budget,
      groups,
      ...(!apart && { copy: at + 1 }),
    }),
  );
  const ownLibraries: (string | undefined)[] = [];
  if (apart)
    for (const [at, { name }] of plans.entries())
      ownLibraries.push(await build(name, [recipes[at]!]));
  const compiler = options.compiler && (await workshop.compilerName());
  const common =
    compiler &&
    (await build(`the kernels for ${compiler}`, [...kernels, ...(apart ? [] : recipes)]));

  const ownPlans: Entrant[] = [];
  for (const [at, { name, plan }] of plans.entries()) {
    const recipe = recipes[at]!;
    const library = apart ? ownLibraries[at] : common;
    if (!library) continue;
    ownPlans.push({
      name,
      facts: {
        ...factsOf(recipe, predictPlan(plan, workload).tailEntry),
        name,
        plan: { isa: plan.isa, groups: plan.groups },
      },
      series: newSeries(
        { library, kernel: idOf(recipe), mode: 'detect', feed },
        { pinned: true, staged },
      ),
    });
  }

  const facts = kernels.map((at) =>
    factsOf(at, predictShipped(at.isa, at.budget, workload).tailEntry),
  );
  const entrantsOf = (from: string | undefined, staged: boolean): Entrant[] =>
    kernels.map((kernel, at) => ({
      name: kernel.id,
      facts: facts[at]!,
      series: newSeries(
        { library: from, kernel: kernel.id, mode: 'detect', feed },
        { pinned: pinned.has(kernel), staged },
      ),
    }));
  const shipped = entrantsOf(undefined, staged && !common);
  const rebuilt =
    compiler && common ? { compiler, entrants: entrantsOf(common, staged) } : undefined;

  const bare = (timed: Omit<Timed, 'mode'>): Series =>
    newSeries({ ...timed, mode: 'plain' }, { pinned: true });
  const plain = bare({ kernel: builtInKernel().id });
  const plainMany = many ? bare({ kernel: builtInKernel('many').id, feed }) : undefined;
  const others = [...shipped, ...(rebuilt?.entrants ?? []), ...ownPlans, ...rivals];
  const all = [plain, ...(plainMany ? [plainMany] : []), ...others.map(({ series }) => series)];
  return { plain, plainMany, shipped, rebuilt, plans: ownPlans, rivals, failures, all };
}
