/** Runs the engine's jobs, typed by name. */
import { create } from 'zustand';
import type { JobInput, JobName, JobProgress, JobResult } from '../../engine/api/index.ts';
import type { Reply } from '../../engine/api/protocol.ts';
import { asDropped } from './copies.ts';
import { connect } from './transport.ts';

interface CallOptions<Name extends JobName> {
  /** Aborts the job. A job that has a partial result still resolves with it, and any other rejects. */
  signal?: AbortSignal;
  onProgress?: (update: JobProgress<Name>) => void;
  /** Refuse to run beside another exclusive job, from whichever window. */
  exclusive?: boolean;
}

export const useEngineHealth = create<{
  /** Whether the engine has answered since it last died. */
  alive: boolean;
  /** Why the engine last died. It is cleared once the user has seen it. */
  death?: string;
}>(() => ({ alive: true }));

/** Calls `listener` whenever a new engine first answers, since it knows nothing of the old one's jobs. */
export function onRevival(listener: () => void): void {
  useEngineHealth.subscribe((now, before) => now.alive && !before.alive && listener());
}

const pending = new Map<number, (reply: Reply) => void>();
let lastId = 0;

const send = connect((reply) => {
  if (reply.type === 'died') {
    useEngineHealth.setState({ alive: false, death: reply.reason });
    return pending.forEach((hear) => hear(reply));
  }
  if (!useEngineHealth.getState().alive) useEngineHealth.setState({ alive: true });
  pending.get(reply.id)?.(reply);
});

export async function call<Name extends JobName>(
  name: Name,
  input: JobInput<Name>,
  { signal, onProgress, exclusive }: CallOptions<Name> = {},
): Promise<JobResult<Name>> {
  signal?.throwIfAborted();
  const id = ++lastId;
  // If this cannot be delivered the connection is lost, which cancels the job too.
  const cancel = (): void => void send({ type: 'cancel', id }).catch(() => undefined);
  signal?.addEventListener('abort', cancel);
  try {
    return await new Promise<JobResult<Name>>((resolve, reject) => {
      pending.set(id, (reply) => {
        if (reply.type === 'progress') onProgress?.(reply.update as JobProgress<Name>);
        else if (reply.type === 'result') resolve(reply.value as JobResult<Name>);
        else if (reply.type === 'error') reject(new Error(asDropped(reply.message)));
        else reject(new Error(`the engine stopped (${reply.reason})`));
      });
      send({ type: 'run', id, name, input, exclusive }).catch(reject);
    });
  } finally {
    pending.delete(id);
    signal?.removeEventListener('abort', cancel);
  }
}

/** The engine's one-line errors, as a sentence to show. */
export function errorText(error: unknown): string {
  return sentence(error instanceof Error ? error.message : String(error));
}

export function sentence(text: string): string {
  // A line that opens with a name, such as a path or a kernel id, keeps its case.
  const capital = text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return /[.!?]$/.test(capital) ? capital : `${capital}.`;
}
