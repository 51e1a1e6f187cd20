/** A repository's real objects as a workload to tune on. */
import { createGitReader, type ObjectSample } from '../../../native/git.ts';
import { orElse, UserError } from '../../errors.ts';
import { listFiles } from '../../repository/snapshot/graph.ts';
import { weightOf } from '../../repository/snapshot/listing.ts';
import { locate, tryLocate } from '../../repository/snapshot/locate.ts';
import { readerSettings } from '../../repository/options.ts';

/** Whether this is a pack, a bundle, a repository or a folder inside one. */
export const isRepository = (path: string): boolean =>
  orElse(undefined, () => tryLocate(path)) !== undefined;

/**
 * About `bytes` of objects, or all of them if there are fewer, with deltas resolved. Each pack and
 * each loose store gives a share by its size. The same repository always gives the same sample.
 */
export async function sampleObjects(
  path: string,
  { bytes, signal }: { bytes: number; signal?: AbortSignal | undefined },
): Promise<ObjectSample> {
  // The largest source goes last, so that it can make up for what the others lack.
  const sources = (await listFiles(locate(path), signal)).sort((a, b) => weightOf(a) - weightOf(b));
  const reader = createGitReader(readerSettings({ threads: 1 }));
  const cancel = (): void => reader.cancel();
  const largestObject = Math.ceil(bytes / 2);
  const parts: ObjectSample[] = [];
  let bytesLeft = bytes;
  let weightLeft = sources.reduce((sum, files) => sum + weightOf(files), 0);

  signal?.addEventListener('abort', cancel);
  try {
    for (const files of sources) {
      if (signal?.aborted || bytesLeft <= 0) break;
      const share = Math.ceil((bytesLeft * weightOf(files)) / (weightLeft || 1));
      const part = await ('ids' in files
        ? reader.sampleLoose(files, share, largestObject)
        : reader.samplePack(files, share, largestObject));
      parts.push(part);
      bytesLeft -= part.data.length;
      weightLeft -= weightOf(files);
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    reader.release();
  }
  signal?.throwIfAborted();

  const lengths = parts.flatMap((part) => part.lengths);
  if (lengths.length === 0) {
    throw new UserError(
      `${path} has no sound objects small enough to sample; tune on another repository or on a file`,
    );
  }
  return { data: Buffer.concat(parts.map((part) => part.data)), lengths };
}
