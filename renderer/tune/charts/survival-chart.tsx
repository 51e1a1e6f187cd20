/** The main chart: what a kernel's survival probability buys in measured speed. */
import { ZoomIn, ZoomOut } from 'lucide-react';
import type { ReactElement } from 'react';
import {
  CartesianGrid,
  ReferenceLine,
  Scatter,
  ScatterChart,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import { ISAS, kernelId } from '../../../solver/index.ts';
import { Button, CHART_MARGIN, ChartFrame, GRID, TOOLTIP, xAxis } from '../../kit/index.ts';
import { predictedTailEntry } from '../model.ts';
import { COMPRESS_NAMES, ISA_NAMES, ISA_STYLES, PLAIN_STYLE } from '../names.ts';
import { pointOf, pointsOf, specOf } from '../points.ts';
import { select, useSelectedPair, useSelection } from '../selection.ts';
import { useSettings } from '../settings.ts';
import { useMeasuring, useRun } from '../sweep.ts';
import { Curves, survival } from './curves.tsx';
import { EmptyNote, Marker } from './overlays.tsx';
import { pointRows, PointTooltip } from './point-facts.tsx';
import { LEAST_RATE, rateScale, useKernelSpeedAxis } from './scales.ts';

const TITLE = 'Throughput against survival';

const BUDGET_NOTE = { label: 'Labels are budgets', colour: 'none', dash: 'none' };

/** An unseen target over a mark, for the tooltip and for a click. */
function Target({ cx, cy }: { cx?: number; cy?: number }): ReactElement {
  return <circle cx={cx} cy={cy} r={7} fill="transparent" cursor="pointer" />;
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
  const measuring = useMeasuring();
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
        <Curves points={points} selected={selectedIsa} />
        {!measuring && (
          <Scatter
            data={points}
            shape={Target}
            isAnimationActive={false}
            onClick={({ payload }) => select(specOf((payload as Point).kernel))}
          />
        )}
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
