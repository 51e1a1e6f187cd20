import './shell.css';
import { Tooltip } from 'radix-ui';
import type { ReactElement } from 'react';
import { Toasts } from '../kit/toasts.tsx';
import { BusyDialog } from './busy-dialog.tsx';
import { DropTarget } from './drop-target.tsx';
import { EngineBanner } from './engine-banner.tsx';
import { useNavigation } from './navigation.ts';
import { PathPicker } from './path-picker.tsx';
import { Rail } from './rail.tsx';
import { StatusBar } from './status-bar.tsx';
import { ViewBoundary } from './view-boundary.tsx';
import { VIEWS } from './views.ts';

export function App(): ReactElement {
  const { view } = useNavigation();
  const { Content } = VIEWS[view];
  return (
    <Tooltip.Provider delayDuration={200}>
      <div className="shell">
        <Rail />
        <main className="column">
          <EngineBanner />
          <ViewBoundary key={view}>
            <Content />
          </ViewBoundary>
          <Toasts />
        </main>
        <StatusBar />
      </div>
      <BusyDialog />
      <PathPicker />
      <DropTarget />
    </Tooltip.Provider>
  );
}
