/** Everything about the selected kernel. */
import { Maximize2, Minimize2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { IconButton, Tabs } from '../../kit/index.ts';
import { PlanPanel } from '../plan/panel.tsx';
import { useSettings } from '../settings.ts';
import { WhatIfPanel } from '../what-if/panel.tsx';
import { DvSurvival } from './dv-survival.tsx';
import { PlanBrowser } from './plan-browser.tsx';
import { Samples } from './samples.tsx';
import { Summary } from './summary.tsx';
import { Time } from './time.tsx';

const TABS = {
  time: 'Time',
  dvs: 'DVs',
  plan: 'Code',
  samples: 'Samples',
  'own-plan': 'Your plan',
  'what-if': 'What-if',
};

export function Inspector(): ReactElement {
  const { tab, wide } = useSettings();
  return (
    <section className="panel tune-inspector" aria-label="Selected kernel" data-wide={wide}>
      <Summary />
      <IconButton
        icon={wide ? Minimize2 : Maximize2}
        label={wide ? 'Narrow the inspector' : 'Widen the inspector'}
        onClick={() => useSettings.setState({ wide: !wide })}
      />
      <Tabs
        label="Inspector"
        tabs={TABS}
        value={tab}
        onChange={(tab) => useSettings.setState({ tab })}
      >
        {tab === 'time' && <Time />}
        {tab === 'dvs' && <DvSurvival />}
        {tab === 'plan' && <PlanBrowser />}
        {tab === 'samples' && <Samples />}
        {tab === 'own-plan' && <PlanPanel />}
        {tab === 'what-if' && <WhatIfPanel />}
      </Tabs>
    </section>
  );
}
