/** Everything that a sweep times, each with the series that will hold its samples. */
import { type CodeSpec, idOf } from '../../solver/emit/code.ts';
import {
  COMPRESSIONS,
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
import type { Workshop } from './outside/workshop.ts';
import { newSeries, type Series } from './sampler.ts';
import { rounded } from './statistics.ts';
import { feedOf } from './workload.ts';

/** The series of one point of the run. */
export interface Entrant extends Series {
  /** How a failure names it. */
  readonly name: string;
  readonly facts: Pick<Point, 'kernel' | 'isa' | 'budget' | 'tailEntryPredicted' | 'name' | 'plan'>;
}

export type Selection = ReturnType<typeof select>;
export type Lineup = Awaited<ReturnType<typeof lineUp>>;

/**
 * Chooses the kernels and plans to time, before anything is compiled. Refuses a plan that is not sound, or that this
 * CPU cannot run.
 */
export function select(options: SweepOptions, many: boolean) {
  const lang = languageOf(options);
  if (lang !== 'c' && (many || options.stages)) {
    throw new UserError(
      `only C is timed ${many ? 'on many messages; leave out --many' : 'in stages; leave out --stages'}`,
    );
  }
  const named = (options.kernels ?? []).map(findKernel);
  const also = (options.also ?? []).map(findKernel);
  const usual = [builtInKernel(many ? 'many' : 'one'), builtInKernel()];
  const preferred = [...named, ...also, ...usual].map((at) => at.compress).concat(COMPRESSIONS);
  const plans = (options.plans ?? []).map(({ name, plan: given, compress = options.compress }) => {
    const plan = soundPlan(given, name);
    // A wide compression that the plan's file names counts only for many messages.
    const saved = plan.compress && (many || widthOf(plan.compress) === 1) ? [plan.compress] : [];
    const beside = kernelBeside(plan, compress ? [compress] : [...saved, ...preferred]);
    if (beside) return { name, plan, beside };
    const wanted = [compress, plan.isa].filter(Boolean).join('+');
    throw new UserError(
      `cannot time ${name}: this CPU cannot run any ${wanted} kernel; export the plan, or time it on another machine`,
    );
  });
  // The kernels that the user asked about, and those that stand beside a plan, get many samples.
  const pinned = new Set([...also, ...plans.map(({ beside }) => beside)]);
  const kernels = byPair([...new Set([...candidates(options, many), ...pinned])]).flat();
  for (const kernel of [...pinned, ...kernels]) needLanguage(lang, kernel);
  return { many, kernels, pinned, plans };
}

const factsOf = (spec: KernelSpec, predicted: { tailEntry: number }): Entrant['facts'] => ({
  kernel: kernelId(spec),
  isa: spec.isa,
  budget: spec.budget,
  tailEntryPredicted: rounded(predicted.tailEntry),
});

/** Makes a series for all that was selected, after compiling and checking whatever the app does not ship. */
export async function lineUp(
  { many, kernels, pinned, plans }: Selection,
  options: SweepOptions,
  workload: WorkloadSummary,
  workshop: Workshop,
) {
  const { stages = false } = options;
  const feed = feedOf(workload);
  const failures: Failure[] = [];
  const build = async (name: string, recipes: readonly CodeSpec[]): Promise<string | undefined> => {
    const built = await workshop.kernels(name, recipes);
    if ('library' in built) return built.library;
    failures.push({ name, reason: built.fault });
    return undefined;
  };
  const rivals = (await workshop.rivals(options.rivals)).map((rival) => ({
    ...newSeries({ library: rival.library, mode: 'detect' }, { pinned: true }),
    ...rival,
  }));

  // In C each plan has a library of its own, so that one that fails costs nothing else.
  const apart = languageOf(options) === 'c';
  const own = [];
  for (const [at, { name, plan, beside }] of plans.entries()) {
    const { isa, budget, groups } = plan;
    const copy = apart ? {} : { copy: at + 1 };
    const recipe: CodeSpec = { compress: beside.compress, isa, budget, groups, ...copy };
    own.push({ name, plan, recipe, alone: apart ? await build(name, [recipe]) : undefined });
  }
  const compiler = options.compiler && (await workshop.compilerName());
  const together = [...kernels, ...(apart ? [] : own.map(({ recipe }) => recipe))];
  const common = compiler && (await build(`the kernels for ${compiler}`, together));

  const ownPlans = own.flatMap(({ name, plan, recipe, alone }): Entrant[] => {
    const library = apart ? alone : common;
    if (!library) return [];
    const { isa, groups } = plan;
    const facts = { ...factsOf(recipe, predictPlan(plan, workload)), name, plan: { isa, groups } };
    const timed = { library, kernel: idOf(recipe), mode: 'detect', feed } as const;
    return [{ name, facts, ...newSeries(timed, { pinned: true, staged: stages }) }];
  });
  const facts = kernels.map((at) => factsOf(at, predictShipped(at.isa, at.budget, workload)));
  const kernelsIn = (library: string | undefined, staged: boolean): Entrant[] =>
    kernels.map((kernel, at) => {
      const timed = { library, kernel: kernel.id, mode: 'detect', feed } as const;
      const series = newSeries(timed, { pinned: pinned.has(kernel), staged });
      return { name: kernel.id, facts: facts[at]!, ...series };
    });
  const shipped = kernelsIn(undefined, stages && !common);
  // These are the same kernels, in the same order, as the user's compiler builds them.
  const rebuilt = common ? kernelsIn(common, stages) : [];

  const plain = newSeries({ kernel: builtInKernel().id, mode: 'plain' }, { pinned: true });
  const plainMany = many
    ? newSeries({ kernel: builtInKernel('many').id, mode: 'plain', feed }, { pinned: true })
    : undefined;
  const all = [plain, plainMany ?? [], shipped, rebuilt, ownPlans, rivals].flat();
  return { plain, plainMany, shipped, rebuilt, compiler, plans: ownPlans, rivals, failures, all };
}
