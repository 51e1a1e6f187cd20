import type { Command } from 'commander';
import {
  compareRuns,
  type Comparison,
  type Difference,
  type FleetChoice,
} from '../../engine/runs/compare.ts';
import { readRun } from '../../engine/runs/read.ts';
import type { Run } from '../../engine/runs/schema.ts';
import { cpuOf, percent } from '../../engine/runs/wording.ts';
import { examples, printError, printJson } from '../output.ts';
import { formatTable } from '../table.ts';

const VERDICTS = {
  real: 'real',
  noise: 'within noise',
  unknown: 'too few rounds to tell',
  simulated: 'simulated',
};

function formatDifference({ against, change, verdict }: Difference): string {
  if (change === null) return VERDICTS[verdict];
  const points = `${change < 0 ? '' : '+'}${(change * 100).toFixed(1)} points`;
  return `${points} on run ${against + 1}, ${VERDICTS[verdict]}`;
}

function formatChoices(best: readonly FleetChoice[], files: readonly string[]): string {
  const rows = files.flatMap((file, index) => {
    const losses = best.map((choice) => choice.losses[index] ?? null);
    const cells = losses.map((loss) => (loss === null ? '-' : percent(loss)));
    return losses.some((loss) => loss !== null) ? [[file, ...cells]] : [];
  });
  const table = formatTable(
    ['', ...best.map((choice) => choice.kernel)],
    [
      ...rows,
      ['Worst loss', ...best.map((choice) => percent(choice.worstLoss))],
      ['Worst against any ISA', ...best.map((choice) => percent(choice.worstLossOverall))],
    ],
  );
  const use = best[0]!.many ? 'many messages' : 'one message';
  return `For ${use}, one kernel for each ISA, and its loss against each run's best of that ISA:\n${table}`;
}

function format({ runs, best, differences }: Comparison, files: readonly string[]): string {
  const overview = formatTable(
    ['Run', 'File', 'CPU', 'Messages', 'Its own choice', 'Of plain', 'Difference'],
    runs.map((run, index) => [
      String(index + 1),
      files[index]!,
      cpuOf(run),
      run.many ? 'many' : 'one',
      run.recommended ?? 'none',
      run.ofPlain === null ? '-' : percent(run.ofPlain),
      ...differences.filter((difference) => difference.run === index).map(formatDifference),
    ]),
  );
  const labels = files.map((file, index) =>
    runs[index]!.simulated ? `${file} (simulated)` : file,
  );
  const choices = [false, true]
    .map((many) => best.filter((choice) => choice.many === many))
    .flatMap((each) => (each.length > 0 ? [formatChoices(each, labels)] : []));
  return [overview, ...choices].join('\n');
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
