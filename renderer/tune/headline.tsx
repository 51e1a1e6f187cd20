/** Tune's result in words, above the charts that give the evidence for it. */
import type { ReactElement } from 'react';
import { describePlateau, recommendedPoint } from '../../engine/runs/meaning/index.ts';
import type { Run } from '../../engine/runs/schema.ts';
import { counted, formatSpeed } from '../kit/format.ts';
import { GLOSSARY, Headline, Notice, Term } from '../kit/index.ts';
import {
  claimsOf,
  describeProgress,
  Failure,
  RivalsButton,
  RunHeadline,
} from '../measurement/index.ts';
import { BuiltInButton, CompilerButton } from './compiler-dialog.tsx';
import type { Saved } from './runs.ts';
import { useShown, workloadName } from './shown.ts';
import { SimulatedResult } from './simulated.tsx';
import { measure, sweep } from './sweep.ts';
import { TERMS } from './terms.ts';

const SETUP = (
  <>
    <RivalsButton onChosen={() => void measure()} />
    <CompilerButton />
  </>
);

const USES = {
  one: 'One message at a time, as in hashing a large file.',
  many: 'Many messages at once, as in verifying a repository.',
};

function Invitation(): ReactElement {
  return (
    <Headline title="How fast can this CPU run SHA-1 with collision detection?">
      <p>
        git checks what it hashes for attacks like SHAttered. This times many builds of that check,
        or <Term meaning={GLOSSARY.kernel}>kernels</Term>.
      </p>
      <div className="byline row">
        <p className="small muted">{USES[useShown().mode]} Nothing is measured yet.</p>
        <div>{SETUP}</div>
      </div>
    </Headline>
  );
}

function describeSamples({ points }: Run): string {
  const samples = points.reduce((sum, point) => sum + point.samples.length, 0);
  return `${counted(samples, 'sample')} of ${counted(points.length, 'kernel')}`;
}

function Measuring(): ReactElement {
  const { progress } = sweep.useState();
  const { run, id } = useShown();
  const live = id === undefined && run;
  const step = progress?.step && describeProgress(progress).detail;
  return (
    <Headline title={live ? 'Measuring this CPU' : (step ?? 'Warming up')}>
      <p>The recommendation comes when the sweep ends. Esc stops it and keeps what was measured.</p>
      <small>
        {live ? `${describeSamples(live)}, on ${live.workload.description}` : 'No samples yet.'}
        {id && ' Until the first round ends, the charts show the last result.'}
      </small>
    </Headline>
  );
}

function Result({ id, run }: Saved): ReactElement {
  const best = recommendedPoint(run);
  if (!best) {
    return (
      <RunHeadline id={id} run={run} title="No recommendation yet" actions={SETUP}>
        <p>{describeSamples(run)} are too few to tell them apart. Let a sweep run to its end.</p>
      </RunHeadline>
    );
  }
  const rivals = run.rivals?.filter(({ detects }) => detects) ?? [];
  const [lead, ...others] = claimsOf(best, rivals, run.plain);
  const plateau = describePlateau(run, best);
  const ties = <Term meaning={TERMS.plateau}>{plateau ? 'Tied' : 'ties'}</Term>;
  const title = (
    <>
      Use <code>{best.kernel}</code>
      {lead && <>: {lead}</>}
    </>
  );
  return (
    <RunHeadline id={id} run={run} title={title} actions={SETUP}>
      <p>
        {formatSpeed(best.mibPerSec)} with detection{others.map((claim) => [', ', claim])}.{' '}
        {!plateau && 'No other kernel '}
        {ties}
        {plateau ? `, ${plateau}.` : ' with it.'}
      </p>
    </RunHeadline>
  );
}

export function TuneHeadline(): ReactElement {
  const { run, id, measuring, pending, workload } = useShown();
  const error = sweep.useState((state) => state.error);
  if (measuring) return <Measuring />;
  const Finished = run?.machine.simulated ? SimulatedResult : Result;
  const lack = run?.machine.simulated ? 'was not simulated' : 'is not measured yet';
  return (
    <>
      {run && id ? <Finished id={id} run={run} /> : <Invitation />}
      {error && (
        <Failure error={`The sweep failed. ${error}`} onClose={sweep.reset}>
          <BuiltInButton onChosen={sweep.reset} />
        </Failure>
      )}
      {run && pending && (
        <Notice>
          This result is for {run.workload.description}. “{workloadName(workload)}” {lack}.
        </Notice>
      )}
    </>
  );
}
