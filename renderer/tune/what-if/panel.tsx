import { Pencil } from 'lucide-react';
import type { ReactElement } from 'react';
import { type Compress, isasWithLanes, MAX_LANES, type Plan } from '../../../solver/index.ts';
import { useRunningTask } from '../../api/index.ts';
import { counted, formatChange, formatPercent } from '../../kit/format.ts';
import {
  Badge,
  Button,
  GLOSSARY,
  numeric,
  Segmented,
  Slider,
  Swatch,
  Table,
  Term,
} from '../../kit/index.ts';
import { ISA_NAMES, pairStyle } from '../../measurement/index.ts';
import { budgetsOf, canRun, pairFor } from '../kernels.ts';
import { editPlan } from '../plan/store.ts';
import { type Settings, useSettings } from '../settings.ts';
import { useSelected } from '../shown.ts';
import { formatSurvival, SURVIVAL, TERMS } from '../terms.ts';
import { useSolver, useWhatIf } from './curves.ts';

/** Survival within this factor of the floor counts as near it. Curves are compared by the budget at which they get there. */
const NEAR_FLOOR = 1.25;

function change(part: Partial<Settings['whatIf']>): void {
  useSettings.setState(({ whatIf }) => ({ whatIf: { ...whatIf, ...part } }));
}

/** Hands a solved plan to the editor, for an ISA with its lanes if there is one. */
function adopt(plan: Plan, wanted: Compress): void {
  const pairs = isasWithLanes(plan.lanes).map((isa) => pairFor(isa, wanted));
  const { isa, compress = wanted } = pairs.find(canRun) ?? pairs[0] ?? {};
  const origin = `the what-if for ${counted(plan.lanes, 'lane')}`;
  editPlan({ origin, compress, plan: { ...plan, isa } });
}

export function WhatIfPanel(): ReactElement {
  const { spec, model } = useSelected();
  const { wanted, curves } = useWhatIf();
  // The solver waits while a task runs, so as not to spoil that task's timing.
  const paused = useRunningTask(({ running }) => running !== undefined);
  useSolver(wanted, paused);
  // The goal is rounded up to a whole percent, as its column shows it.
  const goal = Math.max(1, Math.ceil(100 * model.floor * NEAR_FLOOR)) / 100;
  // A curve that has ended holds every condition, and stays at its last value.
  const found = curves.map(
    ({ points, done }) => points[spec.budget] ?? (done ? points.at(-1) : undefined),
  );
  const steps = curves.map((curve, step) => {
    const before = found[step - 1]?.tailEntry;
    const rate = found[step]?.tailEntry;
    const gain = rate === undefined || before === undefined ? '' : formatChange(rate - before, 2);
    return { ...curve, rate, gain };
  });
  const shipped = {
    label: `Shipped ${ISA_NAMES[spec.isa]}`,
    style: { colour: pairStyle(spec).colour },
    points: budgetsOf(spec).map((budget) => ({ budget, ...model.shipped({ ...spec, budget }) })),
    rate: model.shipped(spec).tailEntry,
    gain: '',
  };
  const plan = found.at(-1)?.plan;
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
        value={wanted.lanes}
        onChange={(lanes) => change({ lanes })}
      />
      <Segmented
        label={<Term meaning={TERMS.shape}>Group shape</Term>}
        choices={{ 'shared-bits': 'Shared bits', 'per-lane-bits': 'Per-lane bits' }}
        value={wanted.shape}
        onChange={(shape) => change({ shape })}
      />
      <Segmented
        label={<Term meaning={TERMS.search}>Search</Term>}
        choices={{ greedy: 'Greedy', quick: 'Local', thorough: 'Local, thorough' }}
        value={wanted.effort}
        onChange={(effort) => change({ effort })}
      />
      <Table<typeof shipped | (typeof steps)[number]>
        label="What each step buys"
        rows={[...steps, shipped]}
        columns={[
          {
            header: `At budget ${spec.budget}`,
            cell: (row) => <Swatch series={row.style} label={row.label} />,
          },
          numeric(
            <Term meaning={`${SURVIVAL}. ${GLOSSARY.tailEntry}`}>Survival</Term>,
            ({ rate }) => (rate === undefined ? '…' : formatSurvival(rate)),
          ),
          numeric(<Term meaning={TERMS.change}>Change</Term>, ({ gain }) => gain),
          numeric(
            <Term meaning={TERMS.goal}>To {formatPercent(goal, 0)}</Term>,
            ({ points }) => points.find(({ tailEntry }) => tailEntry <= goal)?.budget ?? '–',
          ),
        ]}
      />
      <div className="row">
        <Button icon={Pencil} disabled={!plan} onClick={() => plan && adopt(plan, spec.compress)}>
          Make it your plan
        </Button>
        <output className="muted small">{curves.every(({ done }) => done) ? '' : solving}</output>
      </div>
    </>
  );
}
