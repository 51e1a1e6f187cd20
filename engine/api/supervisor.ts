/**
 * Keeps the engine's process alive on behalf of any number of pages. When it dies, every page is
 * told and its jobs fail; the next request starts a new one.
 */
import { fileURLToPath } from 'node:url';
import type { JobReply, Reply, Request } from './protocol.ts';

export const HOST_SCRIPT = fileURLToPath(new URL('./host.js', import.meta.url));

export type ToHost = Request | { type: 'stop' };
export type FromHost = JobReply | { type: 'ready' } | { type: 'fault'; reason: string };

export interface HostProcess {
  post(message: ToHost): void;
  kill(): void;
}

/** Starts HOST_SCRIPT in a process of the front end's own kind. */
export type SpawnHost = (events: {
  onMessage: (message: FromHost) => void;
  onExit: (reason: string) => void;
}) => HostProcess;

/** One page's connection to the engine. Closing it cancels that page's jobs. */
export interface Session {
  receive(request: Request): void;
  close(): void;
}

type Listener = (reply: Reply) => void;

interface RunningJob {
  listener: Listener;
  /** The page's own id for the job. Every page counts from 1, so the host is given a unique id instead. */
  pageId: number;
  exclusive: boolean;
}

interface Host {
  process: HostProcess;
  /** Messages that wait for the host to load. Undefined once it has. */
  backlog: ToHost[] | undefined;
}

const BUSY = 'another window is running a job that needs the CPU; wait for it, or stop it there';
const STOP_GRACE_MS = 3000;

export class Supervisor {
  readonly #spawn: SpawnHost;
  readonly #listeners = new Set<Listener>();
  readonly #jobs = new Map<number, RunningJob>();
  #host: Host | undefined;
  #lastId = 0;
  #onStopped: (() => void) | undefined;

  constructor(spawn: SpawnHost) {
    this.#spawn = spawn;
    this.#host = this.#start();
  }

  connect(listener: Listener): Session {
    this.#listeners.add(listener);
    return {
      receive: (request) => {
        if (request.type === 'run') this.#run(listener, request);
        else this.#cancel(listener, request.id);
      },
      close: () => {
        this.#listeners.delete(listener);
        this.#cancel(listener);
      },
    };
  }

  /** Ends the engine, after a moment in which cancelled jobs save what they have measured. */
  async stop(): Promise<void> {
    const host = this.#host;
    this.#listeners.clear();
    if (!host) return;
    const timer = setTimeout(() => this.#bury(host, 'it did not stop in time'), STOP_GRACE_MS);
    await new Promise<void>((resolve) => {
      this.#onStopped = resolve;
      this.#post({ type: 'stop' });
    });
    clearTimeout(timer);
  }

  #run(listener: Listener, request: Request & { type: 'run' }): void {
    const { id: pageId, exclusive = false } = request;
    if (!this.#listeners.has(listener)) return;
    if (exclusive && [...this.#jobs.values()].some((job) => job.exclusive)) {
      return listener({ type: 'error', id: pageId, message: BUSY });
    }
    const id = ++this.#lastId;
    this.#jobs.set(id, { listener, pageId, exclusive });
    this.#post({ ...request, id });
  }

  /** Cancels one job of a page, or all of them. */
  #cancel(listener: Listener, pageId?: number): void {
    for (const [id, job] of this.#jobs) {
      if (job.listener === listener && (pageId === undefined || job.pageId === pageId)) {
        this.#post({ type: 'cancel', id });
      }
    }
  }

  #post(message: ToHost): void {
    this.#host ??= this.#start();
    if (this.#host.backlog) this.#host.backlog.push(message);
    else this.#host.process.post(message);
  }

  #start(): Host {
    const host: Host = {
      backlog: [],
      process: this.#spawn({
        onMessage: (message) => this.#hear(host, message),
        onExit: (reason) => this.#bury(host, reason),
      }),
    };
    return host;
  }

  #hear(host: Host, message: FromHost): void {
    if (message.type === 'fault') return this.#bury(host, message.reason);
    if (message.type === 'ready') {
      for (const waiting of host.backlog ?? []) host.process.post(waiting);
      host.backlog = undefined;
      return;
    }
    const job = this.#jobs.get(message.id);
    if (message.type !== 'progress') this.#jobs.delete(message.id);
    if (job && this.#listeners.has(job.listener)) job.listener({ ...message, id: job.pageId });
  }

  #bury(host: Host, reason: string): void {
    if (host !== this.#host) return;
    this.#host = undefined;
    host.process.kill();
    this.#jobs.clear();
    for (const listener of this.#listeners) listener({ type: 'died', reason });
    this.#onStopped?.();
  }
}
