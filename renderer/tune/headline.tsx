/** Tune's result in words, above the charts that give the evidence for it. */
import type { ReactElement } from 'react';
import type { Point, Run } from '../../engine/runs/schema.ts';
import { formatSpeed, GLOSSARY, Headline, Notice, plural, Term } from '../kit/index.ts';
import {
  Byline,
  claimsOf,
  describePlateau,
  describeProgress,
  Failure,
  recommendedPoint,
  RivalsButton,
  RunBadges,
  RunWarnings,
} from '../measurement/index.ts';
import { BuiltInButton, CompilerButton } from './compiler-dialog.tsx';
import type { Saved } from './runs.ts';
import { useMode } from './settings.ts';
import { useMeasuring, useRun, useShown, workloadName } from './shown.ts';
import { SimulatedResult } from './simulated.tsx';
import { measure, sweep } from './sweep.ts';
import { TERMS } from './terms.ts';

function SetupButtons(): ReactElement {
  return (
    <>
      <RivalsButton onChosen={() => void measure()} />
      <CompilerButton />
    </>
  );
}

function Invitation(): ReactElement {
  const many = useMode() === 'many';
  return (
    <Headline title="How fast can this CPU run SHA-1 with collision detection?">
      <p>
        git checks what it hashes for attacks like SHAttered. This times many builds of that check,
        or <Term meaning={GLOSSARY.kernel}>kernels</Term>.
      </p>
      <div className="byline">
        <p>
          {many
            ? 'Many messages at once, as in verifying a repository.'
            : 'One message at a time, as in hashing a large file.'}{' '}
          Nothing is measured yet.
        </p>
        <div>
          <SetupButtons />
        </div>
      </div>
    </Headline>
  );
}

function describeSamples({ points }: Run): string {
  const samples = points.reduce((sum, point) => sum + point.samples.length, 0);
  return `${plural(samples, 'sample')} of ${plural(points.length, 'kernel')}`;
}

function Measuring(): ReactElement {
  const progress = sweep.useState((state) => state.progress);
  const [run, id] = [useRun(), useShown((shown) => shown.id)];
  const live = id === undefined && run;
  const step = progress?.step && describeProgress(progress).detail;
  return (
    <Headline title={live ? 'Measuring this CPU' : (step ?? 'Warming up')}>
      <p>The recommendation comes when the sweep ends. Esc stops it and keeps what was measured.</p>
      <p className="muted small">
        {live ? `${describeSamples(live)}, on ${live.workload.description}` : 'No samples yet.'}
        {id && ' Until the first round ends, the charts show the last result.'}
      </p>
    </Headline>
  );
}

function Plateau({ run, best }: { run: Run; best: Point }): ReactElement {
  const plateau = describePlateau(run, best);
  const term = <Term meaning={TERMS.plateau}>{plateau ? 'Tied' : 'ties'}</Term>;
  return plateau ? (
    <>
      {term}, {plateau}.
    </>
  ) : (
    <>No other kernel {term} with it.</>
  );
}

function Result({ id, run }: Saved): ReactElement {
  const best = recommendedPoint(run);
  const byline = (
    <Byline id={id} run={run} workload={run.workload.description}>
      <SetupButtons />
    </Byline>
  );
  if (!best) {
    return (
      <Headline
        title={
          <>
            No recommendation yet <RunBadges run={run} />
          </>
        }
      >
        <p>{describeSamples(run)} are too few to tell them apart. Let a sweep run to its end.</p>
        {byline}
      </Headline>
    );
  }
  const [lead, ...others] = claimsOf(
    best,
    run.rivals?.filter(({ detects }) => detects) ?? [],
    run.plain,
  );
  const title = (
    <>
      Use <code>{best.kernel}</code>
      {lead && <>: {lead}</>} <RunBadges run={run} />
    </>
  );
  return (
    <Headline title={title}>
      <p>
        {formatSpeed(best.mibPerSec)} with detection
        {others.map((claim) => [', ', claim])}. <Plateau run={run} best={best} />
      </p>
      {byline}
    </Headline>
  );
}

function PendingWorkload({ run }: { run: Run }): ReactElement | false {
  const workload = useShown((shown) => shown.pending && workloadName(shown.workload));
  const lack = run.machine.simulated ? 'was not simulated' : 'is not measured yet';
  return (
    workload !== false && (
      <Notice>
        This result is for {run.workload.description}. “{workload}” {lack}.
      </Notice>
    )
  );
}

export function TuneHeadline(): ReactElement {
  const [run, id] = [useRun(), useShown((shown) => shown.id)];
  const error = sweep.useState((state) => state.error);
  if (useMeasuring()) return <Measuring />;
  const Finished = run?.machine.simulated ? SimulatedResult : Result;
  return (
    <>
      {run && id ? <Finished id={id} run={run} /> : <Invitation />}
      {error && (
        <Failure error={`The sweep failed. ${error}`} onClose={sweep.reset}>
          <BuiltInButton onChosen={sweep.reset} />
        </Failure>
      )}
      {run && <PendingWorkload run={run} />}
      {run && <RunWarnings run={run} />}
    </>
  );
}
