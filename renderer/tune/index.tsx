import './tune.css';
import './inspector/inspector.css';
import { type ReactElement, useEffect } from 'react';
import { View } from '../kit/index.ts';
import { SpeedChart } from './charts/speed-chart.tsx';
import { SurvivalChart } from './charts/survival-chart.tsx';
import { TimeChart } from './charts/time-chart.tsx';
import { TuneHeadline } from './headline.tsx';
import { Inspector } from './inspector/index.tsx';
import { Primer } from './primer.tsx';
import { syncRuns, useRuns } from './runs.ts';
import { useShown } from './shown.ts';
import { Toolbar } from './toolbar.tsx';

export function TuneView(): ReactElement {
  const { run } = useShown();
  const restored = useRuns(({ saved }) => saved !== undefined);
  useEffect(() => void syncRuns(), []);
  return (
    <View title="Tune" className="tune" toolbar={<Toolbar />}>
      {restored && (
        <div className="tune-results stack grow">
          <TuneHeadline />
          <div className="tune-charts grow">
            {run ? <SpeedChart run={run} /> : <Primer />}
            <TimeChart />
            <SurvivalChart />
          </div>
        </div>
      )}
      {restored && <Inspector />}
    </View>
  );
}
