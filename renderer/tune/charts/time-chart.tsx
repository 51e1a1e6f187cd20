/** Where a block's time goes, stacked by budget. The best budget is the low point of the stack. */
import type { ReactElement } from 'react';
import { Area, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import { kernelId, type KernelPair, pairId } from '../../../solver/index.ts';
import {
  ChartFrame,
  formatNanoseconds,
  GRID,
  type LineName,
  LineNames,
  marginFor,
  TOOLTIP,
  TooltipCard,
} from '../../kit/index.ts';
import {
  aboutRun,
  bestOf,
  describeTime,
  pairName,
  plateauRanges,
  pointsOf,
  STAGES,
  totalTime,
} from '../../measurement/index.ts';
import { canRun } from '../kernels.ts';
import { TimeSketch } from '../primer.tsx';
import { useMeasuring, useRun, useSelectedPair } from '../shown.ts';
import { stageColour, StageName } from '../stages.tsx';
import { budgetChart } from './budget-sync.ts';
import { BudgetMarker, Overlay, useCanvas } from './overlays.tsx';
import { budgetAxis, valueAxis } from './scales.ts';

const TIME_TITLE = 'Where a block’s time goes';

type Split = Point & { stages: NonNullable<Point['stages']> };

interface ChartProps {
  run: Run;
  pair: KernelPair;
  points: Split[];
}

const shownTime = (time: number): number => parseFloat(formatNanoseconds(time).replaceAll(',', ''));
const isSplit = (point: Point): point is Split => point.stages !== undefined;

/** The stack's layers, from the bottom. The tail is on top, since at low budgets it is taller than the chart. */
const LAYERS = (['compress', 'recompress', 'prefix', 'tail'] as const).map((key) =>
  STAGES.find((stage) => stage.key === key)!,
);

/** Compression is most of the time and hardly varies, so the axis shows only the top of it. */
function timeAxis(points: readonly Split[]) {
  const totals = points.map(({ stages }) => totalTime(stages));
  const base = Math.min(...points.map(({ stages }) => stages.compress));
  const least = Math.min(...totals);
  const valley = Math.min(3.5 * (least - base), 1.5 * (Math.max(...totals) - base));
  const span = Math.max(valley, 1.35 * (totals.at(-1)! - base), least / 10);
  return valueAxis('ns a block', Math.max(0, base - span / 4), base + span, 5);
}

function namesOf(last: Split, axisStart: number): LineName[] {
  let below = 0;
  return LAYERS.map(({ key, name }) => {
    const [from, to] = [Math.max(below, axisStart), (below += last.stages[key])];
    const style = { colour: stageColour(key), shape: 'square' } as const;
    return { label: name, style, value: (from + to) / 2 };
  });
}

/** Brackets the budgets that cannot be told from the run's fastest, or else points at the best. */
function Valley({ run, pair, points }: ChartProps): ReactElement | null {
  const canvas = useCanvas();
  const best = bestOf(run, pair);
  if (!canvas || !best) return null;
  const plateau = plateauRanges(run, pair);
  const [from, to] = plateau.find(([low, high]) => low <= best.budget && best.budget <= high) ?? [
    best.budget,
    best.budget,
  ];
  const inside = points.filter(({ budget }) => budget >= from && budget <= to);
  if (inside.length === 0) return null;
  const y = canvas.y(Math.max(...inside.map(({ stages }) => totalTime(stages)))) - 14;
  const [left, right] = [canvas.x(from), canvas.x(to)];
  const middle = (left + right) / 2;
  return (
    <Overlay className="tune-notes">
      <path d={`M${left} ${y + 4}V${y}H${right}v4`} className="tune-bracket" />
      <text x={Math.min(middle, canvas.right - 26)} y={y - 4} textAnchor="middle" data-strong>
        best: {from < to ? `${from}–${to}` : to}
      </text>
    </Overlay>
  );
}

function StageTooltip({ point }: { point: Split }): ReactElement {
  const rows = STAGES.map(
    ({ key }) =>
      [<StageName key={key} stage={key} />, describeTime(point.stages[key], point)] as const,
  );
  const total = ['In all', formatNanoseconds(totalTime(point.stages))] as const;
  return <TooltipCard title={<code>{point.kernel}</code>} rows={[...rows, total]} />;
}

function Chart(props: ChartProps): ReactElement {
  const { run, pair, points } = props;
  const at = (budget: number) => points.find((point) => point.budget === budget);
  const measuring = useMeasuring();
  const axis = timeAxis(points);
  const names = namesOf(points.at(-1)!, axis.domain[0]);
  const cut = axis.domain[0] > 0 ? ' The axis does not start at 0.' : '';
  return (
    <ChartFrame
      title={TIME_TITLE}
      fileName={`time-${pairId(pair)}`}
      caption={`${pairName(pair)}.${cut}`}
      about={aboutRun(run)}
      csv={() => [
        ['kernel', 'budget', ...STAGES.map(({ key }) => `${key}_ns`), 'noise_ns'],
        ...points.map(({ budget, stages, stageNoise }) => [
          kernelId({ ...pair, budget }),
          budget,
          ...STAGES.map(({ key }) => shownTime(stages[key])),
          shownTime(stageNoise ?? 0),
        ]),
      ]}
    >
      <ComposedChart
        {...budgetChart(pair)}
        margin={marginFor(names)}
        data={points}
        aria-label={TIME_TITLE}
      >
        <CartesianGrid {...GRID} />
        <XAxis
          {...budgetAxis(points[0]!.budget, Math.max(points.at(-1)!.budget, points[0]!.budget + 1))}
        />
        <YAxis {...axis} width={46} />
        <Tooltip
          {...TOOLTIP}
          content={({ label }) => {
            const point = at(Number(label));
            return point && <StageTooltip point={point} />;
          }}
        />
        {LAYERS.map(({ key }) => (
          <Area
            key={key}
            dataKey={`stages.${key}`}
            stackId="time"
            stroke="none"
            fill={stageColour(key)}
            fillOpacity={1}
            activeDot={false}
            isAnimationActive={false}
          />
        ))}
        <Line
          dataKey={({ stages }: Split) => totalTime(stages)}
          stroke="var(--ink)"
          strokeWidth={1.25}
          dot={points.length === 1}
          activeDot={false}
          isAnimationActive={false}
        />
        <LineNames names={names} />
        <BudgetMarker
          valueAt={(budget) => {
            const point = at(budget);
            return point && totalTime(point.stages);
          }}
        />
        {!measuring && <Valley {...props} />}
      </ComposedChart>
    </ChartFrame>
  );
}

export function TimeChart(): ReactElement {
  const run = useRun();
  const pair = useSelectedPair();
  const measuring = useMeasuring();
  const timed = pointsOf(run, pair);
  const points = timed.filter(isSplit);
  if (run && points.length > 0) return <Chart run={run} pair={pair} points={points} />;
  const why = (): string => {
    if (run?.machine.simulated && !measuring) return 'A simulated run is not split into stages.';
    if (timed.length > 0 && !measuring) return 'This run did not time the stages.';
    return canRun(pair) ? 'Not measured yet.' : 'This CPU cannot run these kernels.';
  };
  return <TimeSketch title={TIME_TITLE} why={why()} />;
}
