/** The Repository view's race against git, on a pack or a repository's largest, with one thread and with all. */
import { availableParallelism } from 'node:os';
import { race } from '../engine/measure/repository/race.ts';
import { usersPath } from './race.ts';

export async function measure([path]: string[]): Promise<string[][]> {
  if (!path) throw new Error('name a repository or a pack: npm run bench -- pack PATH');
  const rows = [];
  for (const threads of new Set([1, availableParallelism()])) {
    const { objects, racers } = await race(usersPath(path), { threads, onlyKernelInUse: true });
    const [ours, git] = racers;
    if (!ours || !git) throw new Error('install git, to race it');
    const name = `index-pack, ${threads} threads, ${objects} objects, ${ours.name}`;
    const first = 1000 * ours.seconds;
    const second = 1000 * git.seconds;
    rows.push([name, first.toFixed(0), git.name, second.toFixed(0), (first / second).toFixed(2)]);
  }
  return rows;
}
