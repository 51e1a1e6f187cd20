/**
 * The messages between a page and the engine. A transport only carries them, in order, so
 * Electron's IPC and `serve`'s HTTP behave alike.
 */
import { z } from 'zod';

/** How deeply a job's input may nest: far more than any job needs, and far less than would overflow the stack. */
const MAX_DEPTH = 64;

const isDeeper = (value: unknown, levels: number): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeper(inner, levels - 1)));

export const requestSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('run'),
    id: z.int(),
    name: z.string().max(100),
    input: z
      .unknown()
      .refine((input) => !isDeeper(input, MAX_DEPTH), `is nested over ${MAX_DEPTH} deep`)
      .optional(),
    /** Whether the job needs the CPU to itself. Only one such job runs at a time. */
    exclusive: z.boolean().optional(),
  }),
  z.object({ type: z.literal('cancel'), id: z.int() }),
]);
export type Request = z.infer<typeof requestSchema>;

/** The first few things that a schema found wrong, in one line. */
export function faultsOf({ issues }: z.ZodError): string {
  const faults = issues.map(({ path, message }) => [...path, message].join(': '));
  return faults.slice(0, 3).join('; ');
}

export type JobReply =
  | { type: 'progress'; id: number; update: unknown }
  | { type: 'result'; id: number; value: unknown }
  | { type: 'error'; id: number; message: string };

/** A message to a page: a reply about one of its jobs, or notice that the engine's process has died. */
export type Reply = JobReply | { type: 'died'; reason: string };
