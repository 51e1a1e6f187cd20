/** Everything about the selected kernel. */
import { Maximize2, Minimize2 } from 'lucide-react';
import { type ReactElement, useMemo } from 'react';
import { shippedPlan } from '../../../solver/index.ts';
import { IconButton, Tabs } from '../../kit/index.ts';
import { PlanPanel } from '../plan/panel.tsx';
import { useSettings } from '../settings.ts';
import { useSelection } from '../shown.ts';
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
  const spec = useSelection();
  const tab = useSettings((settings) => settings.tab);
  const wide = useSettings((settings) => settings.wide);
  const plan = useMemo(() => shippedPlan(spec.isa, spec.budget), [spec.isa, spec.budget]);
  return (
    <section className="panel tune-inspector" aria-label="Selected kernel">
      <Summary spec={spec} />
      <IconButton
        icon={wide ? Minimize2 : Maximize2}
        label={wide ? 'Narrow the inspector' : 'Widen the inspector'}
        onClick={() => useSettings.setState({ wide: !wide })}
      />
      <Tabs
        label="Inspector"
        tabs={TABS}
        value={tab}
        onChange={(value) => useSettings.setState({ tab: value })}
      >
        {tab === 'time' && <Time spec={spec} />}
        {tab === 'dvs' && <DvSurvival spec={spec} plan={plan} />}
        {tab === 'plan' && <PlanBrowser spec={spec} plan={plan} />}
        {tab === 'samples' && <Samples spec={spec} />}
        {tab === 'own-plan' && <PlanPanel />}
        {tab === 'what-if' && <WhatIfPanel />}
      </Tabs>
    </section>
  );
}
