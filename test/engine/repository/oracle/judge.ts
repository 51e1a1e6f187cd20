/** Whether git can serve a repository. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { gitRun } from '../git.ts';

/** What the first of `git fsck`, `for-each-ref` and a clone to fail says. Undefined if none does. */
export function complaintOfGit({ folder }) {
  const copy = join(folder, '..', 'copy.git');
  const commands = [
    ['fsck', '--no-dangling'],
    ['for-each-ref'],
    ['clone', '-q', '--template=', '--mirror', '--no-local', '.', copy],
  ];
  try {
    for (const command of commands) {
      // Some errors leave the status 0.
      const { status, stdout, stderr } = gitRun(folder, command);
      if (status !== 0 || /^(error|fatal)/m.test(stderr)) {
        return `git ${command[0]}: ${stderr}${stdout}`.slice(0, 600);
      }
    }
    return undefined;
  } finally {
    rmSync(copy, { recursive: true, force: true });
  }
}
