/** Everything about the selected kernel. */
import { Maximize2, Minimize2 } from 'lucide-react';
import { Tabs } from 'radix-ui';
import type { ReactElement } from 'react';
import { IconButton } from '../../kit/index.ts';
import { PlanPanel } from '../plan/panel.tsx';
import { type Settings, useSettings } from '../settings.ts';
import { WhatIfPanel } from '../what-if/panel.tsx';
import { DvSurvival } from './dv-survival.tsx';
import { PlanBrowser } from './plan-browser.tsx';
import { Samples } from './samples.tsx';
import { Summary } from './summary.tsx';
import { Time } from './time.tsx';

const TABS = {
  time: { label: 'Time', Content: Time },
  dvs: { label: 'DVs', Content: DvSurvival },
  plan: { label: 'Code', Content: PlanBrowser },
  samples: { label: 'Samples', Content: Samples },
  'own-plan': { label: 'Your plan', Content: PlanPanel },
  'what-if': { label: 'What-if', Content: WhatIfPanel },
};

const showTab = (tab: string): void => useSettings.setState({ tab: tab as Settings['tab'] });

export function Inspector(): ReactElement {
  const { tab, wide } = useSettings();
  const { Content } = TABS[tab];
  return (
    <section className="panel tune-inspector" aria-label="Selected kernel" data-wide={wide}>
      <Summary />
      <IconButton
        icon={wide ? Minimize2 : Maximize2}
        label={wide ? 'Narrow the inspector' : 'Widen the inspector'}
        onClick={() => useSettings.setState({ wide: !wide })}
      />
      <Tabs.Root className="tabs column" value={tab} onValueChange={showTab}>
        <Tabs.List className="tab-list" aria-label="Inspector">
          {Object.entries(TABS).map(([value, { label }]) => (
            <Tabs.Trigger key={value} value={value}>
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <Tabs.Content className="tab-panel stack" value={tab}>
          <Content />
        </Tabs.Content>
      </Tabs.Root>
    </section>
  );
}
