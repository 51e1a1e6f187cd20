/** Repairs of seeded damage, stopped and repeated, with the git on PATH as the judge. */
import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { repair } from '../../../../engine/repository/repair/repair.ts';
import { scratch } from '../../../tools.ts';
import { GIT_ENVIRONMENT, gitRun, testWithGitOnUnix as test } from '../git.ts';
import { dice } from '../oracle/dice.ts';
import { stopping } from './stops.ts';
import { brokenPromises, harmsDone, observe } from './witness.ts';
import { harm, makeWorlds, putBack } from './world.ts';

vi.mock('../../../../engine/file-system.ts', async (original) =>
  (await import('./stops.ts')).stoppable(await original()),
);
vi.mock('node:child_process', async (original) =>
  (await import('./stops.ts')).stoppableGit(await original()),
);

/** "100,20,250,50" is 250 cases in each of the 20 histories from seed 100 on, and every 50th is stopped at each write. */
const [FIRST, HISTORIES, CASES, EACH_WRITE_EVERY, ONLY] = (
  process.env.SHA1SCOPE_REPAIRS ?? '0,2,8,Infinity'
)
  .split(',')
  .map(Number);

// With a fixed date a seed gives the same ids each time. It lies ahead, so that `git gc` expires no reflog.
Object.assign(GIT_ENVIRONMENT, {
  GIT_AUTHOR_DATE: '4000000000 +0000',
  GIT_COMMITTER_DATE: '4000000000 +0000',
});

/** Moves main on and makes a branch, if git can. */
function push({ gitDir }) {
  const git = (...args) => gitRun('/', [`--git-dir=${gitDir}`, ...args]).stdout.trim();
  const id = git('commit-tree', '-p', 'main', '-m', 'Pushed later', 'main^{tree}');
  if (id) for (const name of ['main', 'later']) git('update-ref', `refs/heads/${name}`, id);
  return id ? [id] : [];
}

/** Gives what is wrong, and how many repairs were run. */
async function play(first, number, isExhaustive) {
  const world = { ...first };
  const { gitDir, sound, clones } = world;
  const random = dice(`case ${world.seed} ${number}`);
  putBack(sound, gitDir);
  const { story, misspelt } = harm(world, number);
  world.had = [...world.had, ...misspelt];
  const kind = random.pick(Object.keys(clones));
  const flags = random.pick([{}, {}, {}, {}, { takeRefs: true }, { giveUp: true }]);
  const faults = [];
  let [runs, before, isDone] = [0, observe(world), false];

  async function run(clone, options, how = 'none', at = Infinity) {
    const { from, tips } = clones[clone];
    const { result, writes } = await stopping(how, at, () =>
      repair([gitDir], { from, ...options }),
    );
    const after = observe(world);
    const isClean = result?.report.verdict === 'verified' && result.left.length === 0;
    const wrong = [
      ...harmsDone(before, after, world, options),
      ...(isClean ? brokenPromises(world, after, options.giveUp ? [] : tips) : []),
    ];
    const error =
      how === 'none' && result.left.find(({ message }) => message.startsWith('the repair stopped'));
    if (error) wrong.push(error.message);
    story.push(`${clone} ${JSON.stringify(options)} ${how === 'none' ? '' : `${how} at ${at}`}`);
    if (ONLY !== undefined)
      console.log(story, wrong, result?.steps, result?.left, result?.report.problems);
    if (wrong.length > 0)
      faults.push(`${number}: ${story.join('; ')}: ${wrong.slice(0, 3).join('; ')}`);
    [runs, before, isDone] = [runs + 1, after, isClean];
    return { result, writes };
  }

  async function finish() {
    if (isDone) return;
    let { result } = await run('current', { takeRefs: true });
    // A flipped bit can make a format's version that of a newer git, which only the user can rule out.
    const advice = result.left.find(({ message }) => message.includes('states version 2'));
    if (advice) {
      execSync(advice.command, { env: GIT_ENVIRONMENT });
      before = observe(world);
      ({ result } = await run('current', { takeRefs: true }));
    }
    if (result.report.verdict === 'verified') return;
    const [{ message, file }] = result.report.problems;
    faults.push(
      `${number}: ${story.join('; ')}: not verified: ${file}: ${message}; ${JSON.stringify(result.left)}`,
    );
  }

  const [damaged, start, told] = [join(scratch(), 'damaged'), before, story.length];
  const isStopped = isExhaustive || random.oneIn(5);
  if (isStopped) putBack(gitDir, damaged);
  const { writes } = await run(kind, flags);
  const pushed = random.oneIn(6) ? push(world) : [];
  if (pushed.length > 0) {
    world.ids = [...world.ids, ...pushed];
    story.push('push');
    before = observe(world);
    await run(kind, flags);
  }
  await finish();

  const places = Array.from({ length: writes }, (_, at) => at);
  const stops = places.flatMap((at) => ['kill', 'full'].map((how) => [how, at]));
  for (const [how, at] of isStopped && writes > 0
    ? isExhaustive
      ? stops
      : [random.pick(stops)]
    : []) {
    putBack(damaged, gitDir);
    [before, story.length] = [start, told];
    await run(kind, flags, how, at);
    await finish();
  }
  return { faults, runs };
}

for (let seed = FIRST; seed < FIRST + HISTORIES; seed++) {
  test(
    `no repair of history ${seed} does harm, wherever it stops`,
    async () => {
      const worlds = makeWorlds(seed);
      const [faults, numbers] = [[], ONLY === undefined ? [...Array(CASES).keys()] : [ONLY]];
      let runs = 0;
      for (const number of numbers) {
        const played = await play(
          worlds[number % 2],
          number,
          (seed * CASES + number + 1) % EACH_WRITE_EVERY === 0,
        );
        faults.push(...played.faults.slice(0, 2));
        runs += played.runs;
      }
      if (process.env.SHA1SCOPE_REPAIRS)
        console.log(`history ${seed}: ${numbers.length} cases, ${runs} repairs`);
      expect(faults.join('\n')).toBe('');
    },
    60_000 + 10_000 * CASES,
  );
}
