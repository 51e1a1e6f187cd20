// The Repository view's race against git, a clone of PATH or the index of a pack, with one thread and with all.
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { raceGit } from '../dist/engine/measure/repository/race.js';

/** @param {string[]} args */
export async function measure([path]) {
  if (!path) throw new Error('name a repository or a pack: npm run bench -- pack PATH');
  const rows = [];
  for (const threads of new Set([1, availableParallelism()])) {
    // npm runs scripts in the project's folder, and says where the user was.
    const race = await raceGit(resolve(process.env.INIT_CWD ?? '', path), { threads });
    const { ours, git } = race.seconds;
    const name = `${race.work}, ${threads} threads, ${race.objects} objects, ${race.kernel}`;
    rows.push([
      name,
      (1000 * ours).toFixed(0),
      race.git,
      (1000 * git).toFixed(0),
      (ours / git).toFixed(2),
    ]);
  }
  return rows;
}
