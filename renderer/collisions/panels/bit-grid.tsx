import type { PointerEvent, ReactElement } from 'react';
import { range } from '../../../solver/bits.ts';
import type { Move, Recompression } from '../../../solver/recompression.ts';
import { STEPS } from '../../../solver/schedule.ts';

const BITS = 32;
const RING = { width: 1.3, height: 1.3, fill: 'none', stroke: 'var(--ink)', strokeWidth: 1.25 };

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

/** The rectangle that spans a grid from step `from` up to step `to`. */
const band = (from: number, to: number) => ({ y: from, width: BITS, height: to - from });

/** The numbers of some steps, beside grids. */
export function StepAxis({ middle }: { middle: number }): ReactElement {
  return (
    <div className="collisions-axis small muted" aria-hidden>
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
  words: ArrayLike<number>;
  colour?: string;
  equal: Recompression['equal'];
  outlined: readonly [from: number, to: number] | false;
  ringed?: readonly Move[];
  onPick?: (step: number) => void;
}): ReactElement {
  const { colour = 'var(--series-1)', equal, outlined } = props;
  const pick = ({ buttons, clientY, currentTarget }: PointerEvent): void => {
    const { top, height } = currentTarget.getBoundingClientRect();
    const step = Math.floor((STEPS * (clientY - top)) / height);
    if (buttons === 1) props.onPick?.(Math.max(0, Math.min(STEPS - 1, step)));
  };
  return (
    <div onPointerDown={pick} onPointerMove={pick}>
      <svg
        className="cover"
        viewBox={`0 0 ${BITS} ${STEPS}`}
        preserveAspectRatio="none"
        aria-label={props.label}
      >
        <path d={cellsOf(props.words)} fill={colour} />
        <rect {...band(equal[0] - 1, equal[1])} fill="var(--good)" fillOpacity={0.2} />
        {outlined && <rect {...band(...outlined)} fill="none" stroke="var(--ink-muted)" />}
        {props.ringed?.map(({ step, bit }) => (
          <rect key={step} x={BITS - 1 - bit - 0.15} y={step - 0.15} {...RING} />
        ))}
      </svg>
    </div>
  );
}
