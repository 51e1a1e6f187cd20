/** Whether git can serve a repository. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gitRun } from '../git.ts';

/**
 * What the first of `git fsck`, `for-each-ref` and a clone to fail says. Undefined if none does.
 * A linked worktree's own refs and files are seen only from there, so `git fsck` runs in each.
 */
export function complaintOfGit({ folder, linked }) {
  const copy = join(folder, '..', 'copy.git');
  const fsck = ['fsck', '--no-dangling'];
  const commands = [
    [folder, fsck],
    [folder, ['for-each-ref']],
    [folder, ['clone', '-q', '--template=', '--mirror', '--no-local', '.', copy]],
    ...linked.map((worktree) => [worktree, fsck]),
  ];
  try {
    for (const [cwd, command] of commands) {
      // Some errors leave the status 0.
      const { status, stdout, stderr } = gitRun(cwd, command);
      if (status !== 0 || /^(error|fatal)/m.test(stderr)) {
        return `git ${command[0]} in ${cwd}:\n${stderr}${stdout}`.slice(0, 600);
      }
    }
    return undefined;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
