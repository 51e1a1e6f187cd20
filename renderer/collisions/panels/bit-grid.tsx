import type { PointerEvent, ReactElement, ReactNode } from 'react';
import { range } from '../../../solver/bits.ts';
import { STEPS } from '../../../solver/schedule.ts';
import type { Recompression } from '../../../solver/recompression.ts';

const BITS = 32;

/** The word that each step adds to the state is its new A. The other registers are older copies of it. */
export const stateWords = ({ differences }: Recompression): number[] =>
  differences.slice(1).map(([a]) => a!);

function cellsOf(words: ArrayLike<number>): string {
  const cells = range(STEPS).flatMap((step) =>
    range(BITS)
      .filter((bit) => (words[step]! >>> bit) & 1)
      .map((bit) => `M${BITS - 1 - bit + 0.05} ${step}h.9v1h-.9z`),
  );
  return cells.join('');
}

/** Steps `from` up to `to`, across a grid. */
export function Band(props: { from: number; to: number; kind: 'equal' | 'cursor' }): ReactElement {
  return <rect data-band={props.kind} y={props.from} width={BITS} height={props.to - props.from} />;
}

export function Ring({ step, bit }: { step: number; bit: number }): ReactElement {
  return <rect data-ring x={BITS - 1 - bit - 0.15} y={step - 0.15} width={1.3} height={1.3} />;
}

/** The numbers of some steps, beside grids. */
export function StepAxis({ middle }: { middle: number }): ReactElement {
  return (
    <div className="collisions-axis" aria-hidden>
      {[0, 20, 40, middle, STEPS - 1].map((step) => (
        <span key={step} style={{ top: `${(100 * (step + 0.5)) / STEPS}%` }}>
          {step}
        </span>
      ))}
    </div>
  );
}

/** A row for each of the 80 steps, from the top, and a column for each bit, with bit 31 on the left. */
export function BitGrid(props: {
  label: string;
  kind: 'disturbance' | 'message' | 'state';
  words: ArrayLike<number>;
  onPick?: (step: number) => void;
  children?: ReactNode;
}): ReactElement {
  const pick = ({ buttons, clientY, currentTarget }: PointerEvent): void => {
    const { top, height } = currentTarget.getBoundingClientRect();
    if (buttons === 1)
      props.onPick?.(
        Math.max(0, Math.min(STEPS - 1, Math.floor((STEPS * (clientY - top)) / height))),
      );
  };
  return (
    <div className="collisions-grid" data-kind={props.kind}>
      <svg
        viewBox={`0 0 ${BITS} ${STEPS}`}
        preserveAspectRatio="none"
        aria-label={props.label}
        onPointerDown={pick}
        onPointerMove={pick}
      >
        <path d={cellsOf(props.words)} />
        {props.children}
      </svg>
    </div>
  );
}
