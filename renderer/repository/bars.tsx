/** The two kinds of bar chart in this view. */
import type { ReactElement } from 'react';
import { Bar, BarChart, LabelList } from 'recharts';
import { formatCount, formatPercent } from '../kit/format.ts';
import { Chart, type FrameProps, seriesStyle } from '../kit/index.ts';

/** `category` says what the bars are of. */
type Common = FrameProps & { category: string };

/** `note` is written at the bar's end. */
type TimeBar = { name: string; seconds: number; note: string };

const BAR = { fill: seriesStyle(0).colour, isAnimationActive: false };
const NOTE = { fill: 'var(--ink)', fontSize: '0.6875rem', width: undefined };
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact' });

export function TimeBars(
  props: Common & { measure: string; bars: TimeBar[]; nameWidth: number },
): ReactElement {
  const { category, measure, bars } = props;
  const [scale, unit] = bars.some(({ seconds }) => seconds >= 1) ? [1, 's'] : [1000, 'ms'];
  const data = bars.map((bar) => ({ ...bar, time: bar.seconds * scale }));
  const csv = () => [[category, 'seconds'], ...bars.map(({ name, seconds }) => [name, seconds])];
  return (
    <Chart
      {...props}
      csv={csv}
      as={BarChart}
      plot={{ data, layout: 'vertical', margin: { right: 96 } }}
      grid={{ horizontal: false }}
      x={{ label: `${measure} (${unit})`, type: 'number' }}
      y={{
        label: category,
        type: 'category',
        dataKey: 'name',
        width: props.nameWidth,
        interval: 0,
      }}
    >
      <Bar {...BAR} dataKey="time" maxBarSize={18} minPointSize={1}>
        <LabelList {...NOTE} dataKey="note" position="right" />
      </Bar>
    </Chart>
  );
}

/** `counts[n]` is the number of objects whose value is n bits wide. */
export function Histogram(
  props: Common & { counts: number[]; format: (value: number) => string },
): ReactElement {
  const { category, counts, format } = props;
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
    <Chart<(typeof data)[number]>
      {...props}
      csv={csv}
      as={BarChart}
      plot={{ data, barCategoryGap: 1, margin: { right: 12 } }}
      grid={{ vertical: false }}
      x={{ label: category, dataKey: 'name', interval: 'equidistantPreserveStart' }}
      y={{
        label: 'Objects',
        allowDecimals: false,
        tickFormatter: (count: number) => COMPACT.format(count),
      }}
      tooltip={({ range, objects }) => ({
        title: range,
        rows: [
          ['Objects', formatCount(objects)],
          ['Share', formatPercent(objects / total)],
        ],
      })}
    >
      <Bar {...BAR} dataKey="objects" maxBarSize={56} />
    </Chart>
  );
}
