/**
 * What is drawn over a chart. The parts that follow the slider read the selection themselves, so
 * moving it draws them again and not the chart.
 */
import { type ReactElement, type ReactNode, useMemo } from 'react';
import { DefaultZIndexes, usePlotArea, useXAxisScale, useYAxisScale, ZIndexLayer } from 'recharts';
import type { Run } from '../../../engine/runs/schema.ts';
import { predictPlan } from '../../../solver/index.ts';
import { Mark } from '../../kit/index.ts';
import { OWN_PLAN_STYLE } from '../../measurement/index.ts';
import { useBasis } from '../model.ts';
import { type Draft, useEditedDraft } from '../plan/store.ts';
import { useSettings } from '../settings.ts';
import { useSelectedPair, useSelection } from '../shown.ts';

export interface Canvas {
  left: number;
  right: number;
  top: number;
  bottom: number;
  x: (value: number) => number;
  y: (value: number) => number;
}

/** The plot's edges and scales, for drawing on it in plain SVG. Undefined until it has a size. */
export function useCanvas(): Canvas | undefined {
  const [plot, toX, toY] = [usePlotArea(), useXAxisScale(), useYAxisScale()];
  if (!plot || !toX || !toY) return undefined;
  return {
    left: plot.x,
    right: plot.x + plot.width,
    top: plot.y,
    bottom: plot.y + plot.height,
    x: (value) => toX(value) ?? 0,
    y: (value) => toY(value) ?? 0,
  };
}

export function Overlay(props: { className: string; children: ReactNode }): ReactElement {
  return (
    <ZIndexLayer zIndex={DefaultZIndexes.label}>
      <g className={props.className}>{props.children}</g>
    </ZIndexLayer>
  );
}

/** Half the width of the longest label above a plot. */
const LABEL_REACH = 90;

/** A vertical line with its label above the plot, and a ring on it if there is a value to mark. */
export function Marker(props: { at: number; value?: number; label?: string }): ReactElement | null {
  const canvas = useCanvas();
  if (!canvas) return null;
  const { top, bottom, left, right } = canvas;
  const x = canvas.x(props.at);
  if (x < left || x > right) return null;
  const level = props.value === undefined ? undefined : canvas.y(props.value);
  const y = level !== undefined && level >= top && level <= bottom ? level : undefined;
  const line = y === undefined ? `V${bottom}` : `V${Math.max(top, y - 7)}M${x} ${y + 7}V${bottom}`;
  return (
    <Overlay className="tune-marker">
      <path d={`M${x} ${top}${line}`} />
      {y !== undefined && <circle transform={`translate(${x} ${y})`} r={7} />}
      {props.label && (
        <text x={x} y={top - 5} textAnchor={x < left + LABEL_REACH / 2 ? 'start' : 'middle'}>
          {props.label}
        </text>
      )}
    </Overlay>
  );
}

/** Marks the selected budget on a chart whose horizontal axis is the budget. */
export function BudgetMarker(props: {
  valueAt: (budget: number) => number | undefined;
}): ReactElement {
  const { budget } = useSelection();
  return <Marker at={budget} value={props.valueAt(budget)} />;
}

/** The plan being edited and its predicted survival, while its editor is open and its pair is charted. */
export function useDraftOnChart(run: Run | undefined): { draft: Draft; rate: number } | undefined {
  const draft = useEditedDraft();
  const { compress, isa } = useSelectedPair();
  const open = useSettings(({ tab }) => tab === 'own-plan');
  const editing = open && draft?.compress === compress && draft.plan.isa === isa;
  const basis = useBasis(run);
  return useMemo(
    () =>
      editing && draft ? { draft, rate: predictPlan(draft.plan, basis).tailEntry } : undefined,
    [editing, draft, basis],
  );
}

export function OwnMark(props: { at: number; value: number; label: string }): ReactElement | null {
  const canvas = useCanvas();
  if (!canvas) return null;
  const [x, y] = [canvas.x(props.at), Math.max(canvas.y(props.value), canvas.top)];
  return (
    <Overlay className="tune-notes">
      <Mark x={x} y={y} series={OWN_PLAN_STYLE} size={4} />
      <text x={x + 8} y={y - 6} data-strong>
        {props.label}
      </text>
    </Overlay>
  );
}
