import type { ReactElement } from 'react';
import {
  Area,
  CartesianGrid,
  ComposedChart,
  LabelList,
  Line,
  ReferenceArea,
  ReferenceLine,
  Tooltip,
  XAxis,
  YAxis,
} from 'recharts';
import {
  CHART_MARGIN,
  ChartFrame,
  GRID,
  lineProps,
  Panel,
  seriesStyle,
  TOOLTIP,
  TooltipCard,
  xAxis,
  yAxis,
} from '../../kit/index.ts';
import { distanceAt } from '../facts.ts';
import { pageIndices, type Scene } from '../scene.ts';

const TITLE = 'Chaining-value difference';
const STATE_BITS = 160;
const CHANCE = {
  value: 'unrelated states',
  position: 'insideBottomRight',
  className: 'chart-label',
} as const;

/** Block k spans k to k + 1 on the axis, so a chaining value sits on the line between two blocks. */
interface Point {
  readonly boundary: number;
  readonly bits: number;
}

function pointsOf(scene: Scene): Point[] {
  const bits = new Map<number, number>();
  for (const index of pageIndices(scene)) {
    distanceAt(scene, index)?.forEach((count, after) => bits.set(index + after, count));
  }
  return Array.from(bits, ([boundary, count]) => ({ boundary, bits: count }));
}

/** What a block does to the difference, where that is worth a word on the chart. */
function changeIn([before, after]: readonly number[] = []): string | undefined {
  if (before === 0 && after) return 'opens';
  return before && after === 0 ? 'cancels' : undefined;
}

export function DifferencePanel({ scene }: { scene: Scene }): ReactElement {
  const points = pointsOf(scene);
  const indices = pageIndices(scene);
  const alone = scene.page.length === 1;
  if (points.length === 0) {
    return (
      <Panel title={TITLE} className="collisions-difference">
        <p className="collisions-note">
          {alone
            ? 'This chart needs a second file, or an attacked block and its partner.'
            : 'One file has ended before these blocks.'}
        </p>
      </Panel>
    );
  }
  // Once the states are equal for good, a few blocks are enough to show it.
  const lastApart = points.findLast(({ bits }) => bits > 0)?.boundary ?? Infinity;
  const end = Math.min(scene.from + indices.length, Math.max(lastApart, scene.block) + 3);
  const narrow = scene.step === 'difference' && end - scene.from <= 8;
  const highest = Math.max(...points.map(({ bits }) => bits));
  const top = Math.min(STATE_BITS, 20 * Math.ceil((highest * 1.2 + 1) / 20));
  return (
    <ChartFrame
      title={`${TITLE}${alone ? ' from the partner' : ''}${scene.framing === 'blob' ? ' in git' : ''}`}
      fileName="chaining-difference"
      className="collisions-difference"
      csv={() => [
        ['blocks hashed', 'differing bits'],
        ...points.map(({ boundary, bits }) => [boundary, bits]),
      ]}
    >
      <ComposedChart
        data={points.filter(({ boundary }) => boundary <= end)}
        margin={CHART_MARGIN}
        aria-label={TITLE}
      >
        <CartesianGrid {...GRID} verticalValues={indices} />
        <XAxis
          {...xAxis('Block (64 bytes each)')}
          height="auto"
          type="number"
          dataKey="boundary"
          domain={[scene.from, end]}
          ticks={indices.filter((index) => index < end).map((index) => index + 0.5)}
          tickFormatter={(middle: number) => String(Math.floor(middle))}
          tickLine={false}
        />
        <YAxis {...yAxis('Bits, of 160')} width="auto" domain={[0, top]} />
        <ReferenceArea
          x1={scene.block}
          x2={scene.block + 1}
          fill="var(--accent)"
          fillOpacity={0.08}
        />
        {narrow &&
          indices.map((index) => {
            const change = changeIn(distanceAt(scene, index));
            const label = {
              value: change,
              position: 'insideTop',
              className: 'chart-label',
            } as const;
            return (
              change && (
                <ReferenceArea key={index} x1={index} x2={index + 1} fill="none" label={label} />
              )
            );
          })}
        <ReferenceLine
          y={STATE_BITS / 2}
          stroke="var(--ink-muted)"
          strokeDasharray="4 4"
          label={CHANCE}
        />
        <Tooltip
          {...TOOLTIP}
          content={({ payload, label }) => (
            <TooltipCard
              title={label ? `After block ${Number(label) - 1}` : 'At the start'}
              rows={payload.slice(-1).map(({ value }) => ['Differing bits', String(value)])}
            />
          )}
        />
        <Area
          dataKey="bits"
          stroke="none"
          fill="var(--series-1)"
          fillOpacity={0.18}
          tooltipType="none"
          activeDot={false}
          isAnimationActive={false}
        />
        <Line {...lineProps(seriesStyle(0))} strokeWidth={2.5} dataKey="bits">
          <LabelList
            position="top"
            offset={9}
            className="chart-label"
            formatter={(bits) => bits || ''}
          />
        </Line>
      </ComposedChart>
    </ChartFrame>
  );
}
