/** The names that make up a kernel id, `COMPRESS+ISA@BUDGET`. */

/** The ways to run SHA-1's compression function. */
export const COMPRESSIONS = [
  'portable',
  'shani',
  'armv8',
  'shanix2',
  'sse2x4',
  'neonx4',
  'avx2x8',
  'avx512x16',
  'simd128x4',
  'armv8x2',
] as const;
export type Compress = (typeof COMPRESSIONS)[number];

/** How many messages a compression takes at once: 8 for `avx2x8`, and 1 for a name with no such suffix. */
export function widthOf(compress: Compress): number {
  return Number(/x(\d+)$/.exec(compress)?.[1] ?? 1);
}

/** The instruction sets that a prefix can be written in. */
export const ISAS = ['scalar', 'sse2', 'avx2', 'neon', 'bitslice', 'simd128'] as const;
export type Isa = (typeof ISAS)[number];

/** How many conditions one group can test. A bit-sliced group has a lane for each K that a DV has, from 43 to 56. */
export const LANES: Readonly<Record<Isa, number>> = {
  scalar: 1,
  sse2: 4,
  avx2: 8,
  neon: 4,
  bitslice: 14,
  simd128: 4,
};

/** What a kernel can be exported in, with each language's name. */
export const LANGUAGE_NAMES = { c: 'C', go: 'Go', rust: 'Rust' } as const;
export type Language = keyof typeof LANGUAGE_NAMES;
export const LANGUAGES = Object.keys(LANGUAGE_NAMES) as Language[];

export interface KernelPair {
  readonly compress: Compress;
  readonly isa: Isa;
}

export interface KernelSpec extends KernelPair {
  readonly budget: number;
}

export function pairId({ compress, isa }: KernelPair): string {
  return `${compress}+${isa}`;
}

/** Whether a pair can be emitted in a language. Go and Rust have one-message `scalar`, `sse2`, `neon` and `shani+bitslice`. */
export function existsIn(lang: Language, pair: KernelPair): boolean {
  const ported = /^((portable|shani|armv8)\+(scalar|sse2|neon)|shani\+bitslice)$/;
  return lang === 'c' || ported.test(pairId(pair));
}

export function kernelId(spec: KernelSpec): string {
  return `${pairId(spec)}@${spec.budget}`;
}

/** Splits an id, whose budget is optional. Undefined if it is not of that form. */
export function parseKernelId(id: string): (KernelPair & { budget?: number }) | undefined {
  const match = /^(\w+)\+(\w+)(?:@(\d{1,4}))?$/.exec(id);
  const compress = COMPRESSIONS.find((name) => name === match?.[1]);
  const isa = ISAS.find((name) => name === match?.[2]);
  if (!compress || !isa) return undefined;
  return match?.[3] === undefined ? { compress, isa } : { compress, isa, budget: Number(match[3]) };
}
