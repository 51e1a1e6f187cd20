/** Axes with round ticks. Their ranges move seldom, so a chart holds still while points fill in. */
import type { MouseHandlerDataParam } from 'recharts';
import type { KernelPair } from '../../../solver/index.ts';
import { formatNumber } from '../../kit/format.ts';
import { select } from '../settings.ts';

const AXIS = { type: 'number', allowDataOverflow: true, tickFormatter: formatNumber } as const;

function roundStep(span: number, mostTicks: number): number {
  const power = 10 ** Math.floor(Math.log10(span / mostTicks));
  return ([1, 2, 5].find((step) => span / (step * power) <= mostTicks) ?? 10) * power;
}

function linearAxis(label: string, from: number, to: number, step: number) {
  const [first, last] = [Math.ceil(from / step), Math.floor(to / step + 1e-9)];
  const ticks = Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
  return { ...AXIS, label, domain: [from, to] as const, ticks };
}

/** From about `least` to just above `most`. Its ends lie on quarters of a step. */
export function valueAxis(label: string, least: number, most: number, mostTicks: number) {
  const step = roundStep(most - least, mostTicks);
  const quarter = step / 4;
  const from = Math.floor(least / quarter) * quarter;
  const to = Math.ceil((most + (most - least) / 40) / quarter) * quarter;
  return linearAxis(label, from, to, step);
}

export function speedAxis(speeds: number[], least = 0) {
  return valueAxis('Throughput (MiB/s)', least, Math.max(...speeds, 1), 7);
}

/** Whether the speed axis can extend to this level line without squashing the kernels' curves at the bottom. */
export const fitsAbove = (fastest: number, level: number): boolean => level <= 3 * fastest;

export function countAxis(label: string, from: number, to: number, mostTicks: number) {
  const step = Math.max(1, roundStep(to - from, mostTicks));
  return { ...linearAxis(label, from, to, step), padding: { left: 6, right: 6 } };
}

/** For the two charts over the budget, which share a cursor, and on which a click selects. */
export function overBudgets(pair: KernelPair, from: number, to: number) {
  const onClick = ({ activeLabel }: MouseHandlerDataParam): void => {
    if (activeLabel !== undefined) select({ ...pair, budget: Number(activeLabel) });
  };
  return {
    x: { ...countAxis('Budget (groups in the prefix)', from, to, 7), dataKey: 'budget' },
    plot: { syncId: 'budget', syncMethod: 'value', onClick } as const,
  };
}

/** A logarithmic axis cannot show zero, so it stops here. */
export const LEAST_RATE = 0.001;
const RATE_TICKS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1];

export function rateAxis(label: string, rates: number[]) {
  const domain = [Math.max(Math.min(...rates), LEAST_RATE) * 0.93, 1.06] as const;
  const ticks = RATE_TICKS.filter((tick) => tick >= domain[0]);
  const tickFormatter = (rate: number): string => `${formatNumber(rate * 100)}%`;
  return { ...AXIS, label, scale: 'log', domain, ticks, tickFormatter } as const;
}
