/** The answer in words, above the charts that give the evidence for it. */
import { Play } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Run } from '../../engine/runs/schema.ts';
import { KERNEL_PAIRS, kernelId, pairId } from '../../solver/index.ts';
import { sentence, useQuery } from '../api/index.ts';
import {
  Badge,
  Button,
  formatDate,
  formatDuration,
  formatNumber,
  formatPercent,
  formatSpeed,
  GLOSSARY,
  Notice,
  plural,
  Term,
} from '../kit/index.ts';
import { useMachine } from '../shell/index.ts';
import { TERMS } from './names.ts';
import { plateauRanges, pointOf, specOf } from './points.ts';
import { select, useSelection } from './selection.ts';
import { useSettings } from './settings.ts';
import { measure, sweep, sweepInput, useMeasuring, useRun } from './sweep.ts';

const LIST = new Intl.ListFormat('en-GB');

function Layout(props: {
  title: ReactNode;
  action?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <section className="tune-headline" aria-label="Headline">
      <div>
        <h2>{props.title}</h2>
        {props.children}
      </div>
      {props.action}
    </section>
  );
}

function Invitation(): ReactElement {
  const estimate = useQuery('measure.estimate', sweepInput(useSettings())).data;
  const action = (
    <Button variant="primary" icon={Play} onClick={() => void measure()}>
      Measure this CPU{estimate && ` (about ${formatDuration(Math.ceil(estimate.seconds))})`}
    </Button>
  );
  return (
    <Layout title="Which kernel is fastest on this CPU?" action={action}>
      <p>
        A larger <Term meaning={GLOSSARY.budget}>budget</Term> sends fewer blocks to the slow{' '}
        <Term meaning={GLOSSARY.tail}>tail</Term>, but costs time on every block. The curves below
        are the solver’s model. Only a measurement can find the balance.
      </p>
    </Layout>
  );
}

function describeSamples({ points, workload }: Run): string {
  const samples = points.reduce((sum, point) => sum + point.samples.length, 0);
  return `${plural(samples, 'sample')} of ${plural(points.length, 'kernel')}, on ${workload.description}`;
}

function Measuring(): ReactElement {
  const run = sweep.useState(({ progress }) => progress?.run);
  return (
    <Layout title={run ? 'Measuring this CPU' : 'Warming up'}>
      <p>The recommendation comes when the sweep ends. Esc stops it and keeps what was measured.</p>
      <p className="muted small">{run ? describeSamples(run) : 'No samples yet'}</p>
    </Layout>
  );
}

/** "budgets 24–31 and 36, and shani+avx2 at 12" */
function describePlateau(run: Run): string {
  const best = pairId(specOf(run.recommended.kernel));
  const parts = KERNEL_PAIRS.toSorted(
    (a, b) => Number(pairId(b) === best) - Number(pairId(a) === best),
  )
    .map((pair) => ({ id: pairId(pair), ranges: plateauRanges(run, pair) }))
    .filter(({ ranges }) => ranges.length > 0)
    .map(({ id, ranges }) => {
      const budgets = LIST.format(
        ranges.map(([from, to]) => (from < to ? `${from}–${to}` : `${to}`)),
      );
      const noun = /\D/.test(budgets) ? 'budgets' : 'budget';
      return id === best ? `${noun} ${budgets}` : `${id} at ${budgets}`;
    });
  return parts.join('; ');
}

function ShowRecommended({ kernel }: { kernel: string }): ReactElement | null {
  if (kernelId(useSelection()) === kernel) return null;
  return <Button onClick={() => select(specOf(kernel))}>Select it</Button>;
}

function Recommendation({ run }: { run: Run }): ReactElement {
  const { kernel, plateau } = run.recommended;
  const speed = pointOf(run, specOf(kernel))?.mibPerSec ?? 0;
  const elsewhere = useMachine(({ list }) => list?.cpu) !== run.machine.cpu;
  const title = (
    <>
      Use <code>{kernel}</code>: {formatPercent(speed / run.plain.mibPerSec, 0)} of{' '}
      <Term meaning={GLOSSARY.plain}>plain SHA-1</Term>’s speed{' '}
      {run.cancelled && <Badge tone="warning">stopped early</Badge>}{' '}
      {elsewhere && <Badge tone="info">on {run.machine.cpu}</Badge>}
    </>
  );
  const noise = <Term meaning={TERMS.plateau}>within noise</Term>;
  return (
    <Layout title={title} action={<ShowRecommended kernel={kernel} />}>
      <p>
        {formatNumber(speed)} against {formatSpeed(run.plain.mibPerSec)}.{' '}
        {plateau.length > 1 ? (
          <>
            Equally fast, {noise}: {describePlateau(run)}.
          </>
        ) : (
          <>No other kernel is {noise} of it.</>
        )}
      </p>
      <p className="muted small">
        {describeSamples(run)} · {run.machine.compiler} · {formatDate(run.createdAt)}
      </p>
    </Layout>
  );
}

export function Headline(): ReactElement {
  const running = useMeasuring();
  const error = sweep.useState((state) => state.error);
  const run = useRun();
  if (running) return <Measuring />;
  return (
    <>
      {error && <Notice tone="bad">The sweep failed. {error}</Notice>}
      {run ? <Recommendation run={run} /> : <Invitation />}
      {run && run.warnings.length > 0 && (
        <Notice tone="warning">{run.warnings.map(sentence).join(' ')}</Notice>
      )}
    </>
  );
}
