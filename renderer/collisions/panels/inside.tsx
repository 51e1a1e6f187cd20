/** A block's 80 steps: the DV, the message difference that follows from it, and what the state does. */
import type { PropsWithChildren, ReactElement } from 'react';
import { countBits } from '../../../solver/bits.ts';
import { GLOSSARY, Slider, Term } from '../../kit/index.ts';
import { type Inside, insideOf, shownRole } from '../facts.ts';
import type { Scene } from '../scene.ts';
import { move } from '../store.ts';
import { Band, BitGrid, Ring, stateWords, StepAxis } from './bit-grid.tsx';
import { CloseUp, RoleBadge } from './subject.tsx';

const REGISTERS = ['A', 'B', 'C', 'D', 'E'];
const MESSAGE =
  'The bits in which the two blocks’ 80 message words differ: each disturbance, and its five corrections.';
const STATE =
  'The bits in which the word that each step computes really differs, between this block and its partner.';

const goTo = (at: number): void => move(() => ({ at }));

/** The ringed bits, close up. A difference enters at A, and moves one register along with each step. */
function LocalCollision({
  moves,
  differences,
  at,
  children,
}: PropsWithChildren<Inside>): ReactElement {
  return (
    <table className="collisions-moves">
      <caption>
        {children}
        <strong>One of the DV’s local collisions</strong>, ringed, and the bits that then differ in
        each register
      </caption>
      <thead>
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
            <td>
              bit {bit}
              {!flipped && '*'}
            </td>
            {differences[step + 1]?.map((word, register) => (
              <td key={register} data-differs={word !== 0 || undefined}>
                {countBits(word)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
      {moves.some(({ flipped }) => !flipped) && (
        <tfoot>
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
  const bands = (
    <>
      <Band kind="equal" from={equal[0] - 1} to={equal[1]} />
      <Band kind="cursor" from={at} to={at + 1} />
    </>
  );
  return (
    <div className="collisions-grids">
      <span className="small muted">Step</span>
      <h3>
        <Term meaning={GLOSSARY.dv}>Disturbance vector</Term>
      </h3>
      <h3>
        <Term meaning={MESSAGE}>Message difference</Term>
      </h3>
      <h3>
        <Term meaning={STATE}>State difference</Term>
      </h3>
      <StepAxis middle={middle} />
      <BitGrid
        label={`The disturbances of ${dv.name}`}
        kind="disturbance"
        words={dv.disturbance}
        onPick={goTo}
      >
        {bands}
        <Ring {...moves[0]!} />
      </BitGrid>
      <BitGrid label="The message difference" kind="message" words={dv.difference} onPick={goTo}>
        {bands}
        {moves.map((each) => (
          <Ring key={each.step} {...each} />
        ))}
      </BitGrid>
      <BitGrid label="The state difference" kind="state" words={stateWords(inside)} onPick={goTo}>
        {bands}
      </BitGrid>
      <p className="small muted">
        Bit 31 is on the left of each grid, and bit 0 on the right. In the green band the states are
        equal.
      </p>
    </div>
  );
}

export function InsidePanel({ scene }: { scene: Scene }): ReactElement {
  const inside = insideOf(scene);
  const slider = inside && (
    <Slider
      label="Step of SHA-1"
      hideLabel
      min={0}
      max={79}
      value={inside.at}
      valueText={`Step ${inside.at}`}
      onChange={goTo}
    />
  );
  return (
    <CloseUp scene={scene} controls={slider}>
      {inside && (
        <div className="collisions-beside">
          <Grids {...inside} />
          <LocalCollision {...inside}>
            <p>
              This block: <RoleBadge of={shownRole(scene)} />
            </p>
          </LocalCollision>
        </div>
      )}
    </CloseUp>
  );
}
