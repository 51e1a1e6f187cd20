import { GitCompareArrows } from 'lucide-react';
import { type ReactElement, useEffect, useLayoutEffect } from 'react';
import type { ScanProgress } from '../../engine/lab/scan.ts';
import { formatBytes } from '../kit/format.ts';
import { Button, EmptyState, Notice, ProgressBar, View } from '../kit/index.ts';
import { useShortcuts } from '../shell/shortcuts.ts';
import * as actions from './actions.ts';
import { Narration } from './guide.tsx';
import * as panels from './panels/index.ts';
import { toggleLargeType, usePreferences } from './preferences.ts';
import type { Scene } from './scene.ts';
import { isUntouched, move, opening, skipBlocks, useLab } from './store.ts';
import { panelsOf } from './story.ts';
import { Openers, Toolbar } from './toolbar.tsx';
import './collisions.css';
import './panels/panels.css';
import './panels/close-ups.css';

export { openFiles } from './actions.ts';

/** Scrolls the view by key. A browser scrolls only what holds the focus, and the focus is often on the toolbar. */
function scroll(heights: number): void {
  const body = document.querySelector('.collisions .view-body');
  body?.scrollBy({ top: heights * body.clientHeight });
}

const PANELS = { ...panels };

const SHORTCUTS = {
  PageDown: () => actions.stepBy(1),
  PageUp: () => actions.stepBy(-1),
  n: () => actions.stepBy(1),
  p: () => actions.stepBy(-1),
  ArrowRight: () => skipBlocks(1),
  ArrowLeft: () => skipBlocks(-1),
  ArrowDown: () => actions.advance(1) || scroll(0.15),
  ArrowUp: () => actions.advance(-1) || scroll(-0.15),
  End: () => scroll(100),
  Home: () => scroll(-100),
  a: () => move(() => ({ subject: 0 })),
  b: () => move(({ opened }) => ({ subject: opened.files.length - 1 })),
  f: () => actions.flip('subject'),
  F: () => actions.flip('both'),
  r: actions.resetFlips,
  w: () => void actions.makeWitness(),
  s: () => void actions.openExample('SHAttered'),
  m: () => void actions.openExample('Shambles'),
  d: () => void actions.openExample('Reduced-round'),
  o: () => void actions.chooseFiles(),
  l: toggleLargeType,
};

function Scanning({ name, bytes, size }: ScanProgress): ReactElement {
  return (
    <Notice action={<Button onClick={opening.cancel}>Cancel</Button>}>
      Scanning {name}: {formatBytes(bytes)} of {formatBytes(size)}
      <ProgressBar label="Scanning" fraction={bytes / size} />
    </Notice>
  );
}

const WELCOME = (
  <EmptyState
    icon={GitCompareArrows}
    title="See a SHA-1 collision, block by block"
    actions={<Openers />}
  >
    Start with SHAttered, two different PDFs with one SHA-1, and press Page Down to walk through it.
    Or drop one or two files of your own.
  </EmptyState>
);

function Lesson({ scene }: { scene: Scene }): ReactElement {
  useLayoutEffect(() => scroll(-100), [scene.step]);
  return (
    <>
      <Narration scene={scene} />
      <div className="collisions-panels stack" data-step={scene.step}>
        {panelsOf(scene).map((id) => {
          const Shown = PANELS[id];
          return <Shown key={id} scene={scene} />;
        })}
      </div>
    </>
  );
}

export function CollisionsView(): ReactElement {
  const scene = useLab((lab) => lab.scene);
  const error = useLab((lab) => lab.error);
  // A small file is scanned before its first report, so a flip does not blank the view.
  const progress = opening.useState((task) => task.status === 'running' && task.progress);
  const largeType = usePreferences((preferences) => preferences.largeType);
  useShortcuts(SHORTCUTS);
  useEffect(() => {
    const { example } = usePreferences.getState();
    if (example && isUntouched()) void actions.openExample(example);
  }, []);

  return (
    <View
      title="Collisions"
      toolbar={scene && <Toolbar scene={scene} />}
      className={largeType ? 'collisions collisions-large' : 'collisions'}
    >
      {progress && <Scanning {...progress} />}
      {!progress && error && <Notice tone="bad">{error}</Notice>}
      {!progress && (scene ? <Lesson scene={scene} /> : WELCOME)}
    </View>
  );
}
