/** Which kernels go into an export. Those asked for need not run on this machine. */
import { core } from '../../native/core.ts';
import { compiledKernels } from '../../native/kernels.ts';
import { bestFirst, defaultKernelsIn, isWide, shadowedAmong } from '../../solver/dispatch.ts';
import { codeOf } from '../../solver/emit/code.ts';
import {
  compiledBudgets,
  existsIn,
  type IsaPlan,
  KERNEL_PAIRS,
  kernelId,
  type KernelPair,
  type KernelRecipe,
  type KernelSpec,
  type Language,
  LANGUAGE_NAMES,
  pairId,
  parseKernelId,
} from '../../solver/index.ts';
import { shippedPair } from '../../solver/shipped.ts';
import { UserError } from '../errors.ts';
import { builtInKernel, resolveKernel } from '../kernels.ts';

const architectureOf = (spec: KernelSpec): string => codeOf(spec).architecture;

const narrowFirst = (kernels: readonly KernelRecipe[]): KernelRecipe[] =>
  bestFirst(kernels).sort((one, other) => Number(isWide(one)) - Number(isWide(other)));

/** The kernel that the user has made this machine's default, or else the best that runs natively here. */
export function nativeDefault(lang: Language): KernelSpec {
  const [native, usual] = [core().name === 'native', resolveKernel()];
  if (native && existsIn(lang, usual) && (lang === 'c' || usual.id !== builtInKernel().id))
    return usual;
  const runsHere = (spec: KernelSpec): boolean =>
    native
      ? compiledKernels().some((each) => each.supported && pairId(each) === pairId(spec))
      : [process.arch, 'any'].includes(architectureOf(spec));
  return defaultKernelsIn(lang).find((spec) => !isWide(spec) && runsHere(spec))!;
}

/** The named kernel, of any architecture. */
function exportableKernel(id: string, lang: Language): KernelSpec {
  const wanted = parseKernelId(id);
  const pair = wanted && shippedPair(wanted);
  if (!wanted || !pair) {
    const pairs = KERNEL_PAIRS.map(pairId).join(', ');
    throw new UserError(
      `there is no kernel ${JSON.stringify(id)}; give one of ${pairs}, with or without @BUDGET`,
    );
  }
  needLanguage(lang, pair);
  const { budget = defaultKernelsIn(lang).find((spec) => pairId(spec) === pairId(pair))!.budget } =
    wanted;
  const budgets = compiledBudgets(pair);
  if (!budgets.includes(budget)) {
    const below = budgets.findLast((compiled) => compiled < budget);
    const nearest =
      below === undefined ? `the lowest is ${budgets[0]}` : `the next below is ${below}`;
    throw new UserError(`${pairId(pair)} has no kernel for budget ${budget}; ${nearest}`);
  }
  return { compress: pair.compress, isa: pair.isa, budget };
}

/** Each plan on the pairs that are named for its ISA; or else on this machine's, or the best one. */
function kernelsForPlans(plans: IsaPlan[], ids: string[], lang: Language): KernelRecipe[] {
  const isas = plans.map(({ isa }) => isa);
  const twice = isas.find((isa, at) => isas.indexOf(isa) !== at);
  if (twice) throw new UserError(`two plans are for ${twice}; give at most one for each ISA`);
  const named = ids.map((id) => {
    const pair = exportableKernel(id.replace(/@\d+$/, ''), lang);
    if (isas.includes(pair.isa)) return pair;
    const subject = plans.length === 1 ? 'the plan is' : 'the plans are';
    throw new UserError(
      `${subject} for ${isas.join(' and ')}, and ${id} is not; name a pair that ends in +${isas.join(' or +')}`,
    );
  });
  return plans.flatMap(({ isa, budget, groups }) => {
    const usual = [nativeDefault(lang), ...KERNEL_PAIRS].find(
      (it) => it.isa === isa && !isWide(it),
    )!;
    const own = named.filter((pair) => pair.isa === isa);
    const pairs = own.length > 0 ? own : [usual];
    needLanguage(lang, pairs[0]!);
    return pairs.map(({ compress }) => ({ compress, isa, budget, groups }));
  });
}

/** The kernels that the user asks for, once each. With none, this machine's default. */
export function chooseKernels(ids: string[], plans: IsaPlan[], lang: Language): KernelRecipe[] {
  const wanted =
    plans.length > 0
      ? kernelsForPlans(plans, ids, lang)
      : ids.map((id) => exportableKernel(id, lang));
  if (wanted.length === 0) return [nativeDefault(lang)];
  return [...new Map(wanted.map((spec) => [kernelId(spec), spec])).values()];
}

export function needLanguage(lang: Language, pair: KernelPair): void {
  if (existsIn(lang, pair)) return;
  const pairs = KERNEL_PAIRS.filter((each) => existsIn(lang, each)).map(pairId);
  throw new UserError(
    `there is no ${pairId(pair)} kernel in ${LANGUAGE_NAMES[lang]}; choose one of ${pairs.join(', ')}`,
  );
}

/**
 * The chosen kernels with their fallbacks, in the order for a lone message: the chosen ones of
 * width 1, the chosen wide ones, and the defaults of other pairs. Plain C is always last.
 */
export function withFallbacks(chosen: KernelRecipe[], lang: Language = 'c'): KernelRecipe[] {
  const isChosenFor = (architecture: string): boolean =>
    chosen.some((spec) => architectureOf(spec) === architecture);
  const defaults = defaultKernelsIn(lang);
  const fallbacks = defaults.filter(
    (spec) =>
      // Every wide kernel is kept, since some CPUs try them in another order.
      (isWide(spec) || !shadowedAmong(defaults).includes(spec)) &&
      !chosen.some((each) => pairId(each) === pairId(spec)) &&
      (architectureOf(spec) !== 'wasm' || isChosenFor('wasm')) &&
      // If a plain C kernel was chosen, only other architectures get fallbacks, so that this one runs the choice.
      (architectureOf(spec) !== process.arch || !isChosenFor('any')),
  );
  const all = [...narrowFirst(chosen), ...fallbacks];
  const isPlain = (spec: KernelSpec): number => Number(architectureOf(spec) === 'any');
  // C keeps a fallback that a chosen kernel shadows, for SHA1DCMany. Go and Rust have no such call, and drop it.
  const dropped = lang === 'c' ? [] : shadowedAmong(all).filter((spec) => !chosen.includes(spec));
  const used = all.filter((spec) => !dropped.includes(spec));
  return used.sort((one, other) => isPlain(one) - isPlain(other));
}

/** The best kernel for one message on each architecture, and plain C. All the chosen must be among them. */
export function oneForEachArchitecture(chosen: KernelRecipe[]): KernelRecipe[] {
  const narrow = withFallbacks(chosen).filter((spec) => !isWide(spec));
  const firstFor = (spec: KernelSpec): KernelRecipe | undefined =>
    narrow.find((other) => architectureOf(other) === architectureOf(spec));
  const extra = chosen.find((spec) => spec !== firstFor(spec));
  if (extra) {
    const cause = isWide(extra)
      ? 'hashes many messages at once'
      : `is for the same architecture as ${kernelId(firstFor(extra)!)}`;
    throw new UserError(
      `a minimal file has one kernel for one message on each architecture, and ${kernelId(extra)} ${cause}; leave out that kernel or --minimal`,
    );
  }
  return narrow.filter((spec) => spec === firstFor(spec));
}

/** The chosen kernels that dispatch never reaches, since a better one runs wherever they do. */
export const neverRun = (chosen: KernelRecipe[]): KernelRecipe[] =>
  shadowedAmong(narrowFirst(chosen));
