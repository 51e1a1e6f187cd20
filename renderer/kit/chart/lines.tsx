/** A chart of named lines. Its names, its tooltip and its CSV file all come from the same series. */
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { CartesianGrid, ComposedChart, Line, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { ChartFrame } from './frame.tsx';
import { type LineName, LineNames, marginFor } from './line-names.tsx';
import { GRID, TOOLTIP, TooltipCard } from './parts.tsx';
import { lineProps, type SeriesStyle, Swatch } from './series.tsx';

export interface Series {
  label: string;
  style: SeriesStyle;
  at: (x: number) => number | undefined;
}

interface Props extends Omit<ComponentProps<typeof ChartFrame>, 'csv' | 'children'> {
  series: Series[];
  levels?: LineName[];
  /** `name` heads the first column of the CSV file, and `title` the tooltip. */
  x: {
    values: number[];
    /** Where the grid's upright lines go, if not at the ticks. */
    rules?: number[];
    name: string;
    title: (x: number) => string;
    axis: ComponentProps<typeof XAxis>;
  };
  /** The vertical axis. A value under `least` is drawn at `least`. */
  y: {
    format: (y: number) => string;

    least?: number;
    axis: ComponentProps<typeof YAxis>;
  };
  chart?: ComponentProps<typeof ComposedChart>;
  markSize?: number;
  /** For a chart whose title says what its one line is. */
  unnamed?: boolean;
  /** Drawn over the lines. */
  children?: ReactNode;
}

export function LinesChart({ series, levels = [], x, y, children, ...props }: Props): ReactElement {
  const drawn = (value: number | undefined) =>
    value === undefined ? value : Math.max(value, y.least ?? 0);
  const all = [...series, ...levels.map((level) => ({ ...level, at: () => level.value }))];
  const names = all.flatMap(({ label, style, at }) => {
    const value = drawn(x.values.map((each) => at(each)).findLast((each) => each !== undefined));
    return value === undefined || props.unnamed ? [] : { label, style, value };
  });
  // The CSV file holds each value as the tooltip rounds it, and a percentage as a fraction.
  const saved = (value: number): number =>
    Number(y.format(value).replaceAll(',', '').replace('%', 'e-2'));
  const csv = () => [
    [x.name, ...all.map(({ label }) => label)],
    ...x.values.map((each) => [
      each,
      ...all.map(({ at }) => at(each)).map((value) => value && saved(value)),
    ]),
  ];
  const tooltip = (place: number): ReactElement => {
    const rows = series.flatMap(({ label, style, at }) => {
      const name = (
        <>
          <Swatch series={style} /> {label}
        </>
      );
      return at(place) === undefined ? [] : [[name, y.format(at(place)!)] as const];
    });
    return <TooltipCard title={x.title(place)} rows={rows} />;
  };
  return (
    <ChartFrame {...props} csv={csv}>
      <ComposedChart
        {...props.chart}
        data={x.values.map((at) => ({ at }))}
        margin={marginFor(names)}
        aria-label={props.title}
      >
        <CartesianGrid {...GRID} verticalValues={x.rules} />
        <XAxis type="number" domain={['dataMin', 'dataMax']} {...x.axis} dataKey="at" />
        <YAxis {...y.axis} />
        <Tooltip
          {...TOOLTIP}
          content={({ label }) => label !== undefined && tooltip(Number(label))}
        />
        {series.map(({ style, at }, index) => (
          <Line
            key={index}
            {...lineProps(style, props.markSize)}
            dataKey={(row: { at: number }) => drawn(at(row.at))}
            connectNulls
          />
        ))}
        {levels.map(({ label, value, style }) => (
          <ReferenceLine key={label} y={value} stroke={style.colour} strokeDasharray={style.dash} />
        ))}
        <LineNames names={names} />
        {children}
      </ComposedChart>
    </ChartFrame>
  );
}
