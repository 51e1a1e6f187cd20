import type { z } from 'zod';

export interface JobContext<Progress> {
  /** When it aborts, a job with a partial result resolves with that, and any other job rejects. */
  readonly signal: AbortSignal;
  readonly progress: (update: Progress) => void;
}

/** Defines one thing that a front end can ask of the engine. Everything in and out is plain JSON. */
export function defineJob<Schema extends z.ZodType, Result, Progress = never>(
  input: Schema,
  run: (input: z.output<Schema>, context: JobContext<Progress>) => Result | Promise<Result>,
) {
  return { input, run };
}

/** A job that a request has named, whose own types are not known. */
export type Job = { input: z.ZodType; run(input: never, context: JobContext<unknown>): unknown };
