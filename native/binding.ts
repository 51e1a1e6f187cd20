/** What a core provides. The addon in binding/ and the module in wasm/ both have this shape. */
import type { KernelSpec } from '../solver/kernel-id.ts';

export interface Kernel extends KernelSpec {
  readonly id: string;
  /** How many messages it hashes at once. */
  readonly width: number;
  /** Whether this CPU can run it. */
  readonly supported: boolean;
  /** Whether it is the one that dispatch picks on this CPU for a lone message, and for many. */
  readonly default: boolean;
  readonly defaultMany: boolean;
  /** Whether it is what `COMPRESS+ISA` means without a budget. */
  readonly pairDefault: boolean;
}

/** The bytes of a `sha1scope_ctx`. They hold a pointer, so they never leave this folder. */
export type Context = Uint8Array;

/** A string is read as UTF-8. */
export type Data = Uint8Array | string;

export const DIGEST_BYTES = 20;

export interface HasherBinding {
  start(kernel: string, modes: number): Context;
  /** Returns the number of attacked blocks so far. */
  update(context: Context, data: Data): number;
  /** Returns whether the message holds an attack. */
  finish(context: Context, digest: Uint8Array): boolean;
  /** `update` and `finish` on a copy of the context. */
  finishCopy(context: Context, data: Data, digest: Uint8Array): boolean;
  /** The same, but it returns the digest in hex, or undefined for an attack. Only the addon gains by this. */
  finishCopyAsHex?(context: Context, data: Data): string | undefined;
  /** Returns the indexes of the attacked messages. */
  finishCopies(context: Context, digests: Uint8Array, ...messages: Uint8Array[]): number[];
  updateEach(kernel: string, ...contextsAndData: Uint8Array[]): void;
  /** Writes a `sha1scope_report`, and returns its length up to its last partner. */
  inspect(context: Context, block: Uint8Array, report: Uint8Array): number;
  /** Lets a pipe hold this many bytes, where the system allows it. WebAssembly cannot. */
  widenPipe?(descriptor: number, bytes: number): void;
  /** See HashShortFiles in binding/modules.h. WebAssembly cannot open files. */
  finishFiles?(
    context: Context,
    paths: Uint8Array,
  ): Promise<{ digests: Buffer; counts: Float64Array; endsInStream: boolean }>;
}

/** Messages laid end to end. */
export interface Messages {
  readonly data: Uint8Array;
  readonly lengths: Uint32Array;
}

export interface EncodedTrial extends Messages {
  readonly library: Uint8Array;
  readonly kernel: string;
  readonly modes: number;
  readonly feed: number;
}

export interface Round {
  /** For each trial: its time by the thread's own clock, where the core has one, and its `feed_tally`. */
  readonly outcomes: { seconds: number; wallSeconds: number; tally: Uint8Array }[];
  /** Why the next trial could not be timed, or empty. */
  readonly fault: string;
  readonly crashed: boolean;
}

export interface Binding {
  /** The compiler that built the kernels, such as "gcc 12.2". */
  readonly compiler: string;
  /** The byte order of its structs. */
  readonly bigEndian?: boolean;
  /** Takes SHA1SCOPE_CPU_ bits, and returns those that are left. */
  hideCpuFeatures(features: number): number;
  listKernels(): Kernel[];
  readonly hasher: HasherBinding;
  threadSeconds(): number;
  startTrials(trials: readonly EncodedTrial[]): { round: Promise<Round>; stop: () => void };
}

export interface Core {
  readonly name: 'native' | 'wasm';
  readonly binding: Binding;
  /** Why the WebAssembly core runs, if it does, and how to get the native one. */
  readonly notice?: string;
  /** The CPU features that it uses. In a browser they are not listed. */
  readonly features?: string[];
}

/** The names of the CPU features, in the order of their bits in hash/sha1scope.h. */
export const FEATURES = [
  'sse2',
  'shani',
  'avx2',
  'avx512',
  'neon',
  'armv8-sha1',
  'simd128',
  'full-avx2',
  'neoverse-v',
  'fast-sha1msg2',
  'fast-lanes',
];
