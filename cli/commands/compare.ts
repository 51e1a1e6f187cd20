import type { Command } from 'commander';
import {
  compareRuns,
  type Comparison,
  type Difference,
  type FleetChoice,
} from '../../engine/runs/compare.ts';
import * as meaning from '../../engine/runs/meaning/index.ts';
import { readRun } from '../../engine/runs/read.ts';
import type { Run } from '../../engine/runs/schema.ts';
import { examples, printable, printError, printJson } from '../output.ts';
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

function formatChoices(best: readonly FleetChoice[], files: readonly string[]): string {
  const rows = files.flatMap((file, index) => {
    const losses = best.map((choice) => choice.losses[index] ?? null);
    const cells = losses.map((loss) => (loss === null ? '-' : meaning.formatPercent(loss)));
    return losses.some((loss) => loss !== null) ? [[file, ...cells]] : [];
  });
  const table = formatTable(
    ['', ...best.map((choice) => choice.kernel)],
    [
      ...rows,
      ['Worst loss', ...best.map((choice) => meaning.formatPercent(choice.worstLoss))],
      [
        'Worst against any ISA',
        ...best.map((choice) => meaning.formatPercent(choice.worstLossOverall)),
      ],
    ],
  );
  const use = best[0]!.many ? 'many messages' : 'one message';
  return `For ${use}, one kernel for each ISA, and its loss against each run's best of that ISA:\n${table}`;
}

function format(comparison: Comparison, files: readonly string[]): string {
  const { runs, advice, best, differences } = comparison;
  const overview = formatTable(
    ['Run', 'File', 'CPU', 'Messages', 'Its own choice', 'Of plain', 'Difference'],
    runs.map((run, index) => [
      String(index + 1),
      files[index]!,
      meaning.cpuOf(run),
      run.many ? 'many' : 'one',
      run.recommended ?? 'none',
      run.ofPlain === null ? '-' : meaning.formatPercent(run.ofPlain),
      ...differences.filter((difference) => difference.run === index).map(formatDifference),
    ]),
  );
  const labels = files.map((file, index) =>
    runs[index]!.simulated ? `${file} (simulated)` : file,
  );
  const choices = [false, true]
    .map((many) => best.filter((choice) => choice.many === many))
    .flatMap((each) => (each.length > 0 ? [formatChoices(each, labels)] : []));
  const answers = advice.map(
    ({ kernel, simulated }, at) =>
      `Use ${kernel} ${printable(meaning.describeFleet(comparison, at))}${simulated ? ', in simulation' : ''}.\n`,
  );
  const rule = answers.length > 0 ? [`${answers.join('')}${meaning.FLEET_TIE_RULE}\n`] : [];
  return [overview, ...choices, ...rule].join('\n');
}

export function define(command: Command): void {
  command
    .description('choose one kernel for many machines, by its worst loss on any of them')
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
