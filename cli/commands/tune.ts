import { type Command, Option } from 'commander';
import { measureJobs } from '../../engine/measure/jobs.ts';
import { MESSAGE_BYTES, type WorkloadChoice } from '../../engine/measure/options.ts';
import { SWEEP_SECONDS } from '../../engine/measure/sweep.ts';
import type { TuneRun } from '../../engine/runs/schema.ts';
import { recommendedPoint } from '../../engine/runs/summary.ts';
import { type Compress, COMPRESSIONS, type Isa, ISAS } from '../../solver/kernel-id.ts';
import { wholeNumber } from '../arguments.ts';
import {
  commonOptions,
  describeRun,
  measureAndReport,
  type MeasurementFlags,
  measurementFlags,
} from '../measurement.ts';
import { examples } from '../output.ts';
import { formatBudgets, formatTable, percent } from '../table.ts';

interface Flags extends MeasurementFlags {
  isa?: Isa;
  compress?: Compress;
  kernel?: string[];
  workload?: string;
  crowded?: true;
  messageBytes?: number;
}

function workloadOf({ workload, crowded, messageBytes }: Flags): WorkloadChoice {
  if (workload !== undefined) return { kind: 'path', path: workload };
  if (crowded) return { kind: 'crowded' };
  return { kind: 'random', messageBytes: messageBytes ?? MESSAGE_BYTES.default };
}

function formatPlateau({ points, recommended }: TuneRun): string {
  const budgets = new Map<string, number[]>();
  for (const { kernel, budget } of points) {
    if (!recommended.plateau.includes(kernel)) continue;
    const pair = kernel.slice(0, kernel.indexOf('@'));
    budgets.set(pair, [...(budgets.get(pair) ?? []), budget]);
  }
  return [...budgets].map(([pair, list]) => `${pair} at ${formatBudgets(list)}`).join('; ');
}

function format(run: TuneRun): string {
  const { plain, recommended } = run;
  const verdict = (kernel: string): string => {
    if (kernel === recommended.kernel) return 'recommended';
    return recommended.plateau.includes(kernel) ? 'plateau' : '';
  };
  const speed = ({ mibPerSec, interval }: TuneRun['plain']): string[] => [
    mibPerSec.toFixed(0),
    interval.map((bound) => bound.toFixed(0)).join(' to '),
    percent(mibPerSec / plain.mibPerSec),
  ];
  const rows = run.points.map((point) => [
    point.kernel,
    ...speed(point),
    percent(point.tailEntryCounted),
    percent(point.tailEntryPredicted),
    verdict(point.kernel),
  ]);
  const best = recommendedPoint(run);
  const share = percent(best.mibPerSec / plain.mibPerSec);
  return [
    formatTable(
      ['Kernel', 'MiB/s', '95% interval', 'Of plain', 'Tail entry', 'Predicted', ''],
      [...rows, ['plain SHA-1', ...speed(plain)]],
    ),
    describeRun(run),
    `${run.points.length} kernels on ${run.workload.description}`,
    '',
    `Use ${best.kernel}: ${best.mibPerSec.toFixed(0)} MiB/s, ${share} of plain SHA-1.`,
    `Within noise of the fastest: ${formatPlateau(run)}.`,
    `To make it this machine's default: sha1scope kernels --use ${best.kernel}\n`,
  ].join('\n');
}

export function define(command: Command): void {
  const { min, max } = MESSAGE_BYTES;
  command
    .description('time the kernels on this CPU and recommend one')
    .addOption(new Option('--isa <ISA>', 'time every budget of just this ISA').choices(ISAS))
    .addOption(new Option('--compress <NAME>', 'just this compression').choices(COMPRESSIONS))
    .option('--kernel <ID...>', 'just these kernels')
    .option('--workload <PATH>', "time on a file or on a repository's objects")
    .addOption(new Option('--crowded', 'time on the worst-case input').conflicts('workload'))
    .addOption(
      new Option('--message-bytes <N>', 'time on random messages of this size (default: 1 MiB)')
        .argParser(wholeNumber(min, max))
        .conflicts(['workload', 'crowded']),
    );
  measurementFlags(command, SWEEP_SECONDS.quick)
    .addHelpText(
      'after',
      examples('sha1scope tune --quick', 'sha1scope tune --workload . -o this-server.json'),
    )
    .action((flags: Flags) => {
      const { isa, compress, kernel: kernels } = flags;
      const options = {
        ...commonOptions(flags),
        isa,
        compress,
        kernels,
        workload: workloadOf(flags),
      };
      return measureAndReport<TuneRun>(
        flags,
        (context) => measureJobs['measure.tune'].run(options, context),
        format,
      );
    });
}
