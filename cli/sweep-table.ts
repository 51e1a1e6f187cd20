/** A sweep for the terminal: every kernel, and then what to do. */
import { TIE } from '../engine/measure/recommend.ts';
import type { Point, Throughput, TuneRun } from '../engine/runs/schema.ts';
import { recommendedPoint, shippedPoints } from '../engine/runs/summary.ts';
import * as words from '../engine/runs/wording.ts';
import { printable } from './output.ts';
import { formatBudgets, formatTable } from './table.ts';

function formatPlateau(run: TuneRun): string {
  const budgets = new Map<string, number[]>();
  for (const { kernel, budget } of shippedPoints(run)) {
    if (!run.recommended?.plateau.includes(kernel)) continue;
    const pair = kernel.slice(0, kernel.indexOf('@'));
    budgets.set(pair, [...(budgets.get(pair) ?? []), budget]);
  }
  return [...budgets].map(([pair, list]) => `${pair} at ${formatBudgets(list)}`).join('; ');
}

function formatPoints(run: TuneRun): string {
  const { plain, plainMany, points, recommended, rivals = [] } = run;
  const staged = points.some(({ stages }) => stages);
  const rebuilt = points.some(({ shipped }) => shipped);
  const verdict = ({ kernel, plan }: Point): string => {
    if (plan) return 'your plan';
    if (kernel === recommended?.kernel) return 'recommended';
    return recommended?.plateau.includes(kernel) ? 'plateau' : '';
  };
  const row = (label: string, speed: Throughput): string[] => [
    label,
    ...words.speedCells(speed, plain),
  ];
  return formatTable(
    [
      'Kernel',
      'MiB/s',
      '95% interval',
      'Of plain',
      'Tail entry',
      'Predicted',
      ...(rebuilt ? ['As shipped'] : []),
      ...(staged ? words.STAGE_HEADER : []),
      '',
    ],
    [
      ...points.map((point) => [
        ...row(words.pointLabel(point), point),
        words.percent(point.tailEntryCounted),
        words.percent(point.tailEntryPredicted),
        ...(rebuilt ? [point.shipped ? words.figure(point.shipped.mibPerSec) : '-'] : []),
        ...(staged ? words.stageCells(point) : []),
        verdict(point),
      ]),
      ...rivals.map((rival) => row(words.rivalLabel(rival), rival)),
      row('plain SHA-1', plain),
      ...(plainMany ? [row('plain SHA-1, many at once', plainMany)] : []),
    ],
  );
}

function advice(run: TuneRun): string[] {
  const best = recommendedPoint(run);
  if (!best) return ['No recommendation yet: there are too few samples.'];
  const [speed, , share] = words.speedCells(best, run.plain);
  const many = run.workload.many ? ' --many' : '';
  return [
    `Use ${best.kernel}: ${speed} MiB/s, ${share} of plain SHA-1.`,
    ...words.comparisonsOf(run),
    `Within ${words.percent(TIE)} of the fastest, or within its noise: ${formatPlateau(run)}.`,
    ...words.explainStages(best),
    best.shipped
      ? `To build it with that compiler: sha1scope export --kernel ${best.kernel} -o DIR`
      : `To make it this machine's default: sha1scope kernels --use ${best.kernel}${many}`,
  ];
}

export function formatSweep(run: TuneRun): string {
  const unit = run.points.some(({ stages }) => stages) ? '; stages are in ns a block' : '';
  const lines = [
    `${words.cpuOf(run.machine)}, ${words.compilerOf(run)}, noise ${run.noise.level}`,
    `${run.points.length} ${run.points.length === 1 ? 'kernel' : 'kernels'} on ${run.workload.description}${unit}`,
    '',
    ...advice(run),
  ];
  return `${formatPoints(run)}\n${lines.map(printable).join('\n')}\n`;
}
