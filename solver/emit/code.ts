/** What a piece of emitted code is made from, and what it is called. */
import { type Compress, type Isa, kernelId, widthOf } from '../kernel-id.ts';
import type { KernelRecipe } from '../own-plan.ts';
import type { Architecture } from '../shipped.ts';

export type Vectors = 'sse2' | 'avx2' | 'avx512' | 'neon' | 'simd128';

/** One plan compiled for one compression function: a kernel, or the narrower code that a wide kernel falls back on. */
export interface CodeSpec extends KernelRecipe {
  /** The vector ISA that gathers the planes of a bit-sliced prefix for one message, if it is not AVX2. */
  readonly planes?: Vectors | undefined;
  /** A number that tells apart kernels with the same id, in a Go or Rust library that is built only for timing. */
  readonly copy?: number;
}

const ISA_VECTORS: Record<Isa, Vectors | undefined> = {
  scalar: undefined,
  sse2: 'sse2',
  avx2: 'avx2',
  neon: 'neon',
  bitslice: 'avx2',
  simd128: 'simd128',
};

interface Compression {
  readonly sha?: 'shani' | 'armv8';
  /** The vectors that hold one message in each lane. */
  readonly lanes?: Vectors;
  /** The compressions that take over when too few messages are left to fill the lanes, best first. */
  readonly narrower?: readonly Compress[];
}

const COMPRESSIONS: Record<Compress, Compression> = {
  portable: {},
  shani: { sha: 'shani' },
  armv8: { sha: 'armv8' },
  shanix2: { sha: 'shani', narrower: ['shani'] },
  armv8x2: { sha: 'armv8', narrower: ['armv8'] },
  sse2x4: { lanes: 'sse2', narrower: ['shani', 'portable'] },
  neonx4: { lanes: 'neon', narrower: ['armv8', 'portable'] },
  avx2x8: { lanes: 'avx2', narrower: ['shanix2', 'shani', 'portable'] },
  avx512x16: { lanes: 'avx512', narrower: ['shanix2', 'shani', 'portable'] },
  simd128x4: { lanes: 'simd128', narrower: ['portable'] },
};

export function shaOf({ compress }: CodeSpec): Compression['sha'] {
  return COMPRESSIONS[compress].sha;
}

export function vectorsOf({ compress, isa, planes }: CodeSpec): Vectors | undefined {
  const { sha, lanes } = COMPRESSIONS[compress];
  return lanes ?? planes ?? (sha === 'armv8' && isa === 'bitslice' ? 'neon' : ISA_VECTORS[isa]);
}

export function architectureOf(spec: CodeSpec): Architecture {
  const [sha, vectors] = [shaOf(spec), vectorsOf(spec)];
  if (vectors === 'simd128') return 'wasm';
  if (sha === 'armv8' || vectors === 'neon') return 'arm64';
  return sha || vectors ? 'x64' : 'any';
}

/** The folder of native/hash for each architecture, and the macro that is defined on it. */
export const ARCHITECTURES = {
  x64: { folder: 'x86', guard: 'SHA1SCOPE_X64' },
  arm64: { folder: 'arm', guard: 'SHA1SCOPE_ARM64' },
  wasm: { folder: 'wasm', guard: 'SHA1SCOPE_WASM' },
} as const;

/** The folder and guard macro of the code's architecture. Undefined for plain C. */
export function homeOf(spec: CodeSpec): { folder: string; guard: string } | undefined {
  const architecture = architectureOf(spec);
  return architecture === 'any' ? undefined : ARCHITECTURES[architecture];
}

/** The template native/hash/templates/loop-NAME.h that runs the prefix. Portable code needs none. */
export type Loop = 'overlapped' | 'fused' | 'two' | 'lanes';

export function loopOf(spec: CodeSpec): Loop | undefined {
  if (COMPRESSIONS[spec.compress].lanes) return 'lanes';
  if (widthOf(spec.compress) === 2) return 'two';
  return shaOf(spec) && (spec.isa === 'bitslice' ? 'fused' : 'overlapped');
}

/** The narrower code that a wide kernel falls back on. It runs the same plan, so a message's counts are the same in each. */
export function narrowerCodes(spec: CodeSpec): CodeSpec[] {
  const { lanes, narrower = [] } = COMPRESSIONS[spec.compress];
  const planes = widthOf(spec.compress) === 4 ? lanes : undefined;
  return narrower.map((compress) => ({
    ...spec,
    compress,
    planes: compress === 'armv8' ? undefined : planes,
  }));
}

/** A key for the headers that the code includes. Code with the same key can share a translation unit. */
export function headersKey({ compress, isa, planes }: CodeSpec): string {
  return [compress, isa, planes].filter(Boolean).join('_');
}

const copyOf = ({ copy }: CodeSpec): string => (copy === undefined ? '' : `_${copy}`);

export const idOf = (spec: CodeSpec): string => kernelId(spec) + copyOf(spec);

/** The stem of the code's identifiers. */
export function nameOf(spec: CodeSpec): string {
  return `${headersKey(spec)}_${spec.groups ? 'own_' : ''}${spec.budget}${copyOf(spec)}`;
}

export function codeSymbol(spec: CodeSpec): string {
  return `sha1scope_${nameOf(spec)}`;
}

/** The macro of native/hash/compiler.h that gives the code's functions their target attribute. */
export function targetOf(spec: CodeSpec): string {
  const vectors = vectorsOf(spec);
  const parts = [shaOf(spec), vectors?.startsWith('avx') && vectors];
  return `TARGET_${parts.filter(Boolean).join('_').toUpperCase() || 'BASELINE'}`;
}

/** The CPU features that the code needs. */
export function featuresOf(spec: CodeSpec): string[] {
  const sha = shaOf(spec);
  return [sha === 'armv8' ? 'armv8_sha1' : sha, vectorsOf(spec)].filter(
    (need) => need !== undefined,
  );
}

/** The needed CPU features, as a C expression of the flags in native/hash/sha1scope.h. */
export function needsOf(spec: CodeSpec): string {
  const names = featuresOf(spec).map((need) => `SHA1SCOPE_CPU_${need.toUpperCase()}`);
  return names.join(' | ') || '0';
}
