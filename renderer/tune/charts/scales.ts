/** Axis ranges with round ticks. They move seldom, so a chart holds still while points fill in. */
import { type Isa, shippedCurve } from '../../../solver/index.ts';
import { formatCount, formatNumber, xAxis, yAxis } from '../../kit/index.ts';

function roundStep(span: number, mostTicks: number): number {
  const power = 10 ** Math.floor(Math.log10(span / mostTicks));
  return ([1, 2, 5].find((step) => span / (step * power) <= mostTicks) ?? 10) * power;
}

function steps(from: number, to: number, step: number): number[] {
  return Array.from(
    { length: Math.floor((to - from) / step + 1e-9) + 1 },
    (_, i) => from + i * step,
  );
}

/** From about `least` to just above `most`. */
export function valueAxis(label: string, least: number, most: number, mostTicks: number) {
  const step = roundStep(most - least, mostTicks);
  const round = (value: number, way: (x: number) => number): number =>
    (way((value / step) * 4) * step) / 4;
  const domain = [round(least, Math.floor), round(most + (most - least) / 40, Math.ceil)] as const;
  return {
    ...yAxis(label),
    type: 'number',
    domain,
    allowDataOverflow: true,
    ticks: steps(Math.ceil(domain[0] / step) * step, domain[1], step),
    tickFormatter: formatNumber,
  } as const;
}

export function speedAxis(speeds: readonly number[], least = 0) {
  return valueAxis('Throughput (MiB/s)', least, Math.max(...speeds, 1), 7);
}

/** Whether the speed axis can extend to this level line without squashing the kernels' curves at the bottom. */
export const fitsAbove = (fastest: number, level: number): boolean => level <= 3 * fastest;

export function largestBudget(isa: Isa): number {
  return shippedCurve(isa).length - 1;
}

export function countAxis(label: string, largest: number, mostTicks: number, least = 0) {
  return {
    ...xAxis(label),
    type: 'number',
    domain: [least, largest],
    allowDataOverflow: true,
    padding: { left: 6, right: 6 },
    ticks: steps(0, largest, Math.max(1, roundStep(largest - least, mostTicks))).filter(
      (tick) => tick >= least,
    ),
    tickFormatter: formatCount,
  } as const;
}

export function budgetAxis(least: number, largest: number) {
  return { ...countAxis('Budget (groups in the prefix)', largest, 7, least), dataKey: 'budget' };
}

/** A logarithmic axis cannot show zero, so it stops here. */
export const LEAST_RATE = 0.001;
const RATE_TICKS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1];

export function rateScale(rates: readonly number[]) {
  const [bottom, top] = [Math.max(Math.min(...rates), LEAST_RATE) * 0.93, 1.06];
  return {
    type: 'number',
    scale: 'log',
    domain: [bottom, top],
    allowDataOverflow: true,
    ticks: RATE_TICKS.filter((tick) => tick >= bottom && tick <= top),
    tickFormatter: (rate: number) => `${formatNumber(rate * 100)}%`,
  } as const;
}
