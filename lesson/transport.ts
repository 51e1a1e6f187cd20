/** Stands in for renderer/api/transport.ts: the lab's jobs run in the page itself. */
import type { Job } from '../engine/api/job.ts';
import { blockJobs } from '../engine/lab/block-jobs.ts';
import type * as app from '../renderer/api/transport.ts';

export const connect: typeof app.connect = (onReply) => {
  const running = new Map<number, AbortController>();
  return async (request) => {
    const { id } = request;
    if (request.type === 'cancel') return running.get(id)?.abort();
    const job = Reflect.get(blockJobs, request.name) as Job;
    const controller = new AbortController();
    const progress = (update: unknown): void => onReply({ type: 'progress', id, update });
    running.set(id, controller);
    try {
      const context = { signal: controller.signal, progress };
      const value = await job.run(job.input.parse(request.input) as never, context);
      onReply({ type: 'result', id, value });
    } finally {
      running.delete(id);
    }
  };
};
