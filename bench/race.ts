/** What the suites share: timing two contestants in turn, and their inputs. */
import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { resolve } from 'node:path';
import { median } from '../engine/measure/statistics.ts';

export const MIB = 2 ** 20;

/** Runs once, and gives the milliseconds. */
export type Timed = (round: number) => number | Promise<number>;

export interface Race {
  readonly name: string;
  readonly rounds: number;
  readonly ours: Timed;
  /** The name of what `theirs` runs. */
  readonly other: string;
  readonly theirs: Timed;
}

/** A call that gives a promise is timed until that settles. */
export function timed(call: (round: number) => unknown): Timed {
  return (round) => {
    const start = performance.now();
    const result = call(round);
    const since = () => performance.now() - start;
    return result instanceof Promise ? result.then(since) : since();
  };
}

/** Times a program, and throws unless it succeeds. */
export function timeProgram(program: string, args: string[], options: SpawnSyncOptions) {
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${String(stderr)}`);
  return { milliseconds: performance.now() - start, stderr: String(stderr) };
}

/** Gives a row of the table. The two take turns to go first. */
export async function run({ name, rounds, ours, other, theirs }: Race): Promise<string[]> {
  const times: [number, number][] = [];
  for (let round = 0; round < rounds; round++) {
    const before = round % 2 ? await theirs(round) : undefined;
    times.push([await ours(round), before ?? (await theirs(round))]);
  }
  const typical = (value: (pair: [number, number]) => number) =>
    median(times.map(value)).toFixed(2);
  return [name, typical(([a]) => a), other, typical(([, b]) => b), typical(([a, b]) => a / b)];
}

export const isWanted = (name: string, starts: string[]): boolean =>
  starts.length === 0 || starts.some((start) => name.startsWith(start));

/** npm runs scripts in the project's folder, and puts the user's working folder in INIT_CWD. */
export const usersPath = (path: string): string => resolve(process.env.INIT_CWD ?? '', path);

/** Messages of half to one and a half times a size. */
export function cutRagged(data: Buffer, size: number): Buffer[] {
  const messages = [];
  for (let end = 0; end < data.length;)
    messages.push(data.subarray(end, (end += randomInt(size / 2, size * 1.5))));
  return messages;
}
