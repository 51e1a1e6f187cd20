/** Where a run's figures come from, and what casts doubt on them. */
import { Copy, Pencil, X } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { caveatsOf, cpuOf, sameCpu } from '../../engine/runs/meaning/index.ts';
import type { Run } from '../../engine/runs/schema.ts';
import { attempt, call, sentence } from '../api/index.ts';
import { Badge, Button, formatDate, IconButton, Notice, notify, Term } from '../kit/index.ts';
import { useMachine } from '../shell/index.ts';
import { RenameDialog } from './rename-dialog.tsx';
import { useRivals } from './rivals.tsx';

const SIMULATED =
  'No such CPU was timed. The real ARM build ran in an emulator, and LLVM’s model of this core scheduled its instructions. Caches are not modelled. To measure, run “sha1scope tune” on the real one.';

export function SimulatedBadge(): ReactElement {
  return (
    <Badge tone="warning">
      <Term meaning={SIMULATED}>simulated</Term>
    </Badge>
  );
}

export function RunBadges({ run }: { run: Run }): ReactElement {
  const here = useMachine(({ list }) => sameCpu(run.machine, list?.machine));
  if (run.machine.simulated) return <SimulatedBadge />;
  return (
    <>
      {run.cancelled && <Badge tone="warning">stopped early</Badge>}{' '}
      {!here && <Badge tone="info">on another CPU</Badge>}
    </>
  );
}

function copyReport(id: string): Promise<void> {
  return attempt(async () => {
    await navigator.clipboard.writeText(await call('runs.report', { id, format: 'text' }));
    notify('Copied the report, as plain text in 72 columns.');
  });
}

/** `workload` is left out where the view itself shows several. `children` are more buttons. */
export function Byline(props: {
  id: string;
  run: Run;
  workload?: string;
  children?: ReactNode;
}): ReactElement {
  const { id, run } = props;
  const [renaming, setRenaming] = useState(false);
  const { machine, name, createdAt } = run;
  const facts = [
    props.workload?.replace(/^./, (letter) => letter.toUpperCase()),
    cpuOf(machine),
    machine.compiler,
  ];
  return (
    <div className="byline">
      <p>
        {name !== machine.cpu && !machine.simulated && <strong>{name} · </strong>}
        {facts.map((fact) => fact && [<span key={fact}>{fact} ·</span>, ' '])}
        <time dateTime={createdAt}>{formatDate(createdAt)}</time>
      </p>
      <div>
        {!machine.simulated && (
          <IconButton
            icon={Pencil}

            label="Rename this run"
            onClick={() => setRenaming(true)}
          />
        )}
        {props.children}
        <Button variant="quiet" icon={Copy} onClick={() => void copyReport(id)}>
          Copy report
        </Button>
      </div>
      {renaming && <RenameDialog run={{ id, name }} onClose={() => setRenaming(false)} />}
    </div>
  );
}

export function RunWarnings({ run }: { run: Run }): ReactElement | null {
  const warnings = caveatsOf(run);
  if (warnings.length === 0) return null;
  return <Notice tone="warning">{warnings.map(sentence).join(' ')}</Notice>;
}

/** A job's error, with `children` as buttons that remedy it. If the error names a rival, a button offers to leave it out. */
export function Failure(props: {
  error: string;
  onClose?: (() => void) | undefined;
  children?: ReactNode;
}): ReactElement {
  const { error, onClose } = props;
  const { paths } = useRivals();
  const others = paths.filter((path) => !error.includes(`${path}:`));
  const leaveOut = (): void => {
    useRivals.setState({ paths: others });
    onClose?.();
  };
  const actions = (
    <span className="row">
      {others.length < paths.length && <Button onClick={leaveOut}>Leave this rival out</Button>}
      {props.children}
      {onClose && <IconButton icon={X} label="Dismiss" onClick={onClose} />}
    </span>
  );
  return (
    <Notice tone="bad" action={actions}>
      {error}
    </Notice>
  );
}
