/**
 * The jobs of the lab, which is the engine's half of the lesson. They also run in the one-file page.
 *
 * The lab keeps nothing between jobs. A scan hands the window its checkpoints, and the window hands
 * one back with each page that it asks for, so an open file outlives a restart of the engine.
 */
import { z } from 'zod';
import { DVS } from '../../solver/index.ts';
import { defineJob, type JobContext } from '../api/job.ts';
import { resolveKernel } from '../kernels.ts';
import { EXAMPLE_FILES } from './content.ts';
import { type Differing, differingBlocks } from './difference.ts';
import { type BlockFacts, inspectBlocks } from './inspect.ts';
import { type Framing, FRAMINGS } from './message.ts';
import { collidingPdfs } from './pdf.ts';
import { type Scan, scan, type ScanProgress } from './scan.ts';
import { withContent } from './source.ts';

const MAX_PAGE_BLOCKS = 256;
const PROGRESS_MILLISECONDS = 100;

const index = z.int().nonnegative();
const source = z.object({
  origin: z.union([
    z.object({ path: z.string().min(1) }),
    z.object({ name: z.string(), base64: z.base64() }),
    z.object({ example: z.enum(EXAMPLE_FILES) }),
    z.object({ witness: z.enum(DVS.map(({ name }) => name)), seed: z.uint32() }),
  ]),
  /** Offsets of bytes to read inverted. The file itself is never written. */
  flips: z.array(index),
  /** From an earlier scan. A file that has changed since then is refused. */
  stamp: z.string().optional(),
});
export type Source = z.infer<typeof source>;

const page = z
  .object({
    source,
    kernel: z.string(),
    reducedRound: z.boolean(),
    framing: z.enum(FRAMINGS),
    checkpoint: z.object({ block: index, chaining: z.string().regex(/^[\da-f]{40}$/) }).optional(),
    from: index,
    count: index.max(MAX_PAGE_BLOCKS),
  })
  .refine(
    ({ checkpoint, from }) => (checkpoint?.block ?? 0) <= from,
    'the checkpoint is past the page',
  );

/** Throttles a job's progress, because hashing reports every millisecond and each update redraws the window. */
export function paced<Update>({ signal, progress }: JobContext<Update>): JobContext<Update> {
  let due = performance.now() + PROGRESS_MILLISECONDS;
  return {
    signal,
    progress(update) {
      if (performance.now() < due) return;
      due = performance.now() + PROGRESS_MILLISECONDS;
      progress(update);
    },
  };
}

export const blockJobs = {
  'lab.open': defineJob(
    z.object({ sources: z.array(source).min(1).max(2), reducedRound: z.boolean() }),
    async ({ sources, reducedRound }, context: JobContext<ScanProgress>) => {
      const scans: Scan[] = [];
      for (const each of sources) scans.push(await scan(each, reducedRound, paced(context)));
      const [first, second] = sources;
      async function compare(framing: Framing): Promise<Differing> {
        if (!second || scans[0]?.sha256 === scans[1]?.sha256) return { blocks: [], more: false };
        return withContent(first!, (a) =>
          withContent(second, (b) => differingBlocks(a, b, framing, context.signal)),
        );
      }
      return { scans, differing: { file: await compare('file'), blob: await compare('blob') } };
    },
  ),

  'lab.inspect': defineJob(page, (input, { signal }) =>
    withContent(input.source, async (content) => {
      const kernel = resolveKernel(input.kernel).id;
      const options = { ...input, kernel, onProgress: () => signal.throwIfAborted() };
      const blocks: BlockFacts[] = [];
      for await (const block of inspectBlocks(content, options)) blocks.push(block);
      return blocks;
    }),
  ),

  'lab.pair': defineJob(
    z.object({ jpegs: z.tuple([z.base64(), z.base64()]), width: index, height: index }),
    collidingPdfs,
  ),
};
