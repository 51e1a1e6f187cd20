import { ALargeSmall, Download, FolderOpen } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, Checkbox } from '../kit/index.ts';
import { chooseFiles, openExample, showsExample } from './actions.ts';
import { StepBar } from './guide.tsx';
import { host } from './host.ts';
import { EXAMPLE_NAMES, toggleLargeType, usePreferences } from './preferences.ts';
import type { Scene } from './scene.ts';
import { move, revise, useLab } from './store.ts';

export function Openers(): ReactElement {
  const opened = useLab(({ scene }) => scene?.opened);
  return (
    <div className="row">
      {EXAMPLE_NAMES.map((name) => (
        <Button
          key={name}
          aria-pressed={opened && showsExample(opened, name)}
          onClick={() => void openExample(name)}
        >
          {name}
        </Button>
      ))}
      <Button
        icon={FolderOpen}
        title="Open one or two files (O)"
        onClick={() => void chooseFiles()}
      >
        Open…
      </Button>
    </div>
  );
}

export function Toolbar({ scene }: { scene: Scene }): ReactElement {
  const { largeType } = usePreferences();
  return (
    <>
      <Openers />
      <Checkbox
        label="As git blobs"
        value={scene.framing === 'blob'}
        onChange={(blob) => move(() => ({ framing: blob ? 'blob' : 'file' }))}
      />
      <Checkbox
        label="Reduced-round mode"
        value={scene.opened.reducedRound}
        onChange={(reducedRound) => revise(() => ({ reducedRound }))}
      />
      <Button
        icon={ALargeSmall}
        aria-label="Large type"
        aria-pressed={largeType}
        title="Large type, for a projector (L)"
        onClick={toggleLargeType}
      >
        <span className="collisions-optional">Large type</span>
      </Button>
      {host.saveLesson && (
        <Button
          icon={Download}
          aria-label="Save lesson"
          title="Save the lesson as one web page, for a class"
          onClick={host.saveLesson}
        >
          <span className="collisions-optional">Save lesson</span>
        </Button>
      )}
      <StepBar step={scene.step} />
    </>
  );
}
