/**
 * The main chart's lines, marks and labels. They are plain SVG on the chart's scales, because
 * Recharts' own marks take too long to draw again after every round of a sweep.
 */
import type { ReactElement } from 'react';
import { DefaultZIndexes, usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import type { Point } from '../../../engine/runs/schema.ts';
import { type Isa, ISAS } from '../../../solver/index.ts';
import { Mark } from '../../kit/index.ts';
import { ISA_STYLES } from '../names.ts';
import { placeLabels } from './labels.ts';
import { LEAST_RATE } from './scales.ts';

export const survival = (point: Point): number => Math.max(point.tailEntryPredicted, LEAST_RATE);

/** The points of each ISA come in order of budget. */
export function Curves(props: { points: Point[]; selected: Isa }): ReactElement | null {
  const [plot, toX, toY] = [usePlotArea(), useXAxisScale(), useYAxisScale()];
  if (!plot || !toX || !toY) return null;
  const marks = props.points.map((point) => ({
    ...point,
    x: toX(survival(point)) ?? 0,
    y: toY(point.mibPerSec) ?? 0,
    text: String(point.budget),
  }));
  // Where not all fit, the selected ISA's labels go first, and round budgets before odd ones.
  const importance = ({ isa, budget }: Point): number =>
    (isa === props.selected ? 4 : 0) + Number(budget % 4 === 0) + Number(budget % 2 === 0);
  const labels = placeLabels(
    marks.toSorted((a, b) => importance(b) - importance(a)),
    plot,
  );
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.line}>
      {/* An inner svg clips what the zoom has put below the axis. */}
      <svg {...plot} viewBox={`${plot.x} ${plot.y} ${plot.width} ${plot.height}`}>
        {ISAS.map((isa) => (
          <polyline
            key={isa}
            points={marks.flatMap((mark) => (mark.isa === isa ? [mark.x, mark.y] : [])).join(' ')}
            fill="none"
            stroke={ISA_STYLES[isa].colour}
            strokeWidth={isa === props.selected ? 2 : 1}
          />
        ))}
        {marks.map(({ kernel, isa, x, y }) => (
          <Mark key={kernel} x={x} y={y} series={ISA_STYLES[isa]} data-kernel={kernel} />
        ))}
      </svg>
      <g className="tune-point-labels" textAnchor="middle">
        {labels.map(({ kernel, isa, x, y, text }) => (
          <text key={kernel} x={x} y={y + 3.5} fill={ISA_STYLES[isa].colour}>
            {text}
          </text>
        ))}
      </g>
    </ZIndexLayer>
  );
}
