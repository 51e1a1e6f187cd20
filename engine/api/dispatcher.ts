import type { z } from 'zod';
import { describeError, UserError } from '../errors.ts';
import type { JobContext } from './job.ts';
import type { JobReply, Request } from './protocol.ts';

interface AnyJob {
  readonly input: z.ZodType;
  readonly run: (input: never, context: JobContext<unknown>) => unknown;
}

/** Runs the jobs that requests name, and answers each job with exactly one result or error. */
export class Dispatcher {
  readonly #jobs: ReadonlyMap<string, AnyJob>;
  readonly #reply: (reply: JobReply) => void;
  readonly #running = new Map<number, { controller: AbortController; done: Promise<void> }>();

  constructor(jobs: Record<string, AnyJob>, reply: (reply: JobReply) => void) {
    this.#jobs = new Map(Object.entries(jobs));
    this.#reply = reply;
  }

  receive(request: Request): void {
    const { id } = request;
    if (request.type === 'cancel') return this.#running.get(id)?.controller.abort();
    const controller = new AbortController();
    const done = this.#run(request.name, request.input, {
      signal: controller.signal,
      progress: (update) => this.#reply({ type: 'progress', id, update }),
    })
      .then((value) => this.#reply({ type: 'result', id, value }))
      .catch((error: unknown) => this.#reply({ type: 'error', id, message: describeError(error) }))
      .finally(() => this.#running.delete(id));
    this.#running.set(id, { controller, done });
  }

  /** Cancels every job, and waits until each has saved what it keeps. */
  async cancelAll(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { controller } of running) controller.abort();
    await Promise.all(running.map(({ done }) => done));
  }

  async #run(name: string, input: unknown, context: JobContext<unknown>): Promise<unknown> {
    const job = this.#jobs.get(name);
    if (!job) throw new UserError(`the engine has no job ${JSON.stringify(name)}; reload the page`);
    const parsed = job.input.safeParse(input);
    if (!parsed.success) {
      const faults = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
      throw new UserError(`bad input for ${name} (${faults.slice(0, 3).join('; ')})`);
    }
    return job.run(parsed.data as never, context);
  }
}
