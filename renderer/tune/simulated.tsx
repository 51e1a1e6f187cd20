/** The answer in words for a simulated run, which has a best budget but no intervals or noise. */
import type { ReactElement } from 'react';
import type { Point } from '../../engine/runs/schema.ts';
import { formatSpeed } from '../kit/format.ts';
import { choicesOf, Segmented } from '../kit/index.ts';
import {
  bestOf,
  formatRatio,
  pairName,
  PLAIN,
  recommendedPoint,
  RunHeadline,
} from '../measurement/index.ts';
import { type Saved, simulationsOf } from './runs.ts';
import { select, useSettings } from './settings.ts';
import { useShown } from './shown.ts';

function chooseCore(simulatedCpu: string): void {
  useSettings.setState({ simulatedCpu });
  const { run, pair } = useShown.getState();
  const best = bestOf(run, pair);
  if (best) select({ ...pair, budget: best.budget });
}

export function SimulatedResult({ id, run }: Saved): ReactElement {
  const { mode, pair, standsIn } = useShown();
  const { cpu } = run.machine;
  const best = bestOf(run, pair);
  const overall = recommendedPoint(run);
  const ofPlain = ({ mibPerSec }: Point): string =>
    `${formatRatio(mibPerSec / run.plain.mibPerSec)} as fast as`;
  const title = best && (
    <>
      On {cpu}, the best budget is <code>{best.kernel}</code>
    </>
  );
  const cores = choicesOf(simulationsOf(mode).map((each) => each.run.machine.cpu));
  const core = standsIn && (
    <Segmented label="Core" choices={cores} value={cpu} onChange={chooseCore} />
  );
  return (
    <RunHeadline
      id={id}
      run={run}
      title={title ?? `${pairName(pair)} was not run on ${cpu}`}
      actions={core}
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
    </RunHeadline>
  );
}
