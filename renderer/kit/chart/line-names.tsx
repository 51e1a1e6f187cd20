/** Names written where their lines end, in the chart's right margin. */
import type { ReactElement } from 'react';
import { DefaultZIndexes, usePlotArea, useYAxisScale, ZIndexLayer } from 'recharts';
import { spread } from './labels.ts';
import { CHART_MARGIN } from './parts.tsx';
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

/** A chart's margin, with room for these names. */
export function marginFor(names: readonly Pick<LineName, 'label'>[]): typeof CHART_MARGIN {
  ruler.font = `500 0.6875rem ${getComputedStyle(document.body).fontFamily}`;
  const widths = names.map(({ label }) => ruler.measureText(shortened(label)).width);
  return { ...CHART_MARGIN, right: Math.ceil(INDENT + 1.04 * Math.max(0, ...widths)) };
}

export function LineNames({ names }: { names: readonly LineName[] }): ReactElement | null {
  const [plot, toY] = [usePlotArea(), useYAxisScale()];
  if (!plot || !toY) return null;
  const [left, bottom] = [plot.x + plot.width, plot.y + plot.height];
  const ends = names.map(({ value }) => Math.max(plot.y, Math.min(toY(value) ?? bottom, bottom)));
  const heights = spread(ends, LINE_HEIGHT, plot.y, bottom - LINE_HEIGHT / 4);
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label}>
      <g className="chart-names">
        {names.map(({ label, style, strong }, index) => {
          const y = heights[index]!;
          return (
            <g key={index}>
              <path d={`M${left + 1} ${ends[index]}L${left + 9} ${y}h8`} stroke={style.colour} />
              {style.shape && <Mark x={left + 14} y={y} series={style} />}
              <text x={left + INDENT - 1} y={y + 3.75} data-strong={strong || undefined}>
                {shortened(label)}
              </text>
            </g>
          );
        })}
      </g>
    </ZIndexLayer>
  );
}
