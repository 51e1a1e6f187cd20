import { Pencil } from 'lucide-react';
import type { ReactElement } from 'react';
import {
  type Compress,
  isasWithLanes,
  MAX_LANES,
  type ModelPoint,
  type Plan,
} from '../../../solver/index.ts';
import {
  Badge,
  Button,
  formatChange,
  formatPercent,
  GLOSSARY,
  numeric,
  plural,
  Segmented,
  type SeriesStyle,
  Slider,
  Swatch,
  Table,
  Term,
} from '../../kit/index.ts';
import { ISA_NAMES, pairStyle } from '../../measurement/index.ts';
import { budgetsOf, canRun } from '../kernels.ts';
import { floorOf, predicted } from '../model.ts';
import { compressFor } from '../plan/actions.ts';
import { editPlan } from '../plan/store.ts';
import { type Settings, useSettings } from '../settings.ts';
import { useRun, useSelection } from '../shown.ts';
import { SURVIVAL, TERMS } from '../terms.ts';
import { type Curve, useSolver, useWantedSearch, useWhatIfCurves } from './curves.ts';

/** Survival within this factor of the floor counts as near it. Curves are compared by the budget at which they get there. */
const NEAR_FLOOR = 1.25;

interface Row {
  label: string;
  style: SeriesStyle;
  tailEntry: number | undefined;
  /** The tail entry of the row before. */
  before?: number;
  points: readonly ModelPoint[];
}

function change(part: Partial<Settings['whatIf']>): void {
  useSettings.setState(({ whatIf }) => ({ whatIf: { ...whatIf, ...part } }));
}

/** A curve that has ended holds every condition, and stays at its last value. */
function pointAt({ points, done }: Curve, budget: number): Curve['points'][number] | undefined {
  return points[budget] ?? (done ? points.at(-1) : undefined);
}

/** Hands a solved plan to the editor, for an ISA with its lanes if there is one. */
function adopt(plan: Plan, wanted: Compress): void {
  const pairs = isasWithLanes(plan.lanes).map((isa) => ({
    isa,
    compress: compressFor(isa, wanted),
  }));
  const pair = pairs.find(canRun) ?? pairs[0];
  editPlan({
    origin: `the what-if for ${plural(plan.lanes, 'lane')}`,
    compress: pair?.compress ?? wanted,
    plan: { ...plan, isa: pair?.isa },
  });
}

function gain({ tailEntry, before }: Row): string {
  return tailEntry === undefined || before === undefined ? '' : formatChange(tailEntry - before, 2);
}

export function WhatIfPanel(): ReactElement {
  const { lanes, shape, effort } = useWantedSearch();
  const selection = useSelection();
  const { isa, compress, budget } = selection;
  const run = useRun();
  // The goal is rounded up to a whole percent, as its column shows it.
  const goal = Math.max(1, Math.ceil(100 * floorOf(run) * NEAR_FLOOR)) / 100;
  const { paused } = useSolver();
  const curves = useWhatIfCurves();
  const rates = curves.map((curve) => pointAt(curve, budget)?.tailEntry);
  const wanted = curves.map((curve) => pointAt(curve, budget)?.plan).at(-1);
  const rows: Row[] = [
    ...curves.map((curve, index) => ({
      ...curve,
      tailEntry: rates[index],
      before: rates[index - 1],
    })),
    {
      label: `Shipped ${ISA_NAMES[isa]}`,
      style: { colour: pairStyle(selection).colour },
      tailEntry: predicted(selection, run).tailEntry,
      points: budgetsOf(selection).map((at) => ({
        budget: at,
        ...predicted({ isa, budget: at }, run),
      })),
    },
  ];
  const solving = paused ? 'The solver waits for the running job.' : 'Solving…';
  return (
    <>
      <p className="muted">
        <Badge>model only</Badge> Runs the solver for a vector unit or a search of your choice, and
        lays its curves over the shipped one.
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
        choices={{ 'shared-bits': 'Shared bits', 'per-lane-bits': 'Per-lane bits' }}
        value={shape}
        onChange={(value) => change({ shape: value })}
      />
      <Segmented
        label={<Term meaning={TERMS.search}>Search</Term>}
        choices={{ greedy: 'Greedy', quick: 'Local', thorough: 'Local, thorough' }}
        value={effort}
        onChange={(value) => change({ effort: value })}
      />
      <Table<Row>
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
          numeric(
            <Term meaning={`${SURVIVAL}. ${GLOSSARY.tailEntry}`}>Survival</Term>,
            ({ tailEntry }) => (tailEntry === undefined ? '…' : formatPercent(tailEntry, 2)),
          ),
          numeric(<Term meaning={TERMS.change}>Change</Term>, gain),
          numeric(
            <Term meaning={TERMS.goal}>To {formatPercent(goal, 0)}</Term>,
            ({ points }) => points.find(({ tailEntry }) => tailEntry <= goal)?.budget ?? '–',
          ),
        ]}
      />
      <div className="row">
        <Button icon={Pencil} disabled={!wanted} onClick={() => wanted && adopt(wanted, compress)}>
          Make it your plan
        </Button>
        <output className="muted small">{curves.every(({ done }) => done) ? '' : solving}</output>
      </div>
    </>
  );
}
