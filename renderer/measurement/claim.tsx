import type { ReactElement, ReactNode } from 'react';
import { asFastAs, formatRatio, type Ratio } from '../../engine/runs/meaning/index.ts';
import { Term } from '../kit/index.ts';

/** "3.41 times as fast as NAME". The ratio gives its interval on hover or focus. */
export function Claim({ ratio, children }: { ratio: Ratio; children: ReactNode }): ReactElement {
  const meaning = `${formatRatio(ratio.value, ratio.interval)}, from the far ends of both 95% intervals. The two were timed in the same rounds.`;
  return (
    <>
      <Term meaning={meaning}>{asFastAs(ratio)}</Term> {children}
    </>
  );
}
