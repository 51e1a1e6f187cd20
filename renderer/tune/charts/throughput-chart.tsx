import type { ReactElement } from 'react';
import {
  Area,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import { kernelId, pairId } from '../../../solver/index.ts';
import { ChartFrame, GRID, lineProps, TOOLTIP, TooltipCard } from '../../kit/index.ts';
import { ISA_NAMES, ISA_STYLES, PLAIN_STYLE } from '../names.ts';
import { plateauRanges, pointsOf } from '../points.ts';
import { canRun, useSelectedPair } from '../selection.ts';
import { useMeasuring, useRun } from '../sweep.ts';
import { budgetChart, budgetRows } from './budget-sync.ts';
import { BudgetMarker, EmptyNote } from './overlays.tsx';
import { pointRows, PointTooltip } from './point-facts.tsx';
import { budgetAxis, useKernelSpeedAxis } from './scales.ts';

const PLATEAU = { colour: 'var(--good)', area: 0.14 };
const BAND_OPACITY = 0.25;

export function ThroughputChart(): ReactElement {
  const run = useRun('throughput');
  const pair = useSelectedPair();
  const measuring = useMeasuring();
  const points = pointsOf(run, pair);
  const at = (budget: number) => points.find((point) => point.budget === budget);
  const plain = run && points.length > 0 ? run.plain.mibPerSec : undefined;
  const plateau = run && !measuring ? plateauRanges(run, pair) : [];
  const speedAxis = useKernelSpeedAxis(points, plain);
  const style = ISA_STYLES[pair.isa];
  const title = `Throughput by budget: ${ISA_NAMES[pair.isa]}`;
  const legend = [
    { label: 'Median', ...style },
    { label: '95% interval', colour: style.colour, area: BAND_OPACITY },
    ...(plateau.length > 0 ? [{ label: 'Plateau', ...PLATEAU }] : []),
    { label: 'Plain SHA-1', ...PLAIN_STYLE },
  ];
  const emptyNote = canRun(pair) ? 'Not measured yet' : 'Model only: this CPU cannot run it';
  return (
    <ChartFrame
      title={title}
      className="tune-throughput"
      fileName={`throughput-${pairId(pair)}`}
      csv={() => pointRows(points, run)}
      legend={plain ? legend : []}
    >
      <ComposedChart
        {...budgetChart(pair)}
        data={budgetRows(pair, (budget) => ({ ...at(budget) }))}
        aria-label={title}
      >
        <CartesianGrid {...GRID} />
        <XAxis {...budgetAxis(pair.isa)} />
        <YAxis {...speedAxis} />
        {plateau.map(([from, to]) => (
          <ReferenceArea
            key={from}
            x1={from - 0.5}
            x2={to + 0.5}
            ifOverflow="hidden"
            fill={PLATEAU.colour}
            fillOpacity={PLATEAU.area}
          />
        ))}
        {plain && (
          <ReferenceLine y={plain} stroke={PLAIN_STYLE.colour} strokeDasharray={PLAIN_STYLE.dash} />
        )}
        <Tooltip
          {...TOOLTIP}
          filterNull={false}
          content={({ label }) => {
            const point = at(Number(label));
            if (run && point) return <PointTooltip point={point} run={run} />;
            const kernel = kernelId({ ...pair, budget: Number(label) });
            return (
              <TooltipCard title={<code>{kernel}</code>} rows={[['Throughput', 'not timed']]} />
            );
          }}
        />
        <Area
          dataKey="interval"
          connectNulls
          stroke="none"
          fill={style.colour}
          fillOpacity={BAND_OPACITY}
          activeDot={false}
          isAnimationActive={false}
        />
        <Line {...lineProps(style, 2.25)} dataKey="mibPerSec" connectNulls />
        {plain ? (
          <BudgetMarker valueAt={(budget) => at(budget)?.mibPerSec} />
        ) : (
          <EmptyNote text={emptyNote} />
        )}
      </ComposedChart>
    </ChartFrame>
  );
}
