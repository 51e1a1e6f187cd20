/** Names written where their lines end, in the chart's right margin. */
import type { ReactElement } from 'react';
import { spread } from './labels.ts';
import { useCanvas } from './overlay.tsx';
import { Mark, type SeriesStyle } from './series.tsx';

export interface LineName {
  label: string;
  style: SeriesStyle;
  /** The line's last value. */
  value: number;
  strong?: boolean;
}

const LINE_HEIGHT = 13;
const INDENT = 22;
const MOST_LETTERS = 31;

const ruler = document.createElement('canvas').getContext('2d')!;

/** Shortens a long name by cutting out its middle, since its end may be what tells it from another. */
const shortened = (label: string): string =>
  label.length > MOST_LETTERS ? `${label.slice(0, 15)}…${label.slice(16 - MOST_LETTERS)}` : label;

/** The margin that has room for these names. */
export function widthOfNames(names: LineName[]): number {
  ruler.font = `500 0.6875rem ${getComputedStyle(document.body).fontFamily}`;
  const widths = names.map(({ label }) => ruler.measureText(shortened(label)).width);
  return Math.ceil(INDENT + 1.04 * Math.max(0, ...widths));
}

export function LineNames({ names }: { names: LineName[] }): ReactElement {
  const { top, bottom, right, y } = useCanvas();
  const ends = names.map(({ value }) => Math.max(top, Math.min(y(value), bottom)));
  const heights = spread(ends, LINE_HEIGHT, top, bottom - LINE_HEIGHT / 4);
  return (
    <g className="chart-names">
      {names.map(({ label, style, strong }, at) => (
        <g key={at} transform={`translate(${right} ${heights[at]})`}>
          <path d={`M1 ${ends[at]! - heights[at]!}L9 0h8`} fill="none" stroke={style.colour} />
          {style.shape && <Mark x={14} y={0} series={style} />}
          <text x={INDENT - 1} y={3.75} data-strong={strong || undefined}>
            {shortened(label)}
          </text>
        </g>
      ))}
    </g>
  );
}
