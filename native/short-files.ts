/** Many short files in one call, since Node's own calls cost more than such a file's hash. */
import { statSync } from 'node:fs';
import { type Context, DIGEST_BYTES } from './binding.ts';
import { core } from './core.ts';
import { modeBits, type Modes, type Summary } from './hasher.ts';
import { pathToBytes } from './path-bytes.ts';

interface ShortFiles {
  /** One for each path that was reached; undefined if that file is left to the caller. */
  readonly summaries: (Summary | undefined)[];
  /** Whether the last of them is not a regular file. */
  readonly endsInStream: boolean;
}

interface Addon {
  finishFiles(
    context: Context,
    paths: Uint8Array,
  ): Promise<{ digests: Buffer; counts: Float64Array; endsInStream: boolean }>;
}

/** `counts` has five numbers for each file. The third, its blocks, is 0 if it was not hashed. */
function summaries(digests: Buffer, counts: Float64Array): (Summary | undefined)[] {
  const hex = digests.toString('hex');
  return Array.from({ length: digests.length / DIGEST_BYTES }, (_, i) => {
    const at = 5 * i;
    if (counts[at + 2] === 0) return undefined;
    return {
      sha1: hex.slice(2 * DIGEST_BYTES * i, 2 * DIGEST_BYTES * (i + 1)),
      collision: counts[at] !== 0,
      bytes: counts[at + 1]!,
      blocks: counts[at + 2]!,
      tailEntries: counts[at + 3]!,
      recompressions: counts[at + 4]!,
    };
  });
}

/** WebAssembly cannot open files, so it leaves them all to the caller. */
function leaveAll(paths: readonly string[]): ShortFiles {
  const stream = paths.findIndex((path) => {
    try {
      return !statSync(pathToBytes(path)).isFile();
    } catch {
      return false; // The caller meets the same error, and reports it.
    }
  });
  return {
    summaries: Array.from({ length: stream + 1 || paths.length }),
    endsInStream: stream >= 0,
  };
}

/**
 * Hashes the files side by side on another thread. It leaves out any that is long or gives trouble.
 * It may stop before the last, and does after a pipe or a device.
 */
export async function hashShortFiles(
  kernel: string,
  modes: Modes,
  paths: readonly string[],
): Promise<ShortFiles> {
  const { name, binding } = core();
  if (name !== 'native') return leaveAll(paths);
  const ended = paths.map((path) => (path.includes('\0') ? '\0' : `${path}\0`));
  const context = binding.hasher.start(kernel, modeBits(modes));
  const found = await (binding.hasher as unknown as Addon).finishFiles(
    context,
    pathToBytes(ended.join('')),
  );
  return {
    summaries: summaries(found.digests, found.counts),
    endsInStream: found.endsInStream,
  };
}
