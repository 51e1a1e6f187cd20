import './tune.css';
import './inspector/inspector.css';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import { View } from '../kit/index.ts';
import { SpeedChart } from './charts/speed-chart.tsx';
import { SurvivalChart } from './charts/survival-chart.tsx';
import { TimeChart } from './charts/time-chart.tsx';
import { TuneHeadline } from './headline.tsx';
import { Inspector } from './inspector/index.tsx';
import { syncRuns, useRuns } from './runs.ts';
import { useSettings } from './settings.ts';
import { Toolbar } from './toolbar.tsx';

function Columns({ children }: { children: ReactNode }): ReactElement {
  const wide = useSettings((settings) => settings.wide);
  return (
    <div className="tune-columns" data-wide={wide || undefined}>
      {children}
    </div>
  );
}

export function TuneView(): ReactElement {
  const restored = useRuns(({ saved }) => saved !== undefined);
  useEffect(() => void syncRuns(), []);
  return (
    <View title="Tune" className="tune" toolbar={<Toolbar />}>
      {restored && (
        <Columns>
          <div className="tune-results">
            <TuneHeadline />
            <div className="tune-charts">
              <SpeedChart />
              <TimeChart />
              <SurvivalChart />
            </div>
          </div>
          <Inspector />
        </Columns>
      )}
    </View>
  );
}
