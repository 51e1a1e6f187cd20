import { setImmediate } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { alone, FEWEST_ROUNDS, rounds, shuffled } from '../../../engine/measure/rounds.ts';

afterEach(() => vi.useRealTimers());

async function pacesOfRounds(seconds, millisecondsEach) {
  vi.useFakeTimers({ toFake: ['performance'] });
  const round = async () => void vi.advanceTimersByTime(millisecondsEach);
  const paces = [];
  for await (const pace of rounds(seconds, new AbortController().signal, round)) paces.push(pace);
  return paces;
}

test('rounds fill the time given without overrunning it', async () => {
  const paces = await pacesOfRounds(10.2, 500);
  expect(paces).toHaveLength(20);
  expect(paces[4]).toEqual({ fraction: 0.25, secondsLeft: 7.5 });
  expect(paces.at(-1)).toEqual({ fraction: 1, secondsLeft: 0 });
});

test('a slow machine still gets enough rounds for an interval', async () => {
  expect(await pacesOfRounds(10, 5000)).toHaveLength(FEWEST_ROUNDS);
});

test('a shuffle can give every order, and loses nothing', () => {
  const orders = new Set(Array.from({ length: 500 }, () => shuffled(['a', 'b', 'c']).join('')));
  expect([...orders].sort()).toEqual(['abc', 'acb', 'bac', 'bca', 'cab', 'cba']);
});

test('measurements take turns, also after one that fails', async () => {
  const events = [];
  const failing = alone(async () => {
    await setImmediate();
    events.push('first ends');
    throw new Error('failed');
  });
  const next = alone(async () => events.push('second starts'));
  await expect(failing).rejects.toThrow('failed');
  await next;
  expect(events).toEqual(['first ends', 'second starts']);
});
