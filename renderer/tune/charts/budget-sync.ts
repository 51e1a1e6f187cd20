import type { MouseHandlerDataParam } from 'recharts';
import { compiledBudgets, type KernelPair } from '../../../solver/index.ts';
import { CHART_MARGIN } from '../../kit/index.ts';
import { select } from '../selection.ts';

/** Props for the two charts over the budget: they share a cursor, and a click selects. */
export function budgetChart(pair: KernelPair) {
  const onClick = ({ activeLabel }: MouseHandlerDataParam): void => {
    if (activeLabel !== undefined) select({ ...pair, budget: Number(activeLabel) });
  };
  return { syncId: 'budget', margin: CHART_MARGIN, onClick };
}

/** One row for each compiled budget. The cursor is shared by row, so both charts use these. */
export function budgetRows<Row>(
  { isa }: KernelPair,
  row: (budget: number) => Row,
): (Row & { budget: number })[] {
  return compiledBudgets(isa).map((budget) => ({ ...row(budget), budget }));
}
