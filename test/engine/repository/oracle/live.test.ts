/** A sound repository stays verified, whatever git is doing in it. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect } from 'vitest';
import { verify } from '../../../../engine/repository/verify.ts';
import { scratch, write } from '../../../tools.ts';
import { env, git, gitAccepts, gitIsAtLeast, testWithGitOnUnix } from '../git.ts';

const RUNS = Number(process.env.SHA1SCOPE_LIVE_RUNS ?? 30);

/**
 * The bodies of loops that run side by side in the served repository. Pushes and pruning share one,
 * since git itself loses objects where those two meet. The loops contend for locks, so any command
 * may fail.
 */
const WRITERS = [
  `echo $round > ../source/file
   git -C ../source add file && git -C ../source commit -m "Change $round"
   git -C ../source push ../served main:refs/heads/pushed "main:refs/tags/v$round"
   git branch -f short-lived "$(git commit-tree -m "Abandoned $round" pushed^{tree})"
   git branch -D short-lived
   case $((round % 3)) in
     0) git gc --prune=now ;;
     1) git prune ;;
     2) git repack -d --write-midx ;;
   esac`,
  `git worktree add --detach ../linked main
   git pack-refs --all
   git worktree remove --force ../linked`,
];

/** Goes on until the file `stop` is there, or the test's folder is gone. */
function keepWriting(cwd, body) {
  const script = `round=0
    while [ -e ../source ] && [ ! -e ../stop ]; do round=$((round + 1)); ${body}; done`;
  return once(spawn('sh', ['-c', script], { cwd, env, stdio: 'ignore' }), 'exit');
}

for (const storage of ['files', 'reftable']) {
  testWithGitOnUnix(
    `under pushes, gc, pack-refs and worktree changes, with refs in ${storage}`,
    async ({ skip }) => {
      if (storage === 'reftable' && !gitIsAtLeast(2, 45)) skip('this git has no reftables');
      const root = scratch();
      const [source, served] = [join(root, 'source'), join(root, 'served')];
      git(root, 'init', '--template=', '-b', 'main', source);
      git(source, 'config', 'maintenance.auto', 'false');
      write(join(source, 'folder/file'), 'first');
      git(source, 'add', '.');
      git(source, 'commit', '-m', 'Begin');
      const flags = storage === 'files' ? [] : ['--ref-format=reftable'];
      git(
        root,
        'clone',
        '--template=',
        '--no-local',
        '-c',
        'receive.autogc=false',
        ...flags,
        source,
        served,
      );

      const writers = WRITERS.map((body) => keepWriting(served, body));
      const problems = [];
      const states = new Set();
      try {
        for (let run = 0; run < RUNS || states.size < 8; run++) {
          const report = await verify(served);
          problems.push(...report.problems);
          states.add(`${report.objects} ${report.refs}`);
        }
      } finally {
        write(join(root, 'stop'), '');
        await Promise.all(writers);
      }
      expect(gitAccepts(served, 'fsck')).toBe(true);
      expect(problems).toEqual([]);
    },
    60_000 + 1000 * RUNS,
  );
}
