// The Repository view's race against git, on a pack or a repository's largest, with one thread and with all.
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { race } from '../dist/engine/measure/repository/race.js';

/** @param {string[]} args */
export async function measure([path]) {
  if (!path) throw new Error('name a repository or a pack: npm run bench -- pack PATH');
  const rows = [];
  for (const threads of new Set([1, availableParallelism()])) {
    // npm runs scripts in the project's folder, and puts the user's working folder in INIT_CWD.
    const from = resolve(process.env.INIT_CWD ?? '', path);
    const { objects, racers } = await race(from, { threads, onlyKernelInUse: true });
    const [ours, git] = racers;
    if (!ours || !git) throw new Error('install git, to race it');
    rows.push([
      `index-pack, ${threads} threads, ${objects} objects, ${ours.name}`,
      (1000 * ours.seconds).toFixed(0),
      git.name,
      (1000 * git.seconds).toFixed(0),
      (ours.seconds / git.seconds).toFixed(2),
    ]);
  }
  return rows;
}
