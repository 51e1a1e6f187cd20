import './tune.css';
import './inspector/inspector.css';
import { type ReactElement, type ReactNode, useEffect } from 'react';
import { View } from '../kit/index.ts';
import { SurvivalChart } from './charts/survival-chart.tsx';
import { TailChart } from './charts/tail-chart.tsx';
import { ThroughputChart } from './charts/throughput-chart.tsx';
import { Headline } from './headline.tsx';
import { Inspector } from './inspector/index.tsx';
import { useSettings } from './settings.ts';
import { restoreRun, useMeasuring, useRestored, useRun } from './sweep.ts';
import { Toolbar } from './toolbar.tsx';

/** The model's chart takes the large place while there is no measurement, and for a what-if. */
function ChartGrid({ children }: { children: ReactNode }): ReactElement {
  const measured = useRun() !== undefined;
  const measuring = useMeasuring();
  const whatIf = useSettings(({ tab }) => tab === 'what-if');
  const lead = (measured || measuring) && !whatIf ? 'measurement' : 'model';
  return (
    <div className="tune-charts" data-lead={lead}>
      {children}
    </div>
  );
}

function Columns({ children }: { children: ReactNode }): ReactElement {
  const wide = useSettings((settings) => settings.wide);
  return (
    <div className="tune-columns" data-wide={wide || undefined}>
      {children}
    </div>
  );
}

export function TuneView(): ReactElement {
  const restored = useRestored();
  useEffect(() => void restoreRun(), []);
  return (
    <View title="Tune" className="tune" toolbar={<Toolbar />}>
      {restored && (
        <Columns>
          <div className="tune-results">
            <Headline />
            <ChartGrid>
              <SurvivalChart />
              <ThroughputChart />
              <TailChart />
            </ChartGrid>
          </div>
          <Inspector />
        </Columns>
      )}
    </View>
  );
}
