import type { Command } from 'commander';
import { compareRuns, type Comparison, type Difference } from '../../engine/runs/compare.ts';
import * as meaning from '../../engine/runs/meaning/index.ts';
import { readRun } from '../../engine/runs/read.ts';
import type { Run } from '../../engine/runs/schema.ts';
import { printable, printError, printJson } from '../output.ts';
import { formatTable } from '../table.ts';

const VERDICTS = {
  real: 'real',
  noise: 'within noise',
  unknown: 'too few rounds to tell',
  simulated: 'simulated',
};

function formatDifference({ against, change, verdict }: Difference): string {
  if (change === null) return VERDICTS[verdict];
  return `${meaning.formatChange(change)} points on run ${against + 1}, ${VERDICTS[verdict]}`;
}

const percent = (share: number | null = null): string =>
  share === null ? '-' : meaning.formatPercent(share);

function formatChoices(best: Comparison['best'], files: readonly string[]): string {
  const rows = files.flatMap((file, index) => {
    const losses = best.map((choice) => choice.losses[index]);
    return losses.some((loss) => loss !== null) ? [[file, ...losses.map(percent)]] : [];
  });
  rows.push(
    ['Worst loss', ...best.map((choice) => percent(choice.worstLoss))],
    ['Worst against any ISA', ...best.map((choice) => percent(choice.worstLossOverall))],
  );
  const table = formatTable(['', ...best.map((choice) => choice.kernel)], rows);
  const use = best[0]!.many ? 'many messages' : 'one message';
  return `For ${use}, one kernel for each ISA, and its loss against each run's best of that ISA:\n${table}`;
}

function format({ runs, advice, best, differences }: Comparison, files: readonly string[]): string {
  const overview = formatTable(
    ['Run', 'File', 'CPU', 'Messages', 'Its own choice', 'Of plain', 'Difference'],
    runs.map((run, index) => [
      String(index + 1),
      files[index]!,
      meaning.cpuOf(run),
      run.many ? 'many' : 'one',
      run.recommended ?? 'none',
      percent(run.ofPlain),
      ...differences.filter((difference) => difference.run === index).map(formatDifference),
    ]),
  );
  const labels = files.map((file, at) => (runs[at]!.simulated ? `${file} (simulated)` : file));
  const choices = [false, true]
    .map((many) => best.filter((choice) => choice.many === many))
    .flatMap((each) => (each.length > 0 ? [formatChoices(each, labels)] : []));
  const answers = advice.map(
    (each) =>
      `Use ${each.kernel} ${printable(meaning.describeFleet(each, advice))}${each.simulated ? ', in simulation' : ''}.\n`,
  );
  const rule = answers.length > 0 ? [`${answers.join('')}${meaning.FLEET_TIE_RULE}\n`] : [];
  return [overview, ...choices, ...rule].join('\n');
}

export const EXAMPLES = ['sha1scope compare old-server.json new-server.json'];

export function define(command: Command): void {
  command
    .description('choose one kernel for many machines, by its worst loss on any of them')
    .argument('<RUN...>', 'files written by "tune -o"')
    .option('--json', 'print the comparison as JSON')
    .action(async (files: string[], flags: { json?: true }) => {
      const runs: Run[] = [];
      for (const file of files) runs.push(await readRun(file));
      const comparison = compareRuns(runs);
      const named = comparison.runs.map((run, index) => ({ file: files[index], ...run }));
      if (flags.json) printJson({ ...comparison, runs: named });
      else process.stdout.write(format(comparison, files));
      for (const warning of comparison.warnings) printError(warning);
    });
}
