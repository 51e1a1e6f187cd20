import type { Command } from 'commander';
import { compareRuns, type Comparison, type Difference } from '../../engine/runs/compare.ts';
import { readRun } from '../../engine/runs/read.ts';
import type { Run } from '../../engine/runs/schema.ts';
import { examples, printError, printJson } from '../output.ts';
import { formatTable, percent } from '../table.ts';

const VERDICTS = { real: 'real', noise: 'within noise', unknown: 'too few rounds to tell' };

function formatDifference({ change, verdict }: Difference): string {
  return `${change < 0 ? '' : '+'}${(change * 100).toFixed(1)} points, ${VERDICTS[verdict]}`;
}

function format({ runs, best, differences }: Comparison, files: readonly string[]): string {
  const overview = formatTable(
    ['Run', 'File', 'CPU', 'Its own choice', 'Of plain', 'Against run 1'],
    runs.map((run, index) => [
      String(index + 1),
      files[index]!,
      run.cpu,
      run.recommended,
      percent(run.ofPlain),
      ...differences.filter((difference) => difference.run === index).map(formatDifference),
    ]),
  );
  if (best.length === 0) return overview;
  const losses = formatTable(
    ['', ...best.map((choice) => choice.kernel)],
    [
      ...files.map((file, index) => [
        file,
        ...best.map(({ losses }) => (losses[index] === null ? '-' : percent(losses[index]!))),
      ]),
      ['Worst loss', ...best.map((choice) => percent(choice.worstLoss))],
      ['Worst against any ISA', ...best.map((choice) => percent(choice.worstLossOverall))],
    ],
  );
  return `${overview}\nOne kernel for each ISA, and its loss against each run's best of that ISA:\n${losses}`;
}

export function define(command: Command): void {
  command
    .description("find each ISA's kernel whose worst loss on any machine is smallest")
    .argument('<RUN...>', 'files written by "tune -o"')
    .option('--json', 'print the comparison as JSON')
    .addHelpText('after', examples('sha1scope compare old-server.json new-server.json'))
    .action(async (files: string[], flags: { json?: true }) => {
      const runs: Run[] = [];
      for (const file of files) runs.push(await readRun(file));
      const comparison = compareRuns(runs);
      if (flags.json) {
        const named = comparison.runs.map((run, index) => ({ file: files[index], ...run }));
        printJson({ ...comparison, runs: named });
      } else {
        process.stdout.write(format(comparison, files));
      }
      for (const warning of comparison.warnings) printError(warning);
    });
}
