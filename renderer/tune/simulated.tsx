/** The answer in words for a simulated run, which has a best budget but no intervals or noise. */
import type { ReactElement } from 'react';
import type { Point } from '../../engine/runs/schema.ts';
import { choicesOf, formatSpeed, Headline, Segmented } from '../kit/index.ts';
import {
  bestOf,
  Byline,
  formatRatio,
  pairName,
  PLAIN,
  recommendedPoint,
  SimulatedBadge,
} from '../measurement/index.ts';
import { modeOf, type Saved, useRuns } from './runs.ts';
import { select, useSettings } from './settings.ts';
import { useSelectedPair, useShown } from './shown.ts';

function CoreControl({ run }: Saved): ReactElement {
  const pair = useSelectedPair();
  const { simulations } = useRuns();
  const runs = simulations.filter((each) => modeOf(each.run) === modeOf(run));
  function choose(simulatedCpu: string): void {
    useSettings.setState({ simulatedCpu });
    const best = bestOf(useShown.getState().run, pair);
    if (best) select({ ...pair, budget: best.budget });
  }
  return (
    <Segmented
      label="Core"
      choices={choicesOf(runs.map((each) => each.run.machine.cpu))}
      value={run.machine.cpu}
      onChange={choose}
    />
  );
}

export function SimulatedResult({ id, run }: Saved): ReactElement {
  const pair = useSelectedPair();
  const standsIn = useShown((shown) => shown.standsIn);
  const [best, overall] = [bestOf(run, pair), recommendedPoint(run)];
  const ofPlain = ({ mibPerSec }: Point): string =>
    `${formatRatio(mibPerSec / run.plain.mibPerSec)} as fast as`;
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
            {formatSpeed(best.mibPerSec)} with detection, {ofPlain(best)} {PLAIN}.{' '}
          </>
        )}
        {overall && overall !== best && (
          <>
            The fastest of any kind is <code>{overall.kernel}</code>, {ofPlain(overall)}{' '}
            {best ? 'plain' : PLAIN}.
          </>
        )}
      </p>
      <Byline id={id} run={run} workload={run.workload.description}>
        {standsIn && <CoreControl id={id} run={run} />}
      </Byline>
    </Headline>
  );
}
