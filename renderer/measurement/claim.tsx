import type { ReactElement } from 'react';
import { asFastAs, fastestFirst, formatRatio, ratioOf } from '../../engine/runs/meaning/index.ts';
import type { Point, Throughput } from '../../engine/runs/schema.ts';
import { GLOSSARY, Term } from '../kit/index.ts';

export const PLAIN = <Term meaning={GLOSSARY.plain}>plain SHA-1</Term>;

/**
 * "3.41 times as fast as NAME": against the fastest of `rivals`, then plain SHA-1, then the kernel's
 * built-in build. Each ratio gives its interval on hover or focus.
 */
export function claimsOf(
  best: Throughput & Pick<Point, 'shipped'>,
  rivals: readonly (Throughput & { name: string })[],
  plain: Throughput | undefined,
): ReactElement[] {
  const [rival] = rivals.filter(({ interval }) => interval).sort(fastestFirst);
  const others = [
    [rival?.name, rival],
    [PLAIN, plain],
    ['its built-in build', best.shipped],
  ] as const;
  return others.flatMap(([name, speed], index) => {
    const ratio = speed && ratioOf(best, speed);
    if (!ratio) return [];
    const meaning = `${formatRatio(ratio.value, ratio.interval)}, from the far ends of both 95% intervals. The two were timed in the same rounds.`;
    return (
      <span key={index}>
        <Term meaning={meaning}>{asFastAs(ratio)}</Term> {name}
      </span>
    );
  });
}
