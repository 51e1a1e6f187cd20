/** The answer in words for a simulated run, which has a best budget but no intervals or noise. */
import type { ReactElement } from 'react';
import type { Point } from '../../engine/runs/schema.ts';
import { formatPercent, formatSpeed, GLOSSARY, Headline, Segmented, Term } from '../kit/index.ts';
import { Byline, pairName, SimulatedBadge } from '../measurement/index.ts';
import { bestOf, recommendedPoint } from './points.ts';
import { select, useSelectedPair } from './selection.ts';
import { useSettings } from './settings.ts';
import { modeOf, type Saved, standInFor, useShown } from './shown.ts';

function CoreControl({ run }: Saved): ReactElement {
  const pair = useSelectedPair();
  const runs = useShown(({ shipped }) => shipped).filter(
    (each) => modeOf(each.run) === modeOf(run),
  );
  function choose(simulatedCpu: string): void {
    useSettings.setState({ simulatedCpu });
    const best = bestOf(standInFor(pair)?.run, pair);
    if (best) select({ ...pair, budget: best.budget });
  }
  return (
    <Segmented
      label="Core"
      choices={runs.map(({ run: { machine } }) => ({ value: machine.cpu, label: machine.cpu }))}
      value={run.machine.cpu}
      onChange={choose}
    />
  );
}

export function SimulatedResult({ id, run }: Saved): ReactElement {
  const pair = useSelectedPair();
  const [best, overall] = [bestOf(run, pair), recommendedPoint(run)];
  const ofPlain = ({ mibPerSec }: Point): string => {
    const ratio = mibPerSec / run.plain.mibPerSec;
    return `${ratio < 0.995 ? formatPercent(ratio, 0) : `${ratio.toFixed(2)} times`} as fast as`;
  };
  const plain = <Term meaning={GLOSSARY.plain}>plain SHA-1</Term>;
  const title = best ? (
    <>
      On {run.machine.cpu}, the best budget is <code>{best.kernel}</code>
    </>
  ) : (
    `${pairName(pair)} was not run on ${run.machine.cpu}`
  );
  return (
    <Headline
      title={
        <>
          {title} <SimulatedBadge />
        </>
      }
    >
      <p>
        {best && (
          <>
            {formatSpeed(best.mibPerSec)} with detection, {ofPlain(best)} {plain}.{' '}
          </>
        )}
        {overall && overall !== best && (
          <>
            The fastest of any kind is <code>{overall.kernel}</code>, {ofPlain(overall)}{' '}
            {best ? 'plain' : plain}.
          </>
        )}
      </p>
      <Byline id={id} run={run} workload={run.workload.description}>
        {standInFor(pair)?.id === id && <CoreControl id={id} run={run} />}
      </Byline>
    </Headline>
  );
}
