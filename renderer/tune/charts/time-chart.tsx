/** Where a block's time goes, stacked by budget. The best budget is the low point of the stack. */
import type { ReactElement } from 'react';
import { Area, Line } from 'recharts';
import {
  describeTime,
  isSplit,
  type Split,
  STAGE_NAMES,
  STAGES,
  totalTime,
} from '../../../engine/runs/meaning/stages.ts';
import { pairId } from '../../../solver/index.ts';
import { asShown, formatNanoseconds } from '../../kit/format.ts';
import { Chart, type Tooltip, useCanvas } from '../../kit/index.ts';
import { aboutRun, bestOf, pairName, plateauRanges, pointsOf } from '../../measurement/index.ts';
import { canRun } from '../kernels.ts';
import { TimeSketch } from '../primer.tsx';
import { useShown } from '../shown.ts';
import { stageColour, StageName } from '../stages.tsx';
import { BudgetMarker } from './markers.tsx';
import { overBudgets, valueAxis } from './scales.ts';

const TITLE = 'Where a block’s time goes';
const STILL = { activeDot: false, isAnimationActive: false };
/** The stack's layers, from the bottom. The tail is on top, since at low budgets it is taller than the chart. */
const LAYERS = ['compress', 'recompress', 'prefix', 'tail'] as const;

/** Compression is most of the time and hardly varies, so the axis shows only the top of it. */
function timeAxis(points: Split[]) {
  const totals = points.map(totalTime);
  const base = Math.min(...points.map(({ stages }) => stages.compress));
  const least = Math.min(...totals);
  const valley = Math.min(3.5 * (least - base), 1.5 * (Math.max(...totals) - base));
  const span = Math.max(valley, 1.35 * (totals.at(-1)! - base), least / 10);
  return valueAxis('ns a block', Math.max(0, base - span / 4), base + span, 5);
}

function namesOf(last: Split, axisStart: number) {
  let below = 0;
  return LAYERS.map((stage) => {
    const from = Math.max(below, axisStart);
    below += last.stages[stage];
    const style = { colour: stageColour(stage), shape: 'square' } as const;
    return { label: STAGE_NAMES[stage], style, value: (from + below) / 2 };
  });
}

/** Brackets the budgets that cannot be told from the run's fastest, or else points at the best. */
function Valley({ points }: { points: Split[] }): ReactElement | null {
  const canvas = useCanvas();
  const { run, pair, measuring } = useShown();
  const best = bestOf(run, pair)?.budget;
  if (!run || best === undefined || measuring) return null;
  const plateau = plateauRanges(run, pair).find(([low, high]) => low <= best && best <= high);
  const [from, to] = plateau ?? [best, best];
  const inside = points.filter(({ budget }) => budget >= from && budget <= to);
  if (inside.length === 0) return null;
  const y = canvas.y(Math.max(...inside.map(totalTime))) - 14;
  const [left, right] = [canvas.x(from), canvas.x(to)];
  const middle = Math.min((left + right) / 2, canvas.right - 26);
  return (
    <>
      <path d={`M${left} ${y + 4}V${y}H${right}v4`} fill="none" stroke="var(--ink)" />
      <text x={middle} y={y - 4} textAnchor="middle" data-strong>
        best: {from < to ? `${from}–${to}` : to}
      </text>
    </>
  );
}

function tooltip(point: Split): Tooltip {
  const rows: Tooltip['rows'] = STAGES.map((stage) => [
    <StageName key={stage} stage={stage} />,
    describeTime(point.stages[stage], point),
  ]);
  rows.push(['In all', formatNanoseconds(totalTime(point))]);
  return { title: <code>{point.kernel}</code>, rows };
}

export function TimeChart(): ReactElement {
  const { run, pair, measuring } = useShown();
  const timed = pointsOf(run, pair);
  const points = timed.filter(isSplit);
  const [first, last] = [points[0], points.at(-1)];
  const lack = (): string => {
    if (run?.machine.simulated && !measuring) return 'A simulated run is not split into stages.';
    if (timed.length > 0 && !measuring) return 'This run did not time the stages.';
    return canRun(pair) ? 'Not measured yet.' : 'This CPU cannot run these kernels.';
  };
  if (!run || !first || !last) return <TimeSketch title={TITLE} why={lack()} />;

  const { x, plot } = overBudgets(pair, first.budget, Math.max(last.budget, first.budget + 1));
  const y = timeAxis(points);
  const totals = new Map(points.map((point) => [point.budget, totalTime(point)]));
  const csv = () => [
    ['kernel', 'budget', ...STAGES.map((stage) => `${stage}_ns`), 'noise_ns'],
    ...points.map(({ kernel, budget, stages, stageNoise = 0 }) => {
      const times = [...STAGES.map((stage) => stages[stage]), stageNoise];
      return [kernel, budget, ...times.map((time) => asShown(time, formatNanoseconds))];
    }),
  ];
  return (
    <Chart
      title={TITLE}
      fileName={`time-${pairId(pair)}`}
      caption={`${pairName(pair)}.${y.domain[0] > 0 ? ' The axis does not start at 0.' : ''}`}
      about={aboutRun(run)}
      csv={csv}
      plot={{ ...plot, data: points }}
      x={x}
      y={{ ...y, width: 46 }}
      names={namesOf(last, y.domain[0])}
      tooltip={tooltip}
      overlay={
        <>
          <BudgetMarker at={(budget) => totals.get(budget)} />
          <Valley points={points} />
        </>
      }
    >
      {LAYERS.map((stage) => {
        const fill = { fill: stageColour(stage), fillOpacity: 1, stroke: 'none' };
        return <Area key={stage} {...STILL} {...fill} dataKey={`stages.${stage}`} stackId="time" />;
      })}
      <Line
        {...STILL}
        dataKey={totalTime}
        stroke="var(--ink)"
        strokeWidth={1.25}
        dot={first === last}
      />
    </Chart>
  );
}
