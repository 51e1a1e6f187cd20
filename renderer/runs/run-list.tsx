import { Download, type LucideIcon, Pencil, SquareArrowOutUpRight, Trash2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import {
  Badge,
  Checkbox,
  type Column,
  Dialog,
  formatDate,
  formatPercent,
  GLOSSARY,
  IconButton,
  numeric,
  Table,
  Term,
} from '../kit/index.ts';
import { cpuOf, RenameDialog, SimulatedBadge } from '../measurement/index.ts';
import { deleteRun, exportRun, type ListedRun, openRun, select } from './actions.ts';

interface DialogProps {
  run: ListedRun;
  onClose: () => void;
}

function DeleteDialog({ run, onClose }: DialogProps): ReactElement {
  return (
    <Dialog
      title="Delete this run?"
      onClose={onClose}
      onSubmit={() => void deleteRun(run.id).then(onClose)}
      submit="Delete"
      danger
    >
      <p className="runs-name">
        “{run.name}” of {formatDate(run.createdAt)} and its raw samples will be gone for good.
      </p>
    </Dialog>
  );
}

type Action = [verb: string, icon: LucideIcon, act: (run: ListedRun) => unknown];

const OPEN: Action = ['Open', SquareArrowOutUpRight, (run) => openRun(run.id)];
const EXPORT: Action = ['Export', Download, (run) => exportRun(run)];

function actionButton([verb, icon, act]: Action, run: ListedRun): ReactElement {
  return (
    <IconButton
      key={verb}

      icon={icon}

      label={`${verb} ${run.name}`}
      onClick={() => act(run)}
    />
  );
}

/** The simulated runs that come with the app. They can be compared, opened and exported. */
export function ShippedRuns(props: { runs: ListedRun[]; selected: ListedRun[] }): ReactElement {
  return (
    <fieldset className="runs-shipped">
      <legend className="muted small">No ARM machine at hand? Compare with a simulated one.</legend>
      {props.runs.map((run) => (
        <span key={run.id}>
          <Checkbox
            label={
              props.selected.includes(run)
                ? `${props.selected.indexOf(run) + 1}. ${run.name}`
                : run.name
            }
            value={props.selected.includes(run)}
            onChange={(on) => select([run.id], on)}
          />
          {[OPEN, EXPORT].map((action) => actionButton(action, run))}
        </span>
      ))}
    </fieldset>
  );
}

export function RunList(props: { runs: ListedRun[]; selected: ListedRun[] }): ReactElement {
  const { runs, selected } = props;
  const [asking, setAsking] = useState<{ Ask: typeof DeleteDialog; run: ListedRun }>();
  const actions: Action[] = [
    OPEN,
    ['Rename', Pencil, (run) => setAsking({ Ask: RenameDialog, run })],
    EXPORT,
    ['Delete', Trash2, (run) => setAsking({ Ask: DeleteDialog, run })],
  ];
  const columns: Column<ListedRun>[] = [
    {
      header: (
        <Checkbox
          label="Compare all"
          hideLabel
          value={runs.every((run) => selected.includes(run))}
          onChange={(on) =>
            select(
              runs.map((run) => run.id),
              on,
            )
          }
        />
      ),
      cell: (run) => (
        <Checkbox
          label={`Compare ${run.name}`}
          hideLabel
          value={selected.includes(run)}
          onChange={(on) => select([run.id], on)}
        />
      ),
    },
    {
      header: 'Run',
      className: 'runs-name',
      cell: (run) => (
        <>
          {selected.includes(run) && `${selected.indexOf(run) + 1}. `}
          {run.name} {run.kind === 'bench' && <Badge>benchmark</Badge>}{' '}
          {run.cancelled && <Badge tone="warning">stopped early</Badge>}
          {run.simulated && <SimulatedBadge />}
          <div className="muted small">
            {[run.name === run.cpu ? run.cpuModel : cpuOf(run), run.compiler]
              .filter(Boolean)
              .join(', ')}
          </div>
        </>
      ),
    },
    { header: 'Measured', cell: (run) => formatDate(run.createdAt) },
    { header: 'Workload', cell: (run) => run.workload },
    {
      header: 'Recommended',
      cell: ({ recommended }) =>
        recommended ? <code>{recommended}</code> : <span className="muted">too few samples</span>,
    },
    numeric(<Term meaning={GLOSSARY.plain}>Of plain</Term>, ({ ofPlain }) =>
      ofPlain === null ? '–' : formatPercent(ofPlain),
    ),
    numeric(<span className="visually-hidden">Actions</span>, (run) =>
      actions.map((action) => actionButton(action, run)),
    ),
  ];
  return (
    <>
      <Table
        label="Saved runs"
        className="runs-list"
        columns={columns}
        rows={runs}
        rowKey={(run) => run.id}
        isCurrent={(run) => selected.includes(run)}
      />
      {asking && <asking.Ask run={asking.run} onClose={() => setAsking(undefined)} />}
    </>
  );
}
