import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { Dispatcher } from '../../../engine/api/dispatcher.ts';
import { defineJob } from '../../../engine/api/job.ts';
import { Supervisor } from '../../../engine/api/supervisor.ts';

const jobs = {
  echo: defineJob(z.string(), (word) => word),
  wait: defineJob(
    z.undefined(),
    (_, { signal, progress }) =>
      new Promise((resolve) => {
        progress('started');
        signal.addEventListener('abort', () => resolve('kept'));
      }),
  ),
};

/** A supervisor whose hosts are dispatchers in this process. */
function start() {
  const hosts = [];
  const supervisor = new Supervisor(({ onMessage, onExit }) => {
    const dispatcher = new Dispatcher(jobs, onMessage);
    hosts.push({ die: onExit });
    return { post: (message) => dispatcher.receive(message), kill() {} };
  });
  function page() {
    const heard = [];
    const session = supervisor.connect((reply) => heard.push(reply));
    const run = (id, name, rest = {}) => session.receive({ type: 'run', id, name, ...rest });
    const hears = (reply) => vi.waitFor(() => expect(heard.at(-1)).toMatchObject(reply), 10_000);
    return { ...session, heard, run, hears };
  }
  return { hosts, page };
}

test('two pages that number their jobs alike hear and cancel only their own', async () => {
  const { page } = start();
  const [first, second] = [page(), page()];
  first.run(1, 'wait');
  second.run(1, 'wait');
  second.receive({ type: 'cancel', id: 1 });
  await second.hears({ type: 'result', id: 1, value: 'kept' });
  expect(first.heard).toEqual([{ type: 'progress', id: 1, update: 'started' }]);
});

test('only one exclusive job runs, until its page closes', async () => {
  const { page } = start();
  const [first, second] = [page(), page()];
  first.run(1, 'wait', { exclusive: true });
  await first.hears({ type: 'progress' });
  second.run(1, 'echo', { input: 'early', exclusive: true });
  await second.hears({ type: 'error', message: expect.stringContaining('another window') });
  first.close();
  second.run(2, 'echo', { input: 'light' });
  await second.hears({ value: 'light' });
  second.run(3, 'echo', { input: 'late', exclusive: true });
  await second.hears({ value: 'late' });
});

test('every page is told of a death, and the next request starts a new engine', async () => {
  const { hosts, page } = start();
  const [first, second] = [page(), page()];
  first.run(1, 'wait', { exclusive: true });
  await first.hears({ type: 'progress' });
  hosts[0].die('signal SIGSEGV');
  await second.hears({ type: 'died', reason: 'signal SIGSEGV' });
  expect(hosts).toHaveLength(1);
  first.run(2, 'echo', { input: 'again', exclusive: true });
  hosts[0].die('a late second notice');
  await first.hears({ id: 2, value: 'again' });
  expect(hosts).toHaveLength(2);
});
