/** What marks the selection on a chart. It reads the selection itself, so the slider draws it again and not the chart. */
import { type ReactElement, useMemo } from 'react';
import { useCanvas } from '../../kit/index.ts';
import { useOwnPlans } from '../plan/store.ts';
import { useSettings } from '../settings.ts';
import { useSelection, useShown } from '../shown.ts';

/** A label this near to the plot's left edge starts at its line, since it would not fit centred. */
const LABEL_REACH = 45;
const RING = 7;

/** A vertical line with its label above the plot, and a ring on it if there is a value to mark. */
export function Marker(props: { at: number; value?: number; label?: string }): ReactElement | null {
  const { top, bottom, left, right, ...to } = useCanvas();
  const x = to.x(props.at);
  const y = props.value === undefined ? NaN : to.y(props.value);
  if (x < left || x > right) return null;
  const ringed = y >= top && y <= bottom;
  const gap = ringed ? `V${Math.max(top, y - RING)}M${x} ${y + RING}` : '';
  return (
    <g className="tune-marker" fill="none" stroke="var(--ink)">
      <path d={`M${x} ${top}${gap}V${bottom}`} strokeOpacity={0.35} />
      {ringed && <circle transform={`translate(${x} ${y})`} r={RING} strokeWidth={1.5} />}
      <text x={x} y={top - 5} textAnchor={x < left + LABEL_REACH ? 'start' : 'middle'} data-strong>
        {props.label}
      </text>
    </g>
  );
}

export function BudgetMarker(props: { at: (budget: number) => number | undefined }): ReactElement {
  const { budget } = useSelection();
  return <Marker at={budget} value={props.at(budget)} />;
}

/** The plan being edited, with its predicted survival, while its editor is open and its pair is charted. */
export function useDraftOnChart() {
  const { draft } = useOwnPlans();
  const { pair, model } = useShown();
  const open = useSettings(({ tab }) => tab === 'own-plan');
  const charted = open && draft?.compress === pair.compress && draft.plan.isa === pair.isa;
  return useMemo(
    () => (charted ? { ...draft, survival: model.survivalOf(draft.plan) } : undefined),
    [charted, draft, model],
  );
}
