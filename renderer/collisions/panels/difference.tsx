import type { ReactElement } from 'react';
import {
  CartesianGrid,
  LabelList,
  Line,
  LineChart,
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
import { attackIn, blocksAt, differingBits, pageIndices, type Scene } from '../scene.ts';

const TITLE = 'Chaining-value difference';
const STATE_BITS = 160;
const CHANCE = {
  label: 'Unrelated states: 80 bits on average',
  colour: 'var(--ink-muted)',
  dash: '4 4',
};

/** Block k spans k to k + 1 on the axis, so a chaining value sits on the line between two blocks. */
interface Point {
  readonly boundary: number;
  readonly bits: number;
}

/** Against the other file, or for a file alone, against the partner of an attacked block. */
function pointsOf(scene: Scene): Point[] {
  const bits = new Map<number, number>();
  for (const index of pageIndices(scene)) {
    const [own, twin] = blocksAt(scene, index);
    const partner = scene.page.length === 1 ? attackIn(own) : undefined;
    const otherIn = twin?.chainingIn ?? partner?.partnerIn;
    const otherOut = twin?.chainingOut ?? partner?.partnerOut;
    if (!own || !otherIn || !otherOut) continue;
    bits.set(index, differingBits(own.chainingIn, otherIn));
    bits.set(index + 1, differingBits(own.chainingOut, otherOut));
  }
  return Array.from(bits, ([boundary, count]) => ({ boundary, bits: count }));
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
  const highest = Math.max(...points.map(({ bits }) => bits));
  const top = Math.min(STATE_BITS, 20 * Math.ceil((highest * 1.2 + 1) / 20));
  return (
    <ChartFrame
      title={`${TITLE}${alone ? ' from the partner' : ''}${scene.framing === 'blob' ? ' in git' : ''}`}
      fileName="chaining-difference"
      className="collisions-difference"
      legend={top >= STATE_BITS / 2 ? [CHANCE] : []}
      csv={() => [
        ['blocks hashed', 'differing bits'],
        ...points.map(({ boundary, bits }) => [boundary, bits]),
      ]}
    >
      <LineChart data={points} margin={CHART_MARGIN} aria-label={TITLE}>
        <CartesianGrid {...GRID} verticalValues={indices} />
        <XAxis
          {...xAxis('Block (64 bytes each)')}
          height="auto"
          type="number"
          dataKey="boundary"
          domain={[scene.from, scene.from + indices.length]}
          ticks={indices.map((index) => index + 0.5)}
          tickFormatter={(middle: number) => String(Math.floor(middle))}
          tickLine={false}
        />
        <YAxis {...yAxis('Bits, of 160')} width="auto" domain={[0, top]} />
        <ReferenceArea
          x1={scene.block}
          x2={scene.block + 1}
          fill="var(--accent)"
          fillOpacity={0.12}
        />
        <ReferenceLine y={STATE_BITS / 2} stroke={CHANCE.colour} strokeDasharray={CHANCE.dash} />
        <Tooltip
          {...TOOLTIP}
          content={({ payload, label }) => (
            <TooltipCard
              title={label ? `After block ${Number(label) - 1}` : 'At the start'}
              rows={payload.map(({ value }) => ['Differing bits', String(value)])}
            />
          )}
        />
        <Line {...lineProps(seriesStyle(0))} strokeWidth={2.5} dataKey="bits">
          <LabelList
            position="top"
            offset={9}
            className="chart-label"
            formatter={(bits) => bits || ''}
          />
        </Line>
      </LineChart>
    </ChartFrame>
  );
}
