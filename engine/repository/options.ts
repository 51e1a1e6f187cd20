import { availableParallelism } from 'node:os';
import { inflaters, type Inflater, type ReaderSettings } from '../../native/git.ts';
import { UserError } from '../errors.ts';
import { resolveKernel } from '../kernels.ts';
import { tmpdir } from '../paths.ts';
import type { VerifyProgress } from './check/progress.ts';

const MIB = 2 ** 20;
const GIB = 2 ** 30;

export const DEFAULT_LIMITS = {
  memory: 160 * MIB,
  maxObjects: 100_000_000,
  maxObjectSize: 64 * GIB,
  maxDeltaSize: 8 * GIB,
} as const;

export const MOST_THREADS = 1024;
export const LEAST_MEMORY = MIB;
/** The most objects in a pack. A table of eight bytes for each must stay under the 2 GiB that Electron can allocate. */
export const MOST_OBJECTS = 250_000_000;

/** Sizes are in bytes. Past a limit the verdict is `incomplete`. */
export interface VerifyOptions {
  /** By default, one for each core. */
  threads?: number | undefined;
  /** A kernel id such as "shani+sse2@32". */
  kernel?: string | undefined;
  /** Also hash each blob without git's header, which finds files such as the SHAttered PDFs. */
  contents?: boolean | undefined;
  /** Check only what is stored, and not whether the refs have all that they need. */
  storedOnly?: boolean | undefined;
  /** By default libdeflate, if the build has it. */
  inflater?: Inflater | undefined;
  /** The budget for inflated data. What does not fit goes to a temporary file. */
  memory?: number | undefined;
  /** The most objects in one pack. */
  maxObjects?: number | undefined;
  maxObjectSize?: number | undefined;
  /** The largest delta, base of a delta or result of one. */
  maxDeltaSize?: number | undefined;
  /** The most bytes that one pack's deltas may make. By default 10,000 times its size, and at least 16 GiB. */
  maxExpandedSize?: number | undefined;
  /** Aborting resolves with what was found so far. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: VerifyProgress) => void) | undefined;
}

/** Fills in the defaults. */
export function readerSettings(options: VerifyOptions): ReaderSettings {
  const inflater = options.inflater ?? inflaters()[0];
  if (!inflaters().includes(inflater)) {
    throw new UserError('this build has no libdeflate; install it and run "npm rebuild"');
  }
  return {
    kernel: resolveKernel(options.kernel, 'many').id,
    detect: true,
    contents: options.contents ?? false,
    inflater,
    threads: options.threads ?? availableParallelism(),
    memory: options.memory ?? DEFAULT_LIMITS.memory,
    scratchDirectory: tmpdir(),
    maxObjects: options.maxObjects ?? DEFAULT_LIMITS.maxObjects,
    maxObjectSize: options.maxObjectSize ?? DEFAULT_LIMITS.maxObjectSize,
    maxDeltaSize: options.maxDeltaSize ?? DEFAULT_LIMITS.maxDeltaSize,
    maxExpandedSize: options.maxExpandedSize ?? 0,
  };
}
