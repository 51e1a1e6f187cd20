import type { z } from 'zod';

export interface JobContext<Progress> {
  /** When it aborts, a job with a partial result resolves with that, and any other job rejects. */
  readonly signal: AbortSignal;
  readonly progress: (update: Progress) => void;
}

/** One thing that a front end can ask of the engine. Everything in and out is plain JSON. */
export interface Job<Schema extends z.ZodType, Result, Progress> {
  readonly input: Schema;
  readonly run: (
    input: z.output<Schema>,
    context: JobContext<Progress>,
  ) => Result | Promise<Result>;
}

export function defineJob<Schema extends z.ZodType, Result, Progress = never>(
  input: Schema,
  run: Job<Schema, Result, Progress>['run'],
): Job<Schema, Result, Progress> {
  return { input, run };
}
