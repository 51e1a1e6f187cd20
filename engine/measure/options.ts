/** What a front end can ask of a sweep, and what it hears back meanwhile. */
import { z } from 'zod';
import { COMPRESSIONS, ISAS } from '../../solver/kernel-id.ts';
import { type Run, runName } from '../runs/schema.ts';

export const MIB = 1 << 20;
export const MESSAGE_BYTES = { min: 16, max: 4 * MIB, default: MIB };

const workloadChoice = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('random'),
    messageBytes: z
      .int()
      .min(MESSAGE_BYTES.min)
      .max(MESSAGE_BYTES.max)
      .default(MESSAGE_BYTES.default),
  }),
  z.object({ kind: z.literal('crowded') }),
  /** A repository, or any other file. */
  z.object({ kind: z.literal('path'), path: z.string().min(1) }),
]);

export const benchOptions = z.object({
  effort: z.enum(['quick', 'thorough']).default('quick'),
  /** How long to keep adding rounds, in place of the effort's own time. */
  seconds: z.number().min(0).max(3600).optional(),
  name: runName.optional(),
});

export const sweepOptions = benchOptions.extend({
  workload: workloadChoice.prefault({ kind: 'random' }),
  isa: z.enum(ISAS).optional(),
  compress: z.enum(COMPRESSIONS).optional(),
  /** Just these, in place of the effort's own choice. */
  kernels: z.array(z.string()).min(1).optional(),
});

export type WorkloadChoice = z.output<typeof workloadChoice>;
export type BenchOptions = z.output<typeof benchOptions>;
export type SweepOptions = z.output<typeof sweepOptions>;

export interface MeasureProgress<Result extends Run> {
  /** From 0 to 1. */
  readonly fraction: number;
  readonly secondsLeft: number;
  /** Everything measured so far. */
  readonly run: Result;
}
