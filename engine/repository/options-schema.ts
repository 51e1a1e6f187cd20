/** Checks arguments that come from a page or from untyped code. The command line checks its own. */
import { z } from 'zod';
import { LEAST_MEMORY, MOST_OBJECTS, MOST_THREADS } from './options.ts';

/** The options that are plain JSON. */
export const settingsSchema = z
  .object({
    threads: z.int().min(1).max(MOST_THREADS),
    kernel: z.string(),
    contents: z.boolean(),
    storedOnly: z.boolean(),
    inflater: z.enum(['libdeflate', 'zlib']),
    memory: z.int().min(LEAST_MEMORY),
    maxObjects: z.int().min(1).max(MOST_OBJECTS),
    maxObjectSize: z.int().min(1),
    maxDeltaSize: z.int().min(1),
    maxExpandedSize: z.int().min(1),
  })
  .partial();

const optionsSchema = settingsSchema.extend({
  exclude: z.array(z.string().min(1)).optional(),
  signal: z.instanceof(AbortSignal).optional(),
  onProgress: z.function().optional(),
  onReport: z.function().optional(),
});

/** Throws a TypeError or a RangeError for a wrong argument of the library's `verify` or `verifyAll`. */
export function checkArguments(paths: readonly unknown[], options: unknown): void {
  if (paths.length === 0) throw new RangeError('folders must name at least one');
  if (paths.some((path) => typeof path !== 'string' || path === '' || path.includes('\0'))) {
    throw new TypeError('a path must be a string that names a file or folder');
  }
  const issue = optionsSchema.safeParse(options).error?.issues[0];
  if (issue) {
    const Failure = issue.code === 'too_small' || issue.code === 'too_big' ? RangeError : TypeError;
    throw new Failure(`${['options', ...issue.path].join('.')}: ${issue.message}`);
  }
}
