/**
 * Keeps the engine's process alive on behalf of any number of pages. When it dies, every page is
 * told and its jobs fail; the next request starts a new one.
 */
import { fileURLToPath } from 'node:url';
import type { PageReply, PageRequest } from './dispatcher.ts';
import type { Reply, Request } from './protocol.ts';

export const HOST_SCRIPT = fileURLToPath(new URL('./host.js', import.meta.url));

export type ToHost = PageRequest | { type: 'stop' };
export type FromHost = PageReply | { fault: string };

/** Starts HOST_SCRIPT in a process of the front end's own kind. Node and Electron both queue messages until it listens. */
export type SpawnHost = (events: {
  onMessage: (message: FromHost) => void;
  onExit: (reason: string) => void;
}) => { post(message: ToHost): void; kill(): void };

/** One page's connection to the engine. Closing it cancels that page's jobs. */
export interface Session {
  receive(request: Request): void;
  close(): void;
}

const STOP_GRACE_MS = 3000;

export class Supervisor {
  readonly #spawn: SpawnHost;
  readonly #pages = new Map<number, (reply: Reply) => void>();
  #host: ReturnType<SpawnHost> | undefined;
  #lastPage = 0;
  #onStopped: (() => void) | undefined;

  constructor(spawn: SpawnHost) {
    this.#spawn = spawn;
    this.#start();
  }

  connect(listener: (reply: Reply) => void): Session {
    const page = ++this.#lastPage;
    this.#pages.set(page, listener);
    return {
      receive: (request) => {
        if (!this.#pages.has(page)) return;
        if (!this.#host && request.type === 'run') this.#start();
        this.#host?.post({ ...request, page });
      },
      close: () => {
        if (this.#pages.delete(page)) this.#host?.post({ type: 'cancel', page });
      },
    };
  }

  /** Ends the engine, after a moment in which cancelled jobs save what they have measured. */
  async stop(): Promise<void> {
    this.#pages.clear();
    if (!this.#host) return;
    const timer = setTimeout(() => this.#bury('it did not stop in time'), STOP_GRACE_MS);
    await new Promise<void>((resolve) => {
      this.#onStopped = resolve;
      this.#host?.post({ type: 'stop' });
    });
    clearTimeout(timer);
  }

  #start(): void {
    // A process that has been replaced may still be heard from, and is ignored.
    const onExit = (reason: string): void => {
      if (host === this.#host) this.#bury(reason);
    };
    const onMessage = (message: FromHost): void => {
      if ('fault' in message) onExit(message.fault);
      else if (host === this.#host) this.#pages.get(message.page)?.(message.reply);
    };
    const host = this.#spawn({ onMessage, onExit });
    this.#host = host;
  }

  #bury(reason: string): void {
    this.#host?.kill();
    this.#host = undefined;
    for (const listener of this.#pages.values()) listener({ type: 'died', reason });
    this.#onStopped?.();
  }
}
