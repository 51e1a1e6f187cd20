/** A run's headline: its result, where its figures come from, and what casts doubt on them. */
import { Copy } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { caveatsOf, cpuOf, sameCpu } from '../../engine/runs/meaning/index.ts';
import type { Run } from '../../engine/runs/schema.ts';
import { attempt, call, sentence } from '../api/index.ts';
import { formatDate } from '../kit/format.ts';
import { Badge, Button, Headline, Notice, notify, Term } from '../kit/index.ts';
import { useMachine } from '../shell/index.ts';
import { RenameButton } from './rename.tsx';

const SIMULATED =
  'No such CPU was timed. The real ARM build ran in an emulator, and LLVM’s model of this core scheduled its instructions. Caches are not modelled. To measure, run “sha1scope tune” on the real one.';

export const SIMULATED_BADGE = (
  <Badge tone="warning">
    <Term meaning={SIMULATED}>simulated</Term>
  </Badge>
);

async function copyReport(id: string): Promise<void> {
  await navigator.clipboard.writeText(await call('runs.report', { id, format: 'text' }));
  notify('Copied the report, as plain text in 72 columns.');
}

type Props = { id: string; run: Run; title: ReactNode; actions?: ReactNode; children: ReactNode };

export function RunHeadline({ id, run, title, actions, children }: Props): ReactElement {
  const { machine, name, createdAt } = run;
  const { simulated } = machine;
  const here = useMachine(({ list }) => sameCpu(machine, list?.machine));
  const badged = (
    <>
      {title} {simulated && SIMULATED_BADGE}
      {run.cancelled && <Badge tone="warning">stopped early</Badge>}{' '}
      {!here && !simulated && <Badge tone="info">on another CPU</Badge>}
    </>
  );
  const workload = run.workload.description.replace(/^./, (letter) => letter.toUpperCase());
  // A benchmark has a workload of each size, and its view shows them all.
  const facts = [run.kind === 'tune' && workload, cpuOf(machine), machine.compiler];
  const warnings = caveatsOf(run).map(sentence).join(' ');
  return (
    <>
      <Headline title={badged}>
        {children}
        <div className="byline row">
          <p className="small muted">
            {name !== machine.cpu && !simulated && <strong>{name} · </strong>}
            {facts.map((fact) => fact && [<span key={fact}>{fact} ·</span>, ' '])}
            <time dateTime={createdAt}>{formatDate(createdAt)}</time>
          </p>
          <div>
            {!simulated && <RenameButton id={id} name={name} label="Rename this run" />}
            {actions}
            <Button variant="quiet" icon={Copy} onClick={() => void attempt(() => copyReport(id))}>
              Copy report
            </Button>
          </div>
        </div>
      </Headline>
      {warnings && <Notice tone="warning">{warnings}</Notice>}
    </>
  );
}
