import type { Command } from 'commander';
import { repair, type RepairOptions } from '../../engine/repository/repair/repair.ts';
import { EXIT, raiseExitCode } from '../exit-code.ts';
import { printJson } from '../output.ts';
import { withProgress } from '../progress.ts';
import { EXIT_CODES, linesOf, print, updateOf } from '../repository/report.ts';

export const EXAMPLES = [
  'sha1scope repair /srv/git/app.git --from ~/src/app --dry-run',
  'sha1scope repair --all /srv/git --from ~/src/app --from ~/src/site',
];

export function define(command: Command): void {
  command
    .summary('mend what verify finds, with the help of clones')
    .description(
      'Mend damaged git repositories. It keeps each file that it replaces, and leaves ' +
        "every sound ref as it is. Run it as the repository's owner. " +
        'Exits as the verify after it does, and never with 0 while something is left.',
    )
    .argument('<path...>', 'a repository or a folder inside one')
    .option('--all', 'repair every repository below each path')
    .option(
      '--from <clone>',
      'a clone on this machine, which is only read; may be repeated',
      (clone, before: string[] | undefined) => [...(before ?? []), clone],
    )
    .option('--dry-run', 'print the steps, and write nothing')
    .option(
      '--give-up',
      'drop the stashes, reflog entries and staged files whose objects are lost, and move branches back',
    )
    .option('--take-refs', 'make the refs that a clone has and the repository has lost')
    .option('--json', 'print the steps, what is left and the last report as JSON')
    .action(async (paths: string[], flags: RepairOptions & { json?: boolean }) => {
      const isMany = flags.all || paths.length > 1;
      const where = (repository: string): string => (isMany ? `in ${repository}, ` : '');
      const result = await withProgress((line, signal) =>
        repair(paths, {
          ...flags,
          signal,
          onProgress: (progress) => line.update(updateOf(progress)),
          onStep: ({ repository, message }) => {
            line.clear();
            if (!flags.json)
              print([`${flags.dryRun ? 'would' : 'step'}: ${where(repository)}${message}`]);
          },
        }),
      );
      const { left, report } = result;
      const isOnlyLeft = report.verdict === 'verified' && left.length > 0;
      raiseExitCode(isOnlyLeft ? EXIT.failure : EXIT_CODES[report.verdict]);
      if (flags.json) return printJson(result);
      const lines = flags.dryRun ? [`${report.verdict}: ${report.summary}`] : linesOf(report);
      const hasCommands = left.some(({ command }) => command);
      print([
        // The report's remedies are dropped when the "left:" lines have commands, which are more exact.
        ...lines.filter((line) => !hasCommands || !line.startsWith('remedy: ')),
        ...left.flatMap(({ repository, message, command }) => [
          `left: ${where(repository)}${message}`,
          ...(command ? [`  ${command}`] : []),
        ]),
      ]);
    });
}
