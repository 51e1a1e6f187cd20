import type { ReactElement } from 'react';
import { Button } from '../../kit/index.ts';
import type { Scene } from '../scene.ts';
import { move } from '../store.ts';

/** Detection sees one file at a time. This chooses which. */
export function SubjectSwitch({ scene }: { scene: Scene }): ReactElement | null {
  if (scene.opened.files.length < 2) return null;
  return (
    <div className="collisions-subject">
      {scene.opened.files.map(({ letter, name }, subject) => (
        <Button
          key={letter}
          title={name}
          aria-pressed={subject === scene.subject}
          onClick={() => move(() => ({ subject }))}
        >
          File {letter}
        </Button>
      ))}
    </div>
  );
}
