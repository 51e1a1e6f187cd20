/** One pass over a file of any size, for everything that is true of it as a whole. */
import { createHash } from 'node:crypto';
import { Hasher } from '../../native/hasher.ts';
import type { JobContext } from '../api/job.ts';
import { resolveKernel } from '../kernels.ts';
import { blockCount, blockPieces, type Framing, header, padding } from './message.ts';
import { type Source, withContent } from './source.ts';
import { type Trace, Tracer } from './trace.ts';

export interface Scan {
  readonly name: string;
  readonly size: number;
  readonly stamp: string;
  /** The kernel that did the counting. */
  readonly kernel: string;
  /** Their digests are the SHA-1 and the git blob id. */
  readonly traces: Readonly<Record<Framing, Trace>>;
  readonly blobHeader: string;
  readonly safeHash: string;
  readonly sha256: string;
  /** In base64, if the file is a small PDF around a JPEG, as SHAttered's are. */
  readonly jpeg: string | undefined;
}

export interface ScanProgress {
  readonly name: string;
  readonly bytes: number;
  readonly size: number;
}

function jpegInPdf(file: Buffer): string | undefined {
  if (file.toString('latin1', 0, 5) !== '%PDF-') return undefined;
  const start = file.indexOf('\xff\xd8\xff', 0, 'latin1');
  const end = file.indexOf('endstream', start);
  return start < 0 || end < 0 ? undefined : file.toString('base64', start, end);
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
    const sha256 = createHash('sha256');
    let safe: Hasher | undefined;
    let jpeg: string | undefined;
    let bytes = 0;

    blob.update(blobHeader);
    for await (const piece of blockPieces(content, 'file')) {
      signal.throwIfAborted();
      const chainingIn = file.chaining;
      file.update(piece);
      // Up to the first attack the safe hash is SHA-1, so it starts only there.
      if (file.attacked) {
        safe ??= Hasher.start(kernel, { safeHash: true, reducedRound }, chainingIn);
        safe.update(piece);
      }
      const unpadded = piece.subarray(0, size - bytes);
      blob.update(unpadded);
      sha256.update(unpadded);
      if (unpadded.length === size) jpeg = jpegInPdf(unpadded);
      bytes += unpadded.length;
      progress({ name, bytes, size });
    }
    blob.update(padding(blobHeader.length + size));

    return {
      name,
      size,
      stamp,
      kernel,
      traces: { file: file.result(), blob: blob.result() },
      blobHeader: blobHeader.toString(),
      safeHash: (safe ?? file).chaining,
      sha256: sha256.digest('hex'),
      jpeg,
    };
  });
}
