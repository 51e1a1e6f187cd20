/** Many short files in one call, since Node's own calls cost more than such a file's hash. */
import { statSync } from 'node:fs';
import { core } from './core.ts';
import { modeBits, type Modes, type Summary } from './hasher.ts';
import { pathToBytes } from './path-bytes.ts';

interface ShortFiles {
  /** One for each path that was reached; undefined if that file is left to the caller. */
  readonly summaries: (Summary | undefined)[];
  /** Whether the last of them is not a regular file. */
  readonly endsInStream: boolean;
}

/** `counts` has five numbers for each file. The third, its blocks, is 0 if it was not hashed. */
const summariesOf = (hex: string, counts: Float64Array): ShortFiles['summaries'] =>
  Array.from({ length: counts.length / 5 }, (_, i) => {
    const at = 5 * i;
    if (counts[at + 2] === 0) return undefined;
    return {
      sha1: hex.slice(40 * i, 40 * (i + 1)),
      collision: counts[at] !== 0,
      bytes: counts[at + 1]!,
      blocks: counts[at + 2]!,
      tailEntries: counts[at + 3]!,
      recompressions: counts[at + 4]!,
    };
  });

function isStream(path: string): boolean {
  try {
    return !statSync(pathToBytes(path)).isFile();
  } catch {
    return false; // The caller meets the same error, and reports it.
  }
}

/**
 * Hashes the files side by side on another thread. It leaves out any that is long or gives trouble, and on
 * WebAssembly all of them. It may stop before the last, and does after a pipe or a device.
 */
export async function hashShortFiles(
  kernel: string,
  modes: Modes,
  paths: readonly string[],
): Promise<ShortFiles> {
  const { hasher } = core().binding;
  if (!hasher.finishFiles) {
    const end = paths.findIndex(isStream) + 1;
    return { summaries: Array.from({ length: end || paths.length }), endsInStream: end > 0 };
  }
  const list = paths.map((path) => (path.includes('\0') ? '\0' : `${path}\0`)).join('');
  const start = hasher.start(kernel, modeBits(modes));
  const { digests, counts, endsInStream } = await hasher.finishFiles(start, pathToBytes(list));
  return { summaries: summariesOf(digests.toString('hex'), counts), endsInStream };
}
