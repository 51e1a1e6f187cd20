/** Props that give Recharts' own components the app's look: `<XAxis {...xAxis('Budget')} />`. */
import { Fragment, type ReactElement, type ReactNode } from 'react';

const TEXT = { fill: 'var(--ink-muted)', fontSize: '0.6875rem' };
const AXIS = { stroke: 'var(--line-strong)', tickSize: 4, tick: TEXT };

export const CHART_MARGIN = { top: 8, right: 12, bottom: 2, left: 2 };
export const GRID = { stroke: 'var(--grid)' };
export const TOOLTIP = {
  isAnimationActive: false,
  cursor: { stroke: 'var(--line-strong)', fill: 'var(--ink)', fillOpacity: 0.06 },
  wrapperStyle: { zIndex: 2 },
};

/** The label names the quantity and its unit. */
export function xAxis(value: string) {
  const label = { value, position: 'insideBottom', offset: 2, ...TEXT } as const;
  return { ...AXIS, height: 38, label };
}

export function yAxis(value: string) {
  const label = {
    value,
    angle: -90,
    position: 'insideLeft',
    offset: 6,
    textAnchor: 'middle',
    ...TEXT,
  } as const;
  return { ...AXIS, width: 60, label };
}

/** What a Recharts `Tooltip` returns from its `content`. */
export function TooltipCard(props: {
  title: ReactNode;
  rows: readonly (readonly [label: ReactNode, value: ReactNode])[];
}): ReactElement {
  return (
    <div className="popup chart-tooltip">
      <strong>{props.title}</strong>
      <dl>
        {props.rows.map(([label, value], index) => (
          <Fragment key={index}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
      </dl>
    </div>
  );
}
