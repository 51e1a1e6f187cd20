/** A chart of named lines. Its names, its tooltip and its CSV file all come from the same series. */
import type { ReactElement } from 'react';
import { type DotItemDotProps, Line } from 'recharts';
import { asShown } from '../format.ts';
import { Chart, type ChartProps, type Tooltip } from './chart.tsx';
import { Mark, type SeriesStyle, Swatch } from './series.tsx';

export interface Series {
  label: string;
  style: SeriesStyle;
  at: (x: number) => number | undefined;
}

type Row = { at: number };

interface Props extends Omit<ChartProps<Row>, 'csv' | 'tooltip'> {
  series: Series[];
  /** `name` heads the first column of the CSV file, and `title` the tooltip. */
  x: ChartProps<Row>['x'] & { values: number[]; name: string; title: (x: number) => string };
  /** A value under `least` is drawn at `least`. */
  y: ChartProps<Row>['y'] & { format: (y: number) => string; least?: number };
  markSize?: number;
}

function dotOf(style: SeriesStyle, size: number) {
  return ({ cx = NaN, cy = NaN, index }: Pick<DotItemDotProps, 'cx' | 'cy' | 'index'>) =>
    Number.isFinite(cy) && <Mark key={index} x={cx} y={cy} series={style} size={size} />;
}

export function LinesChart({ series, markSize = 3, children, ...props }: Props): ReactElement {
  const { values, name, title, ...x } = props.x;
  const { format, least = 0, ...y } = props.y;
  const drawn = (value: number | undefined) =>
    value === undefined ? value : Math.max(value, least);
  const names = series.flatMap(({ label, style, at }) => {
    const value = drawn(values.map((each) => at(each)).findLast((each) => each !== undefined));
    return value === undefined ? [] : { label, style, value };
  });
  const columns = [...series, ...(props.levels ?? []).map((it) => ({ ...it, at: () => it.value }))];
  const csv = () => [
    [name, ...columns.map(({ label }) => label)],
    ...values.map((each) => [each, ...columns.map(({ at }) => asShown(at(each), format))]),
  ];
  const tooltip = (row: Row): Tooltip => ({
    title: title(row.at),
    rows: series.map(({ label, style, at }) => [
      <Swatch key={label} series={style} label={label} />,
      at(row.at) !== undefined && format(at(row.at)!),
    ]),
  });
  return (
    <Chart
      {...props}
      names={props.names ?? names}
      csv={csv}
      tooltip={tooltip}
      plot={{ ...props.plot, data: values.map((at) => ({ at })) }}
      x={{ type: 'number', domain: ['dataMin', 'dataMax'], ...x, dataKey: 'at' }}
      y={y}
    >
      {series.map(({ style, at }, index) => (
        <Line
          key={index}
          dataKey={(row: Row) => drawn(at(row.at))}
          stroke={style.colour}
          strokeWidth={style.dash === 'none' ? 0 : 1.5}
          strokeDasharray={style.dash}
          dot={style.shape ? dotOf(style, markSize) : false}
          activeDot={dotOf(style, markSize * 1.5)}
          isAnimationActive={false}
          connectNulls
        />
      ))}
      {children}
    </Chart>
  );
}
