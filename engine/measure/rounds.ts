/**
 * A machine's speed drifts. Timing everything once a round, in a new order each time, spreads
 * that drift evenly, where timing one kernel after another would turn it into a difference.
 */
import { randomInt } from 'node:crypto';
import { Mutex } from 'async-mutex';
import { shuffled as shuffledBy } from '../../solver/random.ts';

/** The fewest rounds, however little time is given. A median of fewer samples has no useful interval. */
export const FEWEST_ROUNDS = 8;
/** The most rounds. More would only swell the saved run. */
const MOST_ROUNDS = 40;

export const shuffled = <Item>(items: readonly Item[]): Item[] =>
  shuffledBy(items, () => randomInt(2 ** 32));

/** Calls `round` until another would overrun `seconds`, and yields the pace after each call. */
export async function* rounds(
  seconds: number,
  signal: AbortSignal,
  round: (index: number) => Promise<void>,
): AsyncGenerator<{ fraction: number; secondsLeft: number }> {
  const now = (): number => performance.now() / 1000;
  const start = now();
  for (let done = 0, left = FEWEST_ROUNDS; left > 0;) {
    const roundStart = now();
    await round(done++);
    if (signal.aborted) return;
    const elapsed = now() - start;
    const secondsEach = now() - roundStart;
    const fitting = Math.floor((seconds - elapsed) / secondsEach);
    left = Math.min(Math.max(fitting, FEWEST_ROUNDS - done, 0), MOST_ROUNDS - done);
    const secondsLeft = left * secondsEach;
    yield { fraction: elapsed / (elapsed + secondsLeft), secondsLeft };
  }
}

const measuring = new Mutex();

/** Queues a measurement behind any other, since two at once would disturb each other's timings. */
export const alone = <Result>(measure: () => Promise<Result>): Promise<Result> =>
  measuring.runExclusive(measure);
