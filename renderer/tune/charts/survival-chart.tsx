/** The main chart: what a kernel's survival probability buys in measured speed. */
import { ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import {
  CartesianGrid,
  ReferenceLine,
  Scatter,
  ScatterChart,
  Tooltip,
  usePlotArea,
  useXAxisScale,
  useYAxisScale,
  XAxis,
  YAxis,
} from 'recharts';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import { type Isa, ISAS, kernelId } from '../../../solver/index.ts';
import { Button, CHART_MARGIN, ChartFrame, GRID, Mark, TOOLTIP, xAxis } from '../../kit/index.ts';
import { predictedTailEntry } from '../model.ts';
import { COMPRESS_NAMES, ISA_NAMES, ISA_STYLES, PLAIN_STYLE } from '../names.ts';
import { pointOf, pointsOf, specOf } from '../points.ts';
import { select, useSelectedPair, useSelection } from '../selection.ts';
import { useSettings } from '../settings.ts';
import { useRun } from '../sweep.ts';
import { placeLabels } from './labels.ts';
import { EmptyNote, Marker } from './overlays.tsx';
import { pointRows, PointTooltip } from './point-facts.tsx';
import { LEAST_RATE, rateScale, useKernelSpeedAxis } from './scales.ts';

const TITLE = 'Throughput against survival';

const BUDGET_NOTE = { label: 'Labels are budgets', colour: 'none', dash: 'none' };

const survival = (point: Point): number => Math.max(point.tailEntryPredicted, LEAST_RATE);

function PointMark(props: { cx?: number; cy?: number; payload?: Point }): ReactElement {
  const { cx = 0, cy = 0, payload: point } = props;
  return (
    <g className="tune-point" data-kernel={point?.kernel}>
      <circle cx={cx} cy={cy} r={7} fill="transparent" />
      {point && <Mark x={cx} y={cy} series={ISA_STYLES[point.isa]} />}
    </g>
  );
}

function BudgetLabels({ points, isa }: { points: Point[]; isa: Isa }): ReactElement | null {
  const [toX, toY] = [useXAxisScale(), useYAxisScale()];
  const plot = usePlotArea();
  if (!plot) return null;
  // Where not all fit, the selected ISA's labels go first, and round budgets before odd ones.
  const importance = (point: Point): number =>
    (point.isa === isa ? 4 : 0) + Number(point.budget % 4 === 0) + Number(point.budget % 2 === 0);
  const marks = points
    .toSorted((a, b) => importance(b) - importance(a))
    .map((point) => ({
      x: toX?.(survival(point)) ?? 0,
      y: toY?.(point.mibPerSec) ?? 0,
      text: String(point.budget),
      point,
    }));
  return (
    <g className="tune-point-labels" textAnchor="middle">
      {placeLabels(marks, plot).map(({ x, y, text, point }) => (
        <text key={point.kernel} x={x} y={y + 3.5} fill={ISA_STYLES[point.isa].colour}>
          {text}
        </text>
      ))}
    </g>
  );
}

function SelectedKernel({ run }: { run: Run }): ReactElement {
  const selection = useSelection();
  const point = pointOf(run, selection);
  const rate = predictedTailEntry(selection, run);
  const label = `${kernelId(selection)}${point ? '' : ', not timed'}`;
  return <Marker at={Math.max(rate, LEAST_RATE)} value={point?.mibPerSec} label={label} />;
}

function ZoomToggle(): ReactElement {
  const zoomed = useSettings((settings) => settings.zoomed);
  return (
    <Button
      variant="quiet"
      icon={zoomed ? ZoomOut : ZoomIn}
      onClick={() => useSettings.setState({ zoomed: !zoomed })}
    >
      {zoomed ? 'All' : 'Peak'}
    </Button>
  );
}

export function SurvivalChart(): ReactElement {
  const run = useRun('survival');
  const { compress, isa: selectedIsa } = useSelectedPair();
  const curves = ISAS.map((isa) => ({ isa, points: pointsOf(run, { compress, isa }) })).filter(
    ({ points }) => points.length > 0,
  );
  const points = curves.flatMap((curve) => curve.points);
  const plain = run && points.length > 0 ? run.plain.mibPerSec : undefined;
  const speedAxis = useKernelSpeedAxis(points, plain);
  const legend = [
    ...curves.map(({ isa }) => ({ label: ISA_NAMES[isa], ...ISA_STYLES[isa] })),
    ...(plain ? [{ label: 'Plain SHA-1', ...PLAIN_STYLE }, BUDGET_NOTE] : []),
  ];
  return (
    <ChartFrame
      title={plain ? `${TITLE}: ${COMPRESS_NAMES[compress]}` : TITLE}
      className="tune-survival"
      fileName={`throughput-survival-${compress}`}
      csv={() => pointRows(points, run)}
      legend={legend}
      actions={plain && <ZoomToggle />}
    >
      <ScatterChart margin={CHART_MARGIN} aria-label={TITLE}>
        <CartesianGrid {...GRID} />
        <XAxis
          {...xAxis('Survival probability on random data (% of blocks, log scale)')}
          {...rateScale(points.map(survival), 1.08)}
          dataKey={survival}
        />
        <YAxis {...speedAxis} dataKey="mibPerSec" />
        {plain && (
          <ReferenceLine y={plain} stroke={PLAIN_STYLE.colour} strokeDasharray={PLAIN_STYLE.dash} />
        )}
        <Tooltip
          {...TOOLTIP}
          cursor={false}
          content={({ payload: [item] }) =>
            run && item && <PointTooltip point={item.payload as Point} run={run} />
          }
        />
        {curves.map(({ isa, points: data }) => (
          <Scatter
            key={isa}
            data={data}
            line={{ stroke: ISA_STYLES[isa].colour, strokeWidth: isa === selectedIsa ? 2 : 1 }}
            shape={PointMark}
            isAnimationActive={false}
            onClick={({ payload }) => select(specOf((payload as Point).kernel))}
          />
        ))}
        <BudgetLabels points={points} isa={selectedIsa} />
        {run && plain ? (
          <SelectedKernel run={run} />
        ) : (
          <EmptyNote
            text={run ? `${COMPRESS_NAMES[compress]} was not timed` : 'Not measured yet'}
          />
        )}
      </ScatterChart>
    </ChartFrame>
  );
}
