/** The answer in words, above the charts that give the evidence for it. */
import type { ReactElement } from 'react';
import type { Point, Run } from '../../engine/runs/schema.ts';
import { pairId } from '../../solver/index.ts';
import {
  formatPercent,
  formatSpeed,
  GLOSSARY,
  Headline,
  Notice,
  plural,
  Term,
} from '../kit/index.ts';
import {
  Byline,
  Claim,
  describeProgress,
  Failure,
  ratioOf,
  RivalsButton,
  RunBadges,
  RunWarnings,
  specOf,
} from '../measurement/index.ts';
import { BuiltInButton, CompilerButton } from './compiler-dialog.tsx';
import { pairsOf, plateauLoss, plateauRanges, recommendedPoint } from './points.ts';
import { useMode } from './settings.ts';
import { type Saved, useSaved } from './shown.ts';
import { SimulatedResult } from './simulated.tsx';
import { measure, sweep, useMeasuring } from './sweep.ts';
import { TERMS } from './terms.ts';
import { useWorkload, workloadName } from './workload.ts';

const LIST = new Intl.ListFormat('en-GB');
const PLAIN = <Term meaning={GLOSSARY.plain}>plain SHA-1</Term>;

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
  const run = progress?.run;
  const step = progress?.step && describeProgress(progress).detail;
  return (
    <Headline title={run ? 'Measuring this CPU' : (step ?? 'Warming up')}>
      <p>The recommendation comes when the sweep ends. Esc stops it and keeps what was measured.</p>
      <p className="muted small">
        {run ? `${describeSamples(run)}, on ${run.workload.description}` : 'No samples yet'}
      </p>
    </Headline>
  );
}

/** "budgets 24–31 and 36; shani+avx2 at 12" */
function describePlateau(run: Run, best: Point): string {
  const own = pairId(specOf(best.kernel));
  return pairsOf(run)
    .map((pair) => ({ id: pairId(pair), ranges: plateauRanges(run, pair) }))
    .filter(({ ranges }) => ranges.length > 0)
    .sort((a, b) => Number(b.id === own) - Number(a.id === own))
    .map(({ id, ranges }) => {
      const budgets = LIST.format(
        ranges.map(([from, to]) => (from < to ? `${from}–${to}` : `${to}`)),
      );
      return id === own
        ? `budget${/\D/.test(budgets) ? 's' : ''} ${budgets}`
        : `${id} at ${budgets}`;
    })
    .join('; ');
}

/** It gives the gap itself, since kernels that tie need not be within each other's noise. */
function Plateau({ run, best }: { run: Run; best: Point }): ReactElement {
  if ((run.recommended?.plateau.length ?? 0) < 2) {
    return (
      <>
        No other kernel <Term meaning={TERMS.plateau}>ties</Term> with it.
      </>
    );
  }
  const gap = formatPercent(Math.max(1, Math.ceil(plateauLoss(run) * 1000)) / 1000);
  return (
    <>
      <Term meaning={TERMS.plateau}>Tied</Term>, within {gap} of the fastest:{' '}
      {describePlateau(run, best)}.
    </>
  );
}

/** The rival to beat is the fastest that also detects attacks. Without one, plain SHA-1 is. */
function claims(run: Run, best: Point): ReactElement[] {
  const rivals = (run.rivals ?? []).toSorted((a, b) => b.mibPerSec - a.mibPerSec);
  const detecting = rivals.find(({ detects, interval }) => detects && interval);
  const others = [
    ...(detecting ? [{ name: detecting.name, speed: detecting }] : []),
    { name: PLAIN, speed: run.plain },
    ...(best.shipped ? [{ name: 'its built-in build', speed: best.shipped }] : []),
  ];
  return others.flatMap(({ name, speed }, index) => {
    const ratio = ratioOf(best, speed);
    return ratio ? (
      <Claim key={index} ratio={ratio}>
        {name}
      </Claim>
    ) : (
      []
    );
  });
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
  const [lead, ...others] = claims(run, best);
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

function PendingWorkload({ run }: { run: Run }): ReactElement | null {
  const { workload, pending } = useWorkload();
  if (!pending) return null;
  return (
    <Notice>
      This result is for {run.workload.description}. “{workloadName(workload)}” is not measured yet.
    </Notice>
  );
}

export function TuneHeadline(): ReactElement {
  const running = useMeasuring();
  const error = sweep.useState((state) => state.error);
  const saved = useSaved();
  const simulated = saved?.run.machine.simulated;
  if (running) return <Measuring />;
  return (
    <>
      {!saved ? <Invitation /> : simulated ? <SimulatedResult {...saved} /> : <Result {...saved} />}
      {error && (
        <Failure error={`The sweep failed. ${error}`} onClose={sweep.reset}>
          <BuiltInButton onChosen={sweep.reset} />
        </Failure>
      )}
      {saved && !simulated && <PendingWorkload run={saved.run} />}
      {saved && <RunWarnings run={saved.run} />}
    </>
  );
}
