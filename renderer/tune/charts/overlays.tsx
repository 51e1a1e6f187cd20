/**
 * What is drawn over a chart. The parts that follow the slider read the selection themselves, so
 * moving it draws them again and not the chart.
 */
import type { ReactElement } from 'react';
import { DefaultZIndexes, usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import { useSelection } from '../selection.ts';

/** A vertical line, and a ring on it if there is a value to mark. */
export function Marker(props: { at: number; value?: number; label?: string }): ReactElement | null {
  const plot = usePlotArea();
  const x = useXAxisScale()?.(props.at);
  const yScale = useYAxisScale();
  if (!plot || x === undefined) return null;
  const bottom = plot.y + plot.height;
  const level = props.value === undefined ? undefined : yScale?.(props.value);
  const y = level !== undefined && level <= bottom ? level : undefined;
  const onLeft = x > plot.x + plot.width * 0.7;
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label}>
      <g className="tune-marker">
        <path d={`M${x} ${y === undefined ? plot.y : y + 7}V${bottom}`} />
        {y !== undefined && <circle transform={`translate(${x} ${y})`} r={7} />}
        {props.label && (
          <text x={x + (onLeft ? -6 : 6)} y={bottom - 7} textAnchor={onLeft ? 'end' : 'start'}>
            {props.label}
          </text>
        )}
      </g>
    </ZIndexLayer>
  );
}

/** Marks the selected budget on a chart whose horizontal axis is the budget. */
export function BudgetMarker(props: {
  valueAt: (budget: number) => number | undefined;
}): ReactElement {
  const { budget } = useSelection();
  return <Marker at={budget} value={props.valueAt(budget)} />;
}

/** Says why a plot is empty. */
export function EmptyNote({ text }: { text: string }): ReactElement | null {
  const plot = usePlotArea();
  if (!plot) return null;
  return (
    <text
      className="tune-empty-note"
      x={plot.x + plot.width / 2}
      y={plot.y + plot.height / 2}
      textAnchor="middle"
    >
      {text}
    </text>
  );
}
