/** The two kinds of bar chart in this view. */
import type { ComponentProps, ReactElement } from 'react';
import { Bar, BarChart, CartesianGrid, LabelList, Tooltip, XAxis, YAxis } from 'recharts';
import {
  CHART_MARGIN,
  ChartFrame,
  formatCount,
  formatPercent,
  GRID,
  seriesStyle,
  TOOLTIP,
  TooltipCard,
  xAxis,
  yAxis,
} from '../kit/index.ts';

type Common = Omit<ComponentProps<typeof ChartFrame>, 'csv' | 'children'> & {
  /** What the bars are of. */
  category: string;
};

/** `note` is written at the bar's end. */
type TimeBar = { name: string; seconds: number; note: string };

const BAR = { fill: seriesStyle(0).colour, isAnimationActive: false };
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact' });

export function TimeBars(
  props: Common & { measure: string; bars: TimeBar[]; nameWidth: number },
): ReactElement {
  const { title, category, measure, bars } = props;
  const [scale, unit] = bars.some(({ seconds }) => seconds >= 1) ? [1, 's'] : [1000, 'ms'];
  const data = bars.map((bar) => ({ ...bar, time: bar.seconds * scale }));
  const csv = () => [[category, 'seconds'], ...bars.map(({ name, seconds }) => [name, seconds])];
  return (
    <ChartFrame {...props} csv={csv}>
      <BarChart
        data={data}
        layout="vertical"
        margin={{ ...CHART_MARGIN, right: 96 }}
        aria-label={title}
      >
        <CartesianGrid {...GRID} horizontal={false} />
        <XAxis {...xAxis(`${measure} (${unit})`)} type="number" />
        <YAxis
          {...yAxis(category)}
          type="category"
          dataKey="name"
          width={props.nameWidth}
          interval={0}
        />
        <Bar {...BAR} dataKey="time" maxBarSize={18} minPointSize={1}>
          <LabelList
            dataKey="note"
            position="right"
            fill="var(--ink)"
            fontSize="0.6875rem"
            width={undefined}
          />
        </Bar>
      </BarChart>
    </ChartFrame>
  );
}

/** `counts[n]` is the number of objects whose value is n bits wide. */
export function Histogram(
  props: Common & { counts: number[]; format: (value: number) => string },
): ReactElement {
  const { title, category, counts, format } = props;
  const total = counts.reduce((sum, count) => sum + count);
  const data = counts
    .map((objects, bits) => {
      const [from, to] = [Math.floor(2 ** (bits - 1)), 2 ** bits - 1];
      const range = from === to ? format(from) : `${format(from)} to under ${format(to + 1)}`;
      return { name: format(from), range, from, to, objects };
    })
    .slice(counts.findIndex(Boolean), counts.findLastIndex(Boolean) + 1);
  const csv = () => [
    ['from', 'to', 'objects'],
    ...data.map(({ from, to, objects }) => [from, to, objects]),
  ];
  return (
    <ChartFrame {...props} csv={csv}>
      <BarChart data={data} margin={CHART_MARGIN} barCategoryGap={1} aria-label={title}>
        <CartesianGrid {...GRID} vertical={false} />
        <XAxis {...xAxis(category)} dataKey="name" interval="equidistantPreserveStart" />
        <YAxis
          {...yAxis('Objects')}
          allowDecimals={false}
          tickFormatter={(count: number) => COMPACT.format(count)}
        />
        <Tooltip
          {...TOOLTIP}
          content={({ label }) => {
            const { range, objects = 0 } = data.find(({ name }) => name === label) ?? {};
            const rows = [
              ['Objects', formatCount(objects)],
              ['Share', formatPercent(objects / total)],
            ] as const;
            return <TooltipCard title={range} rows={rows} />;
          }}
        />
        <Bar {...BAR} dataKey="objects" maxBarSize={56} />
      </BarChart>
    </ChartFrame>
  );
}
