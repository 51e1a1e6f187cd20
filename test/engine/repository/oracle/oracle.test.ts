/** Seeded damage to any file of a git folder, with the git on PATH as the judge. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verify } from '../../../../engine/repository/verify.ts';
import { ROOT, WINDOWS } from '../../../tools.ts';
import { copyOf, testWithGit } from '../git.ts';
import { damage } from './damage.ts';
import { areListed, DIFFERENCES } from './differences.ts';
import { makeHistory } from './history.ts';
import { complaintOfGit } from './judge.ts';
import { faultOfRepair, refsOf } from './repair.ts';

/** "100,20,250,5" is 250 cases in each of the 20 histories from seed 100 on, every fifth repaired. */
const [FIRST, HISTORIES, CASES, REPAIR_EVERY = Infinity] = (
  process.env.SHA1SCOPE_ORACLE ?? '0,4,30,4'
)
  .split(',')
  .map(Number);

for (let seed = FIRST; seed < FIRST + HISTORIES; seed++) {
  testWithGit(
    `the verdict on history ${seed} is git's, whichever file is damaged`,
    async () => {
      const history = makeHistory(seed);
      expect(complaintOfGit(history)).toBeUndefined();
      expect((await verify(history.folder)).problems).toEqual([]);
      const sound = { refs: refsOf(history.folder), copy: copyOf(history.gitDir) };
      const disagreements = [];
      for (let number = 0; number < CASES; number++) {
        const harm = damage(history, number);
        const report = await verify(history.folder);
        const { verdict, problems } = report;
        const mayDiffer = verdict !== 'verified' && areListed(harm, problems);
        // Each worktree is one more `git fsck`, so they are asked only where they may matter.
        const linked =
          verdict !== 'verified' || harm.name.startsWith('worktrees/') ? history.linked : [];
        const complaint = mayDiffer ? undefined : complaintOfGit({ ...history, linked });
        const lost = harm.how === 'delete' && /^missing \w+ (\w+)\n/m.exec(complaint ?? '')?.[1];
        const isUnnamed =
          lost && harm.name.endsWith(lost.slice(2)) && !problems.some(({ oid }) => oid === lost);
        if (isUnnamed || (!mayDiffer && (verdict === 'verified') !== (complaint === undefined))) {
          const { name, how, at, bit } = harm;
          const said = problems.slice(0, 2).map(({ message }) => message);
          disagreements.push(JSON.stringify({ number, name, how, at, bit, said, complaint }));
        }
        if (verdict === 'verified' || (number + 1) % REPAIR_EVERY !== 0 || WINDOWS) {
          harm.undo();
          continue;
        }
        const fault = await faultOfRepair(history, sound, harm, report);
        if (fault)
          disagreements.push(`${number}: ${harm.how} ${harm.name} at ${harm.at}: ${fault}`);
        history.restore();
      }
      expect(disagreements).toEqual([]);
    },
    60_000 + 2000 * CASES,
  );
}

test('the docs list each difference from git that is allowed here', () => {
  const page = readFileSync(join(ROOT, 'docs/verified.md'), 'utf8');
  for (const name of Object.keys(DIFFERENCES)) expect(page).toContain(`| ${name} `);
});
