import { Download, SquareArrowOutUpRight, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { formatDate } from '../kit/format.ts';
import {
  Badge,
  Checkbox,
  Dialog,
  DialogButton,
  GLOSSARY,
  IconButton,
  numeric,
  Table,
  Term,
} from '../kit/index.ts';
import { cpuOf, RenameButton, SIMULATED_BADGE } from '../measurement/index.ts';
import { deleteRun, exportRun, type ListedRun, openRun, select } from './actions.ts';
import { percent } from './verdicts.tsx';

type Props = { runs: ListedRun[]; selected: ListedRun[] };

/** A run's name, after its number in the comparison if it is ticked. */
function numbered(run: ListedRun, selected: ListedRun[]): string {
  return selected.includes(run) ? `${selected.indexOf(run) + 1}. ${run.name}` : run.name;
}

/** A run that comes with the app is `shipped`, and cannot be renamed or deleted. */
function Actions({ id, name, createdAt, shipped }: ListedRun & { shipped?: true }): ReactElement {
  const confirm = (close: () => void): ReactElement => (
    <Dialog
      title="Delete this run?"
      onClose={close}
      onSubmit={() => void deleteRun(id).then(close)}
      submit="Delete"
      danger
    >
      <p>
        “{name}” of {formatDate(createdAt)} and its raw samples will be gone for good.
      </p>
    </Dialog>
  );
  return (
    <>
      <IconButton icon={SquareArrowOutUpRight} label={`Open ${name}`} onClick={() => openRun(id)} />
      {!shipped && <RenameButton id={id} name={name} label={`Rename ${name}`} />}
      <IconButton icon={Download} label={`Export ${name}`} onClick={() => exportRun(id, name)} />
      {!shipped && <DialogButton icon={Trash2} aria-label={`Delete ${name}`} dialog={confirm} />}
    </>
  );
}

/** The simulated runs that come with the app. */
export function ShippedRuns({ runs, selected }: Props): ReactElement {
  return (
    <fieldset className="runs-shipped row">
      <legend className="muted small">No ARM machine at hand? Compare with a simulated one.</legend>
      {runs.map((run) => (
        <span key={run.id} className="line">
          <Checkbox
            label={numbered(run, selected)}
            value={selected.includes(run)}
            onChange={(on) => select([run], on)}
          />
          <Actions {...run} shipped />
        </span>
      ))}
    </fieldset>
  );
}

export function RunList({ runs, selected }: Props): ReactElement {
  const tick = (label: string, some: ListedRun[]): ReactElement => {
    const ticked = some.every((run) => selected.includes(run));
    return <Checkbox label={label} hideLabel value={ticked} onChange={(on) => select(some, on)} />;
  };
  const describe = (run: ListedRun): ReactElement => (
    <>
      {numbered(run, selected)} {run.kind === 'bench' && <Badge>benchmark</Badge>}{' '}
      {run.cancelled && <Badge tone="warning">stopped early</Badge>}
      {run.simulated && SIMULATED_BADGE}
      <div className="muted small">
        {[run.name === run.cpu ? run.cpuModel : cpuOf(run), run.compiler]
          .filter(Boolean)
          .join(', ')}
      </div>
    </>
  );
  const kernelOf = ({ recommended }: ListedRun): ReactElement =>
    recommended ? <code>{recommended}</code> : <span className="muted">too few samples</span>;
  return (
    <Table<ListedRun>
      label="Saved runs"
      className="runs-list"
      rows={runs}
      rowKey={(run) => run.id}
      isCurrent={(run) => selected.includes(run)}
      columns={[
        { header: tick('Compare all', runs), cell: (run) => tick(`Compare ${run.name}`, [run]) },
        { header: 'Run', className: 'runs-name wrap', cell: describe },
        { header: 'Measured', cell: (run) => formatDate(run.createdAt) },
        { header: 'Workload', cell: (run) => run.workload },
        { header: 'Recommended', cell: kernelOf },
        numeric(<Term meaning={GLOSSARY.plain}>Of plain</Term>, (run) => percent(run.ofPlain)),
        numeric(<span className="visually-hidden">Actions</span>, (run) => <Actions {...run} />),
      ]}
    />
  );
}
