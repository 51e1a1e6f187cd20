import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { complaintOf, runProgram } from '../../../engine/measure/outside/program.ts';
import { scratch, testWith } from '../../tools.ts';

const test = testWith('sh', 'ps');
const { signal } = new AbortController();

/** A driver whose child never ends. That child's id goes to a file. */
function hanging(options) {
  const file = join(scratch(), 'pid');
  const script = 'sleep 100 & echo $! > "$0.new"; mv "$0.new" "$0"; wait';
  const finished = runProgram(['sh', '-c', script, file], options);
  const child = () => Number(readFileSync(file, 'utf8'));
  return { finished, child: vi.waitFor(child, 20_000) };
}

/** Where nothing reaps orphans, one stays as a zombie. */
function hasEnded(pid) {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' });
  return /^\s*(Z|$)/.test(stdout);
}

test('a program that hangs gives signs of life, and is ended with its children', async () => {
  const onWait = vi.fn();
  const { finished, child } = hanging({ signal, onWait, seconds: 2 });
  expect(complaintOf(await finished)).toBe('it hung (no end after 2 s)');
  expect(onWait).toHaveBeenCalledTimes(2);
  const pid = await child;
  await vi.waitUntil(() => hasEnded(pid), 20_000);
});

test('an interrupt ends the children too', async () => {
  const controller = new AbortController();
  const { finished, child } = hanging({ signal: controller.signal, seconds: 100 });
  const pid = await child;
  expect(hasEnded(pid)).toBe(false);
  controller.abort();
  await expect(finished).rejects.toThrow('aborted');
  await vi.waitUntil(() => hasEnded(pid), 20_000);
});

test('an error is found in a flood of output, of which little is kept', async () => {
  const error = 'echo "a.c:1: error: the cause"';
  for (const flood of ['yes chatter | head -c 3000000', 'head -c 3000000 /dev/zero | tr "\\0" x']) {
    for (const steps of [
      [error, flood],
      [flood, error],
      [flood, error, flood],
    ]) {
      const script = `{ ${steps.join('; ')}; } >&2; exit 1`;
      const finished = await runProgram(['sh', '-c', script], { signal, seconds: 100 });
      expect(finished.output.length).toBeLessThan(20_000);
      expect(complaintOf(finished)).toContain('a.c:1: error: the cause');
    }
  }
});
