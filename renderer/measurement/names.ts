/** What kernels and the lines beside them are called and how they are drawn, in every view. */
import { type Compress, type Isa, type KernelPair, widthOf } from '../../solver/index.ts';
import type { SeriesStyle, Shape } from '../kit/index.ts';

export const ISA_NAMES: Record<Isa, string> = {
  scalar: 'Scalar',
  sse2: 'SSE2',
  avx2: 'AVX2',
  neon: 'NEON',
  bitslice: 'Bitslice',
  simd128: 'SIMD128',
};

export const COMPRESS_NAMES: Record<Compress, string> = {
  portable: 'Portable',
  shani: 'SHA-NI',
  armv8: 'ARMv8',
  armv8x2: 'ARMv8 ×2',
  shanix2: 'SHA-NI ×2',
  sse2x4: 'SSE2 ×4',
  neonx4: 'NEON ×4',
  avx2x8: 'AVX2 ×8',
  avx512x16: 'AVX-512 ×16',
  simd128x4: 'SIMD128 ×4',
};

/** A palette entry and a shape. SSE2, NEON and SIMD128 run the same plans, and never on one machine. */
type Look = readonly [series: number, shape: Shape];

const ISA_LOOKS: Record<Isa, Look> = {
  bitslice: [1, 'circle'],
  sse2: [2, 'square'],
  neon: [2, 'square'],
  simd128: [2, 'square'],
  avx2: [3, 'triangle'],
  scalar: [4, 'diamond'],
};

const WIDTH_LOOKS: Partial<Record<number, Look>> = {
  2: [10, 'wedge'],
  4: [9, 'square'],
  8: [5, 'triangle'],
  16: [7, 'plus'],
};

/** A wide kernel is drawn by its width, and any other by its ISA: paler on portable compression. */
export function pairStyle({ compress, isa }: KernelPair): SeriesStyle {
  const [series, shape] = WIDTH_LOOKS[widthOf(compress)] ?? ISA_LOOKS[isa];
  return { colour: `var(--series-${series}${compress === 'portable' ? '-soft' : ''})`, shape };
}

export function pairName({ compress, isa }: KernelPair): string {
  const name = COMPRESS_NAMES[compress];
  return widthOf(compress) > 1 ? name : `${name} + ${ISA_NAMES[isa]}`;
}

export const PLAIN_STYLE: SeriesStyle = { colour: 'var(--ink)', dash: '5 3' };
export const OWN_PLAN_STYLE: SeriesStyle = { colour: 'var(--ink)', shape: 'star', dash: 'none' };

const RIVAL_DASHES = ['8 3 2 3', '2 3', '12 4', '2 3 2 3 8 3'];

export function rivalStyle(index: number): SeriesStyle {
  return { colour: 'var(--series-8)', dash: RIVAL_DASHES[index % RIVAL_DASHES.length] };
}
