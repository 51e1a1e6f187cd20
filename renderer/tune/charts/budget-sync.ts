import type { MouseHandlerDataParam } from 'recharts';
import type { KernelPair } from '../../../solver/index.ts';
import { select } from '../settings.ts';

/** Props for the two charts over the budget: they share a cursor, and a click selects. */
export function budgetChart(pair: KernelPair) {
  const onClick = ({ activeLabel }: MouseHandlerDataParam): void => {
    if (activeLabel !== undefined) select({ ...pair, budget: Number(activeLabel) });
  };
  return { syncId: 'budget', syncMethod: 'value', onClick } as const;
}
