import { describeError, UserError } from '../errors.ts';
import type { Job, JobContext } from './job.ts';
import { faultsOf, type JobReply, type Request } from './protocol.ts';

/** A request and the page that sent it, since each page numbers its jobs from 1. A cancel with no id is for all of them. */
export type PageRequest = (Request | { type: 'cancel'; id?: never }) & { page: number };
export type PageReply = { page: number; reply: JobReply };

type Start = Extract<PageRequest, { type: 'run' }>;

const BUSY = 'another window is running a job that needs the CPU; wait for it, or stop it there';

/** Runs the jobs that requests name, and answers each job with exactly one result or error. */
export class Dispatcher {
  readonly #jobs: ReadonlyMap<string, Job>;
  readonly #post: (message: PageReply) => void;
  readonly #running = new Map<Start, { controller: AbortController; done: Promise<void> }>();

  constructor(jobs: Record<string, Job>, post: (message: PageReply) => void) {
    this.#jobs = new Map(Object.entries(jobs));
    this.#post = post;
  }

  receive(request: PageRequest): void {
    if (request.type === 'run') return this.#start(request);
    for (const [{ page, id }, { controller }] of this.#running) {
      if (page === request.page && id === (request.id ?? id)) controller.abort();
    }
  }

  /** Cancels every job, and waits until each has saved what it keeps. */
  async cancelAll(): Promise<void> {
    const running = [...this.#running.values()];
    for (const { controller } of running) controller.abort();
    await Promise.all(running.map(({ done }) => done));
  }

  #start(request: Start): void {
    const { page, id } = request;
    const send = (reply: JobReply): void => this.#post({ page, reply });
    const progress = (update: unknown): void => send({ type: 'progress', id, update });
    const controller = new AbortController();
    const done = this.#run(request, { signal: controller.signal, progress })
      .finally(() => this.#running.delete(request))
      .then((value) => send({ type: 'result', id, value }))
      .catch((error: unknown) => send({ type: 'error', id, message: describeError(error) }));
    this.#running.set(request, { controller, done });
  }

  async #run({ name, input, exclusive }: Start, context: JobContext<unknown>): Promise<unknown> {
    const others = [...this.#running.keys()];
    if (exclusive && others.some((other) => other.exclusive)) throw new UserError(BUSY);
    const job = this.#jobs.get(name);
    if (!job) throw new UserError(`the engine has no job ${JSON.stringify(name)}; reload the page`);
    const parsed = job.input.safeParse(input);
    if (!parsed.success) throw new UserError(`bad input for ${name} (${faultsOf(parsed.error)})`);
    return job.run(parsed.data as never, context);
  }
}
