/** One pass over a file of any size, for everything that is true of it as a whole. */
import { decode } from '../../native/bytes.ts';
import { Hasher } from '../../native/hasher.ts';
import type { JobContext } from '../api/job.ts';
import { resolveKernel } from '../kernels.ts';
import type { Source } from './block-jobs.ts';
import { startSha256 } from './host.ts';
import { blockCount, blockPieces, type Framing, header, padding } from './message.ts';
import { jpegInPdf } from './pdf.ts';
import { withContent } from './source.ts';
import { type Trace, Tracer } from './trace.ts';

export interface Scan {
  readonly name: string;
  readonly size: number;
  readonly stamp: string;
  /** The kernel that did the counting. */
  readonly kernel: string;
  /** A trace for each framing. Their digests are the file's SHA-1 and its git blob id. */
  readonly traces: Readonly<Record<Framing, Trace>>;
  readonly blobHeader: string;
  readonly safeHashes: Readonly<Record<Framing, string>>;
  readonly sha256: string;
  /** The JPEG in base64, if the file is a small PDF around one, as SHAttered's are. */
  readonly jpeg: string | undefined;
}

export interface ScanProgress {
  readonly name: string;
  readonly bytes: number;
  readonly size: number;
}

export function scan(
  source: Source,
  reducedRound: boolean,
  { signal, progress }: JobContext<ScanProgress>,
): Promise<Scan> {
  const kernel = resolveKernel().id;
  return withContent(source, async (content) => {
    const { name, size, stamp } = content;
    const blobHeader = header(size, 'blob');
    const file = new Tracer(Hasher.start(kernel, { reducedRound }), blockCount(size));
    const blob = new Tracer(Hasher.start(kernel, { reducedRound }), blockCount(size));
    const sha256 = await startSha256();
    let jpeg: string | undefined;
    let bytes = 0;

    blob.update(decode(blobHeader));
    for await (const piece of blockPieces(content, 'file')) {
      signal.throwIfAborted();
      file.update(piece);
      const unpadded = piece.subarray(0, size - bytes);
      blob.update(unpadded);
      sha256.update(unpadded);
      if (unpadded.length === size) jpeg = jpegInPdf(unpadded);
      bytes += unpadded.length;
      progress({ name, bytes, size });
    }
    blob.update(padding(blobHeader.length + size));

    const traces = { file: file.result(), blob: blob.result() };

    /** The safe hash equals SHA-1 up to the first attack, so hashing resumes at the last checkpoint before that. */
    async function safeHashOf(framing: Framing): Promise<string> {
      const { digest, attackedBlocks, checkpoints } = traces[framing];
      const checkpoint = checkpoints.findLast(({ block }) => block <= (attackedBlocks[0] ?? -1));
      if (!checkpoint) return digest;
      const hasher = Hasher.start(kernel, { safeHash: true, reducedRound }, checkpoint.chaining);
      for await (const piece of blockPieces(content, framing, checkpoint.block)) {
        signal.throwIfAborted();
        hasher.update(piece);
      }
      return hasher.chaining;
    }

    const safeHashes = { file: await safeHashOf('file'), blob: await safeHashOf('blob') };
    const digests = { traces, safeHashes, sha256: sha256.digest('hex') };
    return { name, size, stamp, kernel, blobHeader, jpeg, ...digests };
  });
}
