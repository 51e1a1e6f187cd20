import type { ReactElement } from 'react';
import { Stepper, Term } from '../kit/index.ts';
import { goToStep, stepBy } from './actions.ts';
import { narrate } from './narration/index.ts';
import type { Scene } from './scene.ts';
import { STEP_IDS, type StepId, STEPS } from './story.ts';

const KEYS = (
  <dl className="pairs">
    {Object.entries({
      'Page Down, Page Up': 'Next or previous step; also N, P',
      '←, →': 'Previous or next block',
      '↑, ↓': 'Move through the 80 steps, or scroll',
      'A, B': 'Look at that file',
      'F, Shift+F, R': 'Flip a byte, in both, reset',
      'S, M, D': 'The three examples',
      O: 'Open files',
      W: 'Make a witness',
      L: 'Large type',
    }).flatMap(([keys, action]) => [<dt key={keys}>{keys}</dt>, <dd key={action}>{action}</dd>])}
  </dl>
);

/** Scrolls the bar to the current step, where it is too narrow for all of them. */
function reveal(button: HTMLElement | null): void {
  button?.scrollIntoView({ block: 'nearest', inline: 'center' });
}

/** The bar of lesson steps. It is not a tab list, which would swallow the Page Up and Page Down that a clicker sends. */
export function StepBar({ step }: { step: StepId }): ReactElement {
  return (
    <fieldset className="collisions-steps line small muted" aria-label="Lesson">
      <div className="tab-list">
        {STEP_IDS.map((id) => (
          <button
            key={id}
            type="button"
            ref={id === step ? reveal : undefined}
            aria-current={id === step && 'step'}
            onClick={() => void goToStep(id)}
          >
            {STEPS[id].label}
          </button>
        ))}
      </div>
      <Term meaning={KEYS}>Keys</Term>
      <Stepper of="step" onStep={stepBy} />
    </fieldset>
  );
}

export function Narration({ scene }: { scene: Scene }): ReactElement | null {
  const words = narrate(scene);
  if (!words) return null;
  return (
    <header className="collisions-narration" aria-live="polite">
      <h2>{words.heading}</h2>
      <p className="muted">{words.text}</p>
    </header>
  );
}
