/** The order in which a build tries its kernels. It takes the first that the CPU can run. */
import type { Code } from './emit/code.ts';
import { existsIn, type KernelSpec, type Language, widthOf } from './kernel-id.ts';
import { KERNEL_PAIRS, shippedPair } from './shipped.ts';

/** The default bit-sliced budget in Go and Rust. They recompress one block at a time, so a longer prefix pays there. */
const BITSLICE_BUDGET_IN_MODULES = 44;

/** Each pair's default kernel, best first. */
export function defaultKernelsIn(lang: Language): KernelSpec[] {
  const pairs = KERNEL_PAIRS.filter((pair) => existsIn(lang, pair));
  return pairs.map(({ compress, isa, defaultBudget }) => {
    const budget = lang !== 'c' && isa === 'bitslice' ? BITSLICE_BUDGET_IN_MODULES : defaultBudget;
    return { compress, isa, budget };
  });
}

export function bestFirst<Spec extends KernelSpec>(kernels: readonly Spec[]): Spec[] {
  return KERNEL_PAIRS.flatMap((pair) => kernels.filter((spec) => shippedPair(spec) === pair));
}

/** Features that every CPU of their architecture has. */
const BASELINE = ['sse2', 'neon', 'simd128'];

/** The kernels that dispatch never reaches in this order, since an earlier one for the same use runs wherever they do. */
export function shadowedAmong(kernels: readonly Code[]): Code[] {
  const shadows = (first: Code, later: Code): boolean =>
    first.wide === later.wide &&
    first.architecture === later.architecture &&
    first.features.every((need) => BASELINE.includes(need) || later.features.includes(need));
  return kernels.filter((later, at) => kernels.slice(0, at).some((first) => shadows(first, later)));
}

/**
 * The order for CPUs with narrow vector units. Where AVX2 runs in halves, `shanix2` is faster than `avx2x8`, so it moves
 * ahead. On an ARM core with few vector pipes, two chains are slower than one, so `armv8x2` is dropped.
 */
function forNarrowUnits<Spec extends KernelSpec>(kernels: readonly Spec[]): Spec[] {
  const chains = kernels.filter(({ compress }) => compress === 'shanix2');
  const moved = kernels.flatMap((spec) => (spec.compress === 'avx2x8' ? [...chains, spec] : spec));
  return [...new Set(moved)].filter(({ compress }) => compress !== 'armv8x2');
}

/**
 * The dispatch orders for one message and for many, given the kernels in the order for one. For many messages the
 * wide kernels that the user chose come first, and all the others follow in the order of KERNEL_PAIRS.
 */
export function preferencesAmong<Spec extends KernelSpec>(
  kernels: readonly Spec[],
  chosen: Spec[] = [],
) {
  const leading = bestFirst(chosen.filter((spec) => widthOf(spec.compress) > 1));
  const others = bestFirst(kernels.filter((spec) => !leading.includes(spec)));
  return {
    one: kernels.filter((spec) => leading.includes(spec) || widthOf(spec.compress) === 1),
    many: [...leading, ...others],
    manyWithoutFullAvx2: [...leading, ...forNarrowUnits(others)],
  };
}
