/** A *code* is one plan as the emitters see it: its prefix, its compression, the CPU features that it needs, and its names. */
import { type Compress, kernelId, type KernelSpec, LANES, widthOf } from '../kernel-id.ts';
import { checkedGroups } from '../plan-check.ts';
import type { Plan } from '../plan.ts';
import { shippedGroups } from '../shipped.ts';

type Vectors = 'sse2' | 'avx2' | 'avx512' | 'neon' | 'simd128';

/** One plan compiled for one compression function: a kernel, or the narrower code that a wide kernel falls back on. */
export interface CodeSpec extends KernelSpec {
  /** A user's groups, which take the place of the shipped plan of its budget. */
  readonly groups?: Plan['groups'];
  /** The vector ISA that gathers the planes of a bit-sliced prefix for one message, if it is not the usual one. */
  readonly planes?: Vectors;
  /** A number that tells apart kernels with the same id, in a Go or Rust library that is built only for timing. */
  readonly copy?: number;
}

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

/** Each architecture's folder in native/hash, the macro that is defined on it, and the names of its CPU features. */
export const HOMES = [
  { architecture: 'x64', folder: 'x86', guard: 'SHA1SCOPE_X64', features: /shani|sse|avx/ },
  { architecture: 'arm64', folder: 'arm', guard: 'SHA1SCOPE_ARM64', features: /armv8|neon/ },
  { architecture: 'wasm', folder: 'wasm', guard: 'SHA1SCOPE_WASM', features: /simd128/ },
] as const;
const ANYWHERE = { architecture: 'any', folder: undefined, guard: undefined } as const;

/** The vectors that the prefix works in. A bit-sliced prefix for one message gathers its planes with them. */
function vectorsOf({ compress, isa, planes }: CodeSpec): Vectors | undefined {
  const { sha, lanes } = COMPRESSIONS[compress];
  if (isa === 'bitslice') return lanes ?? planes ?? (sha === 'armv8' ? 'neon' : 'avx2');
  return isa === 'scalar' ? undefined : isa;
}

/** The template native/hash/templates/loop-NAME.h that runs the prefix. Portable code needs none. */
function loopOf({ compress, isa }: CodeSpec): 'lanes' | 'two' | 'fused' | 'overlapped' | undefined {
  const { sha, lanes } = COMPRESSIONS[compress];
  if (widthOf(compress) > 1) return lanes ? 'lanes' : 'two';
  return sha && (isa === 'bitslice' ? 'fused' : 'overlapped');
}

const copyOf = ({ copy }: CodeSpec): string => (copy === undefined ? '' : `_${copy}`);

export const idOf = (spec: CodeSpec): string => kernelId(spec) + copyOf(spec);

export type Code = ReturnType<typeof codeOf>;

/** Completes a spec with all that can be derived from it. */
export function codeOf(spec: CodeSpec) {
  const { compress, isa, planes, budget, groups } = spec;
  const { sha } = COMPRESSIONS[compress];
  const vectors = vectorsOf(spec);
  const features = [sha === 'armv8' ? 'armv8_sha1' : sha, vectors].flatMap((need) => need ?? []);
  const home = HOMES.find((each) => each.features.test(features.join())) ?? ANYWHERE;
  // Code with the same stem includes the same headers, and so can share a translation unit.
  const stem = [compress, isa, planes].filter(Boolean).join('_');
  const name = `${stem}_${groups ? 'own_' : ''}${budget}${copyOf(spec)}`;
  // A user's groups are always checked before code is emitted from them.
  const prefix = groups
    ? checkedGroups({ isa, lanes: LANES[isa], groups })
    : shippedGroups(isa, budget);
  const id = idOf(spec);
  const loop = loopOf(spec);
  const wide = widthOf(compress) > 1;
  return { ...spec, ...home, id, name, stem, prefix, sha, vectors, features, loop, wide };
}

/** The narrower code that a wide kernel falls back on. It runs the same plan, so a message's counts are the same in each. */
export function narrowerCodes(spec: CodeSpec): Code[] {
  const { lanes, narrower = [] } = COMPRESSIONS[spec.compress];
  const planes = widthOf(spec.compress) === 4 ? lanes : undefined;
  return narrower.map((compress) =>
    codeOf({ ...spec, compress, planes: compress === 'armv8' ? undefined : planes }),
  );
}
