/** Seeded damage to any file of a git folder, with the git on PATH as the judge. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verify } from '../../../../engine/repository/verify.ts';
import { ROOT } from '../../../tools.ts';
import { gitRun, testWithGit } from '../git.ts';
import { damage, lossesOfRefs } from './damage.ts';
import { areListed, DIFFERENCES } from './differences.ts';
import { makeHistory } from './history.ts';
import { complaintOfGit } from './judge.ts';

/** "100,20,250" is 250 cases in each of the 20 histories from seed 100 on. */
const [FIRST, HISTORIES, CASES] = (process.env.SHA1SCOPE_ORACLE ?? '0,4,30').split(',').map(Number);

const commitsOf = (folder, refs) => gitRun(folder, ['rev-list', refs]).stdout.match(/\w+/g) ?? [];

for (let seed = FIRST; seed < FIRST + HISTORIES; seed++) {
  testWithGit(
    `the verdict on history ${seed} is git's, whichever file is damaged`,
    async () => {
      const history = makeHistory(seed);
      expect(complaintOfGit(history)).toBeUndefined();
      expect((await verify(history.folder)).problems).toEqual([]);
      const held = commitsOf(history.folder, '--branches');
      const { notices } = await verify(history.folder);
      const disagreements = [];
      const harms = Array.from({ length: CASES }, (_, number) => () => damage(history, number));
      for (const [number, cause] of [...harms, ...lossesOfRefs(history)].entries()) {
        const harm = cause();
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
        // `git fsck` is content with a lost branch, so what the branches held is a second judge.
        if (
          verdict === 'verified' &&
          report.notices.length <= notices.length &&
          /refs|reftable/.test(harm.name)
        ) {
          const kept = new Set(commitsOf(history.folder, '--all'));
          const gone = held.filter((id) => !kept.has(id));
          if (gone.length > 0)
            disagreements.push(`${number}: ${harm.how} ${harm.name} lost ${gone.join()}`);
        }
        harm.undo();
      }
      expect(disagreements).toEqual([]);
    },
    60_000 + 2000 * CASES,
  );
}

test('the docs list each difference from git that is allowed here', () => {
  const page = readFileSync(join(ROOT, 'docs/verifying.md'), 'utf8');
  for (const name of Object.keys(DIFFERENCES)) expect(page).toContain(`| ${name} `);
});
