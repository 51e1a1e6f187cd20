/** What every chart has: a frame, a grid, two labelled axes, a tooltip and the names of its lines. */
import { type ComponentProps, Fragment, type ReactElement, type ReactNode } from 'react';
import * as Recharts from 'recharts';
import type { CsvRows } from '../save.ts';
import { Frame, type FrameProps } from './frame.tsx';
import { type LineName, LineNames, widthOfNames } from './line-names.tsx';
import { Overlay } from './overlay.tsx';

const TEXT = { fill: 'var(--ink-muted)', fontSize: '0.6875rem' };
const AXIS = { stroke: 'var(--line-strong)', tickSize: 4, tick: TEXT };
const X_LABEL = { ...TEXT, position: 'insideBottom', offset: 2 } as const;
const Y_LABEL = { ...TEXT, position: 'insideLeft', offset: 6, textAnchor: 'middle' } as const;
const CURSOR = { stroke: 'var(--line-strong)', fill: 'var(--ink)', fillOpacity: 0.06 };

/** An axis, whose label names the quantity and its unit. SVG's `values` and `format` are left out, for `LinesChart` to define. */
type Axis<Props> = Omit<Props, 'label' | 'values' | 'format'> & { label: string };

export interface Tooltip {
  title: ReactNode;
  /** A row with no value is left out. */
  rows: [label: ReactNode, value: ReactNode][];
}

/** Its children are Recharts' marks, such as `Line` and `Bar`. */
export interface ChartProps<Row> extends FrameProps {
  csv: () => CsvRows;
  /** The kind of Recharts chart, if not `ComposedChart`, and its props. */
  as?: typeof Recharts.ComposedChart;
  plot?: ComponentProps<typeof Recharts.ComposedChart>;
  grid?: Recharts.CartesianGridProps;
  x: Axis<Recharts.XAxisProps>;
  y: Axis<Recharts.YAxisProps>;
  names?: LineName[];
  /** Level lines, which are drawn as well as named. */
  levels?: LineName[];
  tooltip?: (row: Row) => Tooltip;
  noCursor?: boolean;
  /** Plain SVG, drawn over the marks with `useCanvas`. */
  overlay?: ReactNode;
}

function TooltipCard({ title, rows }: Tooltip): ReactElement {
  const known = rows.filter(([, value]) => Boolean(value));
  return (
    <div className="popup chart-tooltip nowrap">
      <strong>{title}</strong>
      <dl className="pairs figures">
        {known.map(([label, value], index) => (
          <Fragment key={index}>
            <dt className="small muted">{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    </div>
  );
}

export function Chart<Row>(props: ChartProps<Row>): ReactElement {
  const { as: Plot = Recharts.ComposedChart, plot, x, y, levels = [], tooltip } = props;
  const names = [...(props.names ?? []), ...levels];
  const margin = { top: 8, right: widthOfNames(names), bottom: 2, left: 2, ...plot?.margin };
  return (
    <Frame {...props}>
      <Recharts.ResponsiveContainer>
        <Plot {...plot} margin={margin} aria-label={props.title}>
          <Recharts.CartesianGrid stroke="var(--grid)" {...props.grid} />
          <Recharts.XAxis {...AXIS} height={38} {...x} label={{ ...X_LABEL, value: x.label }} />
          <Recharts.YAxis {...AXIS} {...y} label={{ ...Y_LABEL, angle: -90, value: y.label }} />
          {tooltip && (
            <Recharts.Tooltip
              isAnimationActive={false}
              cursor={!props.noCursor && CURSOR}
              wrapperStyle={{ zIndex: 2 }}
              content={({ payload: [item] }) => item && TooltipCard(tooltip(item.payload as Row))}
            />
          )}
          {props.children}
          {levels.map(({ value, style: { colour, dash } }, index) => (
            <Recharts.ReferenceLine key={index} y={value} stroke={colour} strokeDasharray={dash} />
          ))}
          <Overlay>
            <LineNames names={names} />
            {props.overlay}
          </Overlay>
        </Plot>
      </Recharts.ResponsiveContainer>
    </Frame>
  );
}
