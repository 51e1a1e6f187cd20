/**
 * The lab keeps nothing between jobs. A scan hands the window its checkpoints, and the window hands
 * one back with each page that it asks for, so an open file outlives a restart of the engine.
 */
import { z } from 'zod';
import { DVS } from '../../solver/index.ts';
import { defineJob, type JobContext } from '../api/job.ts';
import { type DigestProgress, listDigests } from '../checksums/digest-list.ts';
import { resolveKernel } from '../kernels.ts';
import { differingBlocks } from './difference.ts';
import { type BlockFacts, inspectBlocks } from './inspect.ts';
import { FRAMINGS } from './message.ts';
import { type Scan, scan, type ScanProgress } from './scan.ts';
import { changedError, EXAMPLE_FILES, withContent } from './source.ts';

const MAX_PAGE_BLOCKS = 256;
const PROGRESS_MILLISECONDS = 100;

const index = z.int().nonnegative();
const path = z.string().min(1);
const source = z.object({
  origin: z.union([
    z.object({ path }),
    z.object({ example: z.enum(EXAMPLE_FILES) }),
    z.object({ witness: z.enum(DVS.map(({ name }) => name)), seed: z.uint32() }),
  ]),
  flips: z.array(index),
});

const page = z
  .object({
    source,
    stamp: z.string(),
    kernel: z.string(),
    reducedRound: z.boolean(),
    framing: z.enum(FRAMINGS),
    checkpoint: z.object({ block: index, chaining: z.string().regex(/^[\da-f]{40}$/) }),
    from: index,
    count: index.max(MAX_PAGE_BLOCKS),
  })
  .refine(({ checkpoint, from }) => checkpoint.block <= from, 'the checkpoint is past the page');

/** Hashing has news every millisecond, and each update redraws the window. */
function paced<Update>({ signal, progress }: JobContext<Update>): JobContext<Update> {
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

export const labJobs = {
  'lab.open': defineJob(
    z.object({ sources: z.array(source).min(1).max(2), reducedRound: z.boolean() }),
    async ({ sources, reducedRound }, context: JobContext<ScanProgress>) => {
      const scans: Scan[] = [];
      for (const each of sources) scans.push(await scan(each, reducedRound, paced(context)));
      const [first, second] = sources;
      const differing =
        first && second && scans[0]?.sha256 !== scans[1]?.sha256
          ? await differingBlocks(first, second, context.signal)
          : { blocks: [], more: false };
      return { scans, differing };
    },
  ),

  'lab.inspect': defineJob(page, (input, { signal }) =>
    withContent(input.source, async (content) => {
      if (content.stamp !== input.stamp) throw changedError(content.name);
      const kernel = resolveKernel(input.kernel).id;
      const options = { ...input, kernel, onProgress: () => signal.throwIfAborted() };
      const blocks: BlockFacts[] = [];
      for await (const block of inspectBlocks(content, options)) blocks.push(block);
      return blocks;
    }),
  ),

  'lab.digests': defineJob(
    z.object({ paths: z.array(path).min(1) }),
    ({ paths }, context: JobContext<DigestProgress>) => listDigests(paths, paced(context)),
  ),
};
