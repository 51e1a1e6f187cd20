/** Two recompressions side by side, drawn outwards from the middle step. */
import type { ReactElement } from 'react';
import { counted } from '../../kit/format.ts';
import { FULL_REACH, type Attempt, attemptsOf } from '../facts.ts';
import { apart, type Scene } from '../scene.ts';
import { move } from '../store.ts';
import { BitGrid, stateWords, StepAxis } from './bit-grid.tsx';
import { CloseUp, RoleBadge } from './subject.tsx';

function AttemptRow({ attempt, reach }: { attempt: Attempt; reach: number }): ReactElement {
  const { title, middle, equal, dv, inputBits, outputBits } = attempt;
  const [from, to] = [Math.max(0, middle - reach), Math.min(80, middle + reach)];
  const words = stateWords(attempt).map((word, step) => (step >= from && step < to ? word : 0));
  const done = reach === FULL_REACH;
  return (
    <div className="collisions-grids collisions-attempt">
      <h3 className="line">
        <span className="truncate">{title}</span>
        {done && <RoleBadge of={attempt.role} />}
      </h3>
      <StepAxis middle={middle} />
      <BitGrid
        label={`The state difference: ${title}`}
        words={words}
        equal={equal}
        outlined={!done && [from, to]}
      />
      <div className="stack tight">
        <p className="grow">
          Inputs <strong>{from === 0 ? apart(inputBits) : '…'}</strong>
        </p>
        <p className="small muted">
          ↑ backwards
          <br />
          {dv.name}, from step {middle}
          <br />↓ forwards
        </p>
        <p>
          Outputs <strong>{done ? apart(outputBits) : '…'}</strong>
        </p>
      </div>
    </div>
  );
}

export function RecompressionPanel({ scene }: { scene: Scene }): ReactElement {
  const { reach = FULL_REACH } = scene;
  const slider = {
    label: 'Steps run from the middle',
    max: FULL_REACH,
    value: reach,
    valueText: reach === FULL_REACH ? 'All steps run' : `${counted(reach, 'step')} out`,
    onChange: (steps: number) => move(() => ({ reach: steps })),
  };
  return (
    <CloseUp scene={scene} slider={slider}>
      <div className="collisions-beside">
        {attemptsOf(scene)?.map((attempt, side) => (
          <AttemptRow key={side} attempt={attempt} reach={reach} />
        ))}
      </div>
    </CloseUp>
  );
}
