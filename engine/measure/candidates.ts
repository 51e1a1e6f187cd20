/**
 * Which kernels a sweep times. The choice never depends on a measurement, so runs from different
 * days and machines hold the same kernels and can be compared point by point.
 */
import { splitBy } from '../../solver/bits.ts';
import { defaultKernelsIn } from '../../solver/dispatch.ts';
import {
  type Compress,
  existsIn,
  type IsaPlan,
  kernelId,
  type Language,
  pairId,
} from '../../solver/index.ts';
import { UserError } from '../errors.ts';
import { builtInKernel, compiledKernels, findKernel, type Kernel } from '../kernels.ts';
import { languageOf, type SweepOptions } from './options.ts';

/** The distances from a pair's default budget that a quick sweep times: dense near it, and sparser further away. */
const QUICK_STEPS = [0, 1, 2, 3, 4, 6, 8, 11, 14, 18, 23, 29, 36, 45, 56];
/** Sparser distances, spaced about as the compiled budgets of wide kernels are. */
const SPARSE_STEPS = [0, 4, 8, 16, 29];
/** The fewest distances, for kernels that have to be compiled first. */
const FEW_STEPS = [0, 4];

/** Splits kernels into one list for each pair, by rising budget. */
export const byPair = (kernels: readonly Kernel[]): Kernel[][] =>
  splitBy(kernels, pairId).map((pair) => pair.sort((a, b) => a.budget - b.budget));

function nearDefault(
  pair: readonly Kernel[],
  steps: readonly number[],
  lang: Language = 'c',
): Kernel[] {
  const defaults = defaultKernelsIn(lang).map(kernelId);
  const centre = pair.findIndex(({ id }) => defaults.includes(id));
  return pair.filter((_, index) => steps.includes(Math.abs(index - centre)));
}

/** Which of a pair's budgets are worth their time. */
function budgetsOf(pair: Kernel[], options: SweepOptions, many: boolean): Kernel[] {
  const { effort, isa, kernels, compiler } = options;
  const narrow = pair[0]!.width === 1;
  const lang = languageOf(options);
  // With --isa there are few enough kernels to time them all, unless they must first be compiled as C, which is slow.
  if (kernels || (!compiler && effort === 'thorough') || (isa && (!compiler || lang !== 'c')))
    return pair;
  if (lang !== 'c') return nearDefault(pair, effort === 'quick' ? SPARSE_STEPS : QUICK_STEPS, lang);
  // With many messages, only the default narrow pair gets a curve, which is enough to show the speed of hashing in turn.
  const usual = pairId(pair[0]!) === pairId(builtInKernel());
  if (many && narrow) return nearDefault(pair, usual && !compiler ? SPARSE_STEPS : [0]);
  if (compiler && effort === 'quick') return nearDefault(pair, narrow ? FEW_STEPS : [0, 1]);
  if (!narrow) return pair;
  const near = nearDefault(pair, QUICK_STEPS);
  return pair.filter((kernel, at) => at === 0 || at === pair.length - 1 || near.includes(kernel));
}

/** The kernels to time, by pair and budget. Wide ones hand a lone message to narrow code, so by default they need `many`. */
export function candidates(options: SweepOptions, many: boolean): Kernel[] {
  const { isa, compress, kernels } = options;
  const pool = kernels
    ? [...new Set(kernels.map(findKernel))]
    : compiledKernels().filter(({ width }) => many || compress || width === 1);
  const pairs = byPair(
    pool.filter(
      (kernel) =>
        kernel.supported &&
        kernel.isa === (isa ?? kernel.isa) &&
        kernel.compress === (compress ?? kernel.compress),
    ),
  );
  if (pairs.length === 0) {
    const wanted = [compress, isa].filter(Boolean).join('+');
    throw new UserError(
      kernels
        ? `none of the named kernels uses ${wanted}; name kernels or a kind, not both`
        : `this CPU cannot run any ${wanted} kernel; "sha1scope kernels" lists what can run here${/neon|armv8/.test(wanted) ? ', and "tune --simulated neoverse-v2" shows ARM' : ''}`,
    );
  }
  const ported = pairs.filter(([kernel]) => existsIn(languageOf(options), kernel!));
  return (kernels || ported.length === 0 ? pairs : ported).flatMap((pair) =>
    budgetsOf(pair, options, many),
  );
}

/** The shipped kernel that is most like a plan: the one to time it beside, and whose pair runs it. */
export function kernelBeside(plan: IsaPlan, compressions: readonly Compress[]): Kernel | undefined {
  const runnable = compiledKernels().filter(
    (kernel) => kernel.supported && kernel.isa === plan.isa,
  );
  const compress = compressions.find((name) => runnable.some((each) => each.compress === name));
  const distance = ({ budget }: Kernel): number => Math.abs(budget - plan.budget);
  return runnable
    .filter((kernel) => kernel.compress === compress)
    .sort((a, b) => distance(a) - distance(b))[0];
}
