/** Which kernels go into an export. Those asked for need not run on this machine. */
import { core } from '../../native/core.ts';
import { bestFirst, defaultKernelsIn, shadowedAmong } from '../../solver/dispatch.ts';
import { type Code, codeOf } from '../../solver/emit/code.ts';
import {
  existsIn,
  type KernelPair,
  type Language,
  LANGUAGE_NAMES,
  pairId,
  parseKernelId,
} from '../../solver/kernel-id.ts';
import type { IsaPlan } from '../../solver/own-plan.ts';
import { compiledBudgets, shippedPair } from '../../solver/shipped.ts';
import { UserError } from '../errors.ts';
import { builtInKernel, compiledKernels, resolveKernel } from '../kernels.ts';

const defaultsIn = (lang: Language): Code[] => defaultKernelsIn(lang).map(codeOf);
const pairsIn = (lang: Language): string => defaultKernelsIn(lang).map(pairId).join(', ');

const narrowFirst = (kernels: Code[]): Code[] =>
  bestFirst(kernels).sort((one, other) => Number(one.wide) - Number(other.wide));

/** The kernel that the user has made this machine's default, or else the best one for this CPU, even if WebAssembly is running. */
export function nativeDefault(lang: Language): Code {
  const native = core().name === 'native';
  const usual = resolveKernel();
  if (native && existsIn(lang, usual) && (lang === 'c' || usual.id !== builtInKernel().id))
    return codeOf(usual);
  const runsHere = (code: Code): boolean =>
    native
      ? compiledKernels().some((each) => each.supported && pairId(each) === pairId(code))
      : [process.arch, 'any'].includes(code.architecture);
  return defaultsIn(lang).find((code) => !code.wide && runsHere(code))!;
}

export function needLanguage(lang: Language, pair: KernelPair): void {
  if (existsIn(lang, pair)) return;
  throw new UserError(
    `there is no ${pairId(pair)} kernel in ${LANGUAGE_NAMES[lang]}; choose one of ${pairsIn(lang)}`,
  );
}

/** The named kernel, of any architecture. */
function exportableKernel(id: string, lang: Language): Code {
  const wanted = parseKernelId(id);
  if (!wanted || !shippedPair(wanted)) {
    throw new UserError(
      `there is no kernel ${JSON.stringify(id)}; give one of ${pairsIn('c')}, with or without @BUDGET`,
    );
  }
  needLanguage(lang, wanted);
  const usual = defaultKernelsIn(lang).find((spec) => pairId(spec) === pairId(wanted))!;
  const budget = wanted.budget ?? usual.budget;
  const budgets = compiledBudgets(wanted);
  if (budgets.includes(budget)) return codeOf({ ...wanted, budget });
  const below = budgets.findLast((compiled) => compiled < budget);
  const hint = below === undefined ? `the lowest is ${budgets[0]}` : `the next below is ${below}`;
  throw new UserError(`${pairId(wanted)} has no kernel for budget ${budget}; ${hint}`);
}

/** Compiles each plan for the named pairs of its ISA. With none named, it takes this machine's pair if that fits, or else the best that does. */
function kernelsForPlans(plans: IsaPlan[], ids: string[], lang: Language): Code[] {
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
  const usual = [nativeDefault(lang), ...defaultsIn('c')].filter(({ wide }) => !wide);
  return plans.flatMap(({ isa, budget, groups }) => {
    const own = named.filter((pair) => pair.isa === isa);
    const pairs = own.length > 0 ? own : [usual.find((pair) => pair.isa === isa)!];
    needLanguage(lang, pairs[0]!);
    return pairs.map(({ compress }) => codeOf({ compress, isa, budget, groups }));
  });
}

/** The kernels that the user asks for, once each. With none, this machine's default. */
export function chooseKernels(ids: string[], plans: IsaPlan[], lang: Language): Code[] {
  const wanted =
    plans.length > 0
      ? kernelsForPlans(plans, ids, lang)
      : ids.map((id) => exportableKernel(id, lang));
  if (wanted.length === 0) return [nativeDefault(lang)];
  return [...new Map(wanted.map((code) => [code.id, code])).values()];
}

/**
 * The chosen kernels with their fallbacks, in the order for a lone message: the chosen ones of
 * width 1, the chosen wide ones, and the defaults of other pairs. Plain C is always last.
 */
export function withFallbacks(chosen: Code[], lang: Language = 'c'): Code[] {
  const defaults = defaultsIn(lang);
  const homes = chosen.map(({ architecture }) => architecture);
  const fallbacks = defaults.filter(
    (code) =>
      // Every wide kernel is kept, since some CPUs try them in another order.
      (code.wide || !shadowedAmong(defaults).includes(code)) &&
      !chosen.some((each) => pairId(each) === pairId(code)) &&
      (code.architecture !== 'wasm' || homes.includes('wasm')) &&
      // Plain C comes last. So if it was chosen, this machine's architecture gets no fallbacks, which would run in its place.
      (code.architecture !== process.arch || !homes.includes('any')),
  );
  const all = [...narrowFirst(chosen), ...fallbacks];
  // C keeps a fallback that a chosen kernel shadows, for SHA1DCMany. Go and Rust have no such call, and drop it.
  const dropped = lang === 'c' ? [] : shadowedAmong(all).filter((code) => !chosen.includes(code));
  const isPlain = (code: Code): number => Number(code.architecture === 'any');
  return all.filter((code) => !dropped.includes(code)).sort((a, b) => isPlain(a) - isPlain(b));
}

/** The best kernel for one message on each architecture, and plain C. All the chosen must be among them. */
export function oneForEachArchitecture(chosen: Code[]): Code[] {
  const narrow = withFallbacks(chosen).filter(({ wide }) => !wide);
  const firstFor = (code: Code) => narrow.find((other) => other.architecture === code.architecture);
  const extra = chosen.find((code) => code !== firstFor(code));
  if (!extra) return narrow.filter((code) => code === firstFor(code));
  const cause = extra.wide
    ? 'hashes many messages at once'
    : `is for the same architecture as ${firstFor(extra)!.id}`;
  throw new UserError(
    `a minimal file has one kernel for one message on each architecture, and ${extra.id} ${cause}; leave out that kernel or --minimal`,
  );
}

/** The chosen kernels that dispatch never reaches, since a better one runs wherever they do. */
export const neverRun = (chosen: Code[]): Code[] => shadowedAmong(narrowFirst(chosen));
