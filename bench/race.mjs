// What the suites share: timing two contestants in turn, and ragged messages.
import { randomInt } from 'node:crypto';
import { median } from '../dist/engine/measure/statistics.js';

export const MIB = 2 ** 20;

/** @typedef {(round: number) => number | Promise<number>} Timed Runs once, and gives the milliseconds. */

/** A call that gives a promise is timed until that settles. @param {(round: number) => unknown} call @returns {Timed} */
export const timed = (call) => (round) => {
  const start = performance.now();
  const result = call(round);
  const since = () => performance.now() - start;
  return result instanceof Promise ? result.then(since) : since();
};

/**
 * A row of the table. The two take turns to go first.
 * @param {string} name @param {number} rounds @param {Timed} ours @param {string} other @param {Timed} theirs
 */
export async function race(name, rounds, ours, other, theirs) {
  /** @type {[number, number][]} */
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const before = round % 2 ? await theirs(round) : undefined;
    times.push([await ours(round), before ?? (await theirs(round))]);
  }
  /** @param {(times: [number, number]) => number} value */
  const typical = (value) => median(times.map(value)).toFixed(2);
  return [name, typical(([a]) => a), other, typical(([, b]) => b), typical(([a, b]) => a / b)];
}

/** Messages of half to one and a half times a size. @param {Buffer} data @param {number} size */
export function cutRagged(data, size) {
  const messages = [];
  for (let end = 0; end < data.length;)
    messages.push(data.subarray(end, (end += randomInt(size / 2, size * 1.5))));
  return messages;
}
