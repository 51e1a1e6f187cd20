/** What the user has set in the view. All of it is restored on reopening. */
import { z } from 'zod';
import { COMPRESSIONS, ISAS, MAX_LANES } from '../../solver/index.ts';
import { remembered } from '../api/index.ts';

const schema = z.object({
  /** Unset until the user or a sweep picks one. */
  selection: z
    .object({ compress: z.enum(COMPRESSIONS), isa: z.enum(ISAS), budget: z.int() })
    .optional(),
  workload: z.enum(['random', 'crowded', 'path']),
  messageBytes: z.int(),
  path: z.string(),
  effort: z.enum(['quick', 'thorough']),
  /** The `createdAt` of the run on show. */
  shownRun: z.string().optional(),
  tab: z.enum(['dvs', 'plan', 'samples', 'what-if']),
  wide: z.boolean(),
  /** Whether the speed axes show only the top of the curves. */
  zoomed: z.boolean(),
  whatIf: z.object({
    /** Unset, the selected ISA's. */
    lanes: z.int().min(1).max(MAX_LANES).optional(),
    shape: z.enum(['shared-bits', 'per-lane-bits']),
    effort: z.enum(['greedy', 'quick', 'thorough']),
  }),
});
export type Settings = z.infer<typeof schema>;

export const useSettings = remembered('tune', schema, {
  workload: 'random',
  messageBytes: 2 ** 20,
  path: '',
  effort: 'quick',
  tab: 'dvs',
  wide: false,
  zoomed: false,
  whatIf: { shape: 'per-lane-bits', effort: 'quick' },
});
