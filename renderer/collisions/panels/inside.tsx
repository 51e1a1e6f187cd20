/** A block's 80 steps: the DV, the message difference that follows from it, and what the state does. */
import type { ReactElement } from 'react';
import { countBits } from '../../../solver/bits.ts';
import { GLOSSARY, Term } from '../../kit/index.ts';
import { type Inside, insideOf, type Role, shownRole } from '../facts.ts';
import type { Scene } from '../scene.ts';
import { move } from '../store.ts';
import { BitGrid, stateWords, StepAxis } from './bit-grid.tsx';
import { CloseUp, RoleBadge } from './subject.tsx';

const REGISTERS = ['A', 'B', 'C', 'D', 'E'];
const HEADINGS = {
  'Disturbance vector': GLOSSARY.dv,
  'Message difference':
    'The bits in which the two blocks’ 80 message words differ: each disturbance, and its five corrections.',
  'State difference':
    'The bits in which the word that each step computes really differs, between this block and its partner.',
};

const goTo = (at: number): void => move(() => ({ at }));

/** The ringed bits, close up. A difference enters at A, and moves one register along with each step. */
function LocalCollision({ moves, differences, at, of }: Inside & { of: Role }): ReactElement {
  return (
    <table className="collisions-moves figures nowrap">
      <caption>
        <p>
          This block: <RoleBadge of={of} />
        </p>
        <strong>One of the DV’s local collisions</strong>, ringed, and the bits that then differ in
        each register
      </caption>
      <thead className="small muted">
        <tr>
          {['Step', 'Flips', ...REGISTERS].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {moves.map(({ step, bit, flipped }) => (
          <tr key={step} aria-current={step === at}>
            <th>{step}</th>
            <td>bit {flipped ? bit : `${bit}*`}</td>
            {differences[step + 1]?.map((word, register) => (
              <td
                key={register}
                className="collisions-cell muted"
                data-differs={word !== 0 || undefined}
              >
                {countBits(word)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
      {moves.some(({ flipped }) => !flipped) && (
        <tfoot className="small muted">
          <tr>
            <td colSpan={7}>* Cancels with a neighbour’s flip.</td>
          </tr>
        </tfoot>
      )}
    </table>
  );
}

function Grids(inside: Inside): ReactElement {
  const { dv, moves, at, equal, middle } = inside;
  const shared = { equal, outlined: [at, at + 1], onPick: goTo } as const;
  return (
    <div className="collisions-grids">
      <span className="small muted">Step</span>
      {Object.entries(HEADINGS).map(([heading, meaning]) => (
        <h3 key={heading}>
          <Term meaning={meaning}>{heading}</Term>
        </h3>
      ))}
      <StepAxis middle={middle} />
      <BitGrid
        {...shared}
        label={`The disturbances of ${dv.name}`}
        words={dv.disturbance}
        colour="var(--series-7)"
        ringed={moves.slice(0, 1)}
      />
      <BitGrid
        {...shared}
        label="The message difference"
        words={dv.difference}
        colour="var(--series-5)"
        ringed={moves}
      />
      <BitGrid {...shared} label="The state difference" words={stateWords(inside)} />
      <p className="small muted">
        Bit 31 is on the left of each grid, and bit 0 on the right. In the green band the states are
        equal.
      </p>
    </div>
  );
}

export function InsidePanel({ scene }: { scene: Scene }): ReactElement {
  const inside = insideOf(scene);
  const at = inside?.at ?? 0;
  const slider = { label: 'Step of SHA-1', max: 79, value: at, valueText: `Step ${at}` };
  return (
    <CloseUp scene={scene} slider={inside && { ...slider, onChange: goTo }}>
      {inside && (
        <div className="collisions-beside">
          <Grids {...inside} />
          <LocalCollision {...inside} of={shownRole(scene)} />
        </div>
      )}
    </CloseUp>
  );
}
