/** The one-file lesson: the app's Collisions view, with the lab running in the page. */
import '../renderer/kit/styles.css';
import './page.css';
import { Tooltip } from 'radix-ui';
import { createRoot } from 'react-dom/client';
import { adopt } from '../engine/lab/host.browser.ts';
import { CollisionsView, openFiles } from '../renderer/collisions/index.tsx';
import { usePreferences } from '../renderer/collisions/preferences.ts';
import { DropZone } from '../renderer/kit/drop-zone.tsx';
import { Toasts } from '../renderer/kit/toasts.tsx';
import { keepFocus } from '../renderer/shell/focus.ts';
import { followAddress } from './address.ts';

usePreferences.setState({ largeType: matchMedia('(width >= 64rem)').matches });
await followAddress();
keepFocus();
createRoot(document.getElementById('root') as HTMLElement).render(
  <Tooltip.Provider delayDuration={200}>
    <CollisionsView />
    <Toasts />
    <DropZone onDrop={({ files }) => void openFiles(Array.from(files, adopt))}>
      One or two files. They stay in this browser.
    </DropZone>
  </Tooltip.Provider>,
);
