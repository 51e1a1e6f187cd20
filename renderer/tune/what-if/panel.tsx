import type { ReactElement } from 'react';
import { MAX_LANES, type ModelPoint, shippedCurve } from '../../../solver/index.ts';
import {
  Badge,
  formatPercent,
  GLOSSARY,
  Segmented,
  type SeriesStyle,
  Slider,
  Swatch,
  Table,
  Term,
} from '../../kit/index.ts';
import { ISA_NAMES, ISA_STYLES, TERMS } from '../names.ts';
import { useSelection } from '../selection.ts';
import { type Settings, useSettings } from '../settings.ts';
import { type Curve, useSolver, useWantedSearch, useWhatIfCurves } from './curves.ts';

/** A tail entry near the floor. The budget that reaches it compares whole curves. */
const GOAL = 0.06;

interface Row {
  label: string;
  style: SeriesStyle;
  tailEntry: number | undefined;
  /** The tail entry of the step before. */
  before?: number;
  points: readonly ModelPoint[];
}

function change(part: Partial<Settings['whatIf']>): void {
  useSettings.setState(({ whatIf }) => ({ whatIf: { ...whatIf, ...part } }));
}

/** A curve that has ended holds every condition, and stays at its last value. */
function tailEntryAt({ points, done }: Curve, budget: number): number | undefined {
  return (points[budget] ?? (done ? points.at(-1) : undefined))?.tailEntry;
}

function gain({ tailEntry, before }: Row): string {
  if (tailEntry === undefined || before === undefined) return '';
  const points = (tailEntry - before) * 100;
  return `${points > 0.005 ? '+' : points < -0.005 ? '−' : ''}${Math.abs(points).toFixed(2)}`;
}

export function WhatIfPanel(): ReactElement {
  const { lanes, shape, effort } = useWantedSearch();
  const { isa, budget } = useSelection();
  const { paused } = useSolver();
  const curves = useWhatIfCurves();
  const rates = curves.map((curve) => tailEntryAt(curve, budget));
  const rows: Row[] = [
    ...curves.map((curve, index) => ({
      ...curve,
      tailEntry: rates[index],
      before: rates[index - 1],
    })),
    {
      label: `Shipped ${ISA_NAMES[isa]}`,
      style: { colour: ISA_STYLES[isa].colour },
      tailEntry: shippedCurve(isa)[budget]?.tailEntry,
      points: shippedCurve(isa),
    },
  ];
  const solving = paused ? 'The solver waits for the running job.' : 'Solving…';
  return (
    <>
      <p className="muted">
        <Badge>model only</Badge> Runs the solver for a vector unit or a search of your choice, and
        lays its curves over the shipped one. Nothing here is compiled or timed.
      </p>
      <Slider
        label="Lanes"
        min={1}
        max={MAX_LANES}
        value={lanes}
        onChange={(value) => change({ lanes: value })}
      />
      <Segmented
        label={<Term meaning={TERMS.shape}>Group shape</Term>}
        choices={[
          { value: 'shared-bits', label: 'Shared bits' },
          { value: 'per-lane-bits', label: 'Per-lane bits' },
        ]}
        value={shape}
        onChange={(value) => change({ shape: value })}
      />
      <Segmented
        label={<Term meaning={TERMS.search}>Search</Term>}
        choices={[
          { value: 'greedy', label: 'Greedy' },
          { value: 'quick', label: 'Local' },
          { value: 'thorough', label: 'Local, thorough' },
        ]}
        value={effort}
        onChange={(value) => change({ effort: value })}
      />
      <Table
        label="What each step buys"
        rows={rows}
        columns={[
          {
            header: `At budget ${budget}`,
            cell: ({ label, style }) => (
              <>
                <Swatch series={style} /> {label}
              </>
            ),
          },
          {
            header: <Term meaning={GLOSSARY.tailEntry}>Tail entry</Term>,
            cell: ({ tailEntry }) => (tailEntry === undefined ? '…' : formatPercent(tailEntry, 2)),
            numeric: true,
          },
          { header: <Term meaning={TERMS.change}>Change</Term>, cell: gain, numeric: true },
          {
            header: <Term meaning={TERMS.goal}>To {formatPercent(GOAL, 0)}</Term>,
            cell: ({ points }) => points.find(({ tailEntry }) => tailEntry <= GOAL)?.budget ?? '–',
            numeric: true,
          },
        ]}
      />
      <output className="muted small">{curves.every(({ done }) => done) ? '' : solving}</output>
    </>
  );
}
