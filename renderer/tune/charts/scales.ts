/** Axis ranges with round ticks. They move seldom, so a chart holds still while points fill in. */
import type { Point } from '../../../engine/runs/schema.ts';
import { compiledBudgets, type Isa } from '../../../solver/index.ts';
import { formatCount, formatNumber, xAxis, yAxis } from '../../kit/index.ts';
import { useSettings } from '../settings.ts';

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

/** From `least`, or zero, to just above the fastest. */
export function speedAxis(speeds: readonly number[], least = 0) {
  const most = Math.max(...speeds, 1);
  const step = roundStep(most - least, 8);
  const round = (speed: number, way: (x: number) => number): number =>
    (way((speed / step) * 4) * step) / 4;
  const domain = [round(least, Math.floor), round(most + (most - least) / 40, Math.ceil)] as const;
  return {
    ...yAxis('Throughput (MiB/s)'),
    type: 'number',
    domain,
    allowDataOverflow: true,
    ticks: steps(Math.ceil(domain[0] / step) * step, domain[1], step),
    tickFormatter: (speed: number) => (speeds.length > 0 ? formatNumber(speed) : ''),
  } as const;
}

/** Zoomed in, a speed axis starts at this share of the fastest point. */
const PEAK = 0.8;

/** The axis for some kernels' points, and for plain SHA-1 above them. */
export function useKernelSpeedAxis(points: readonly Point[], plain: number | undefined) {
  const zoomed = useSettings((settings) => settings.zoomed);
  if (plain === undefined) return speedAxis([]);
  const speeds = points.map(({ mibPerSec }) => mibPerSec);
  if (!zoomed) return speedAxis([plain, ...speeds]);
  const fastest = Math.max(...speeds);
  // Plain SHA-1 stays in view unless it is so far above that there would be no zoom left.
  return speedAxis([...speeds, plain * PEAK < fastest ? plain : fastest * 1.03], fastest * PEAK);
}

export function largestBudget(isa: Isa): number {
  return compiledBudgets(isa).at(-1) ?? 0;
}

export function countAxis(label: string, largest: number, mostTicks: number) {
  return {
    ...xAxis(label),
    type: 'number',
    domain: [0, largest],
    allowDataOverflow: true,
    padding: { left: 6, right: 6 },
    ticks: steps(0, largest, Math.max(1, roundStep(largest, mostTicks))),
    tickFormatter: formatCount,
  } as const;
}

export function budgetAxis(isa: Isa) {
  return {
    ...countAxis('Budget (groups in the prefix)', largestBudget(isa), 8),
    dataKey: 'budget',
  };
}

/** A logarithmic axis cannot show zero, so it stops here. */
export const LEAST_RATE = 0.001;
const RATE_TICKS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2];

export function rateScale(rates: readonly number[], top: number) {
  const bottom = Math.max(Math.min(...rates, 0.047), LEAST_RATE) * 0.85;
  return {
    type: 'number',
    scale: 'log',
    domain: [bottom, top],
    allowDataOverflow: true,
    ticks: RATE_TICKS.filter((tick) => tick >= bottom && tick <= top),
    tickFormatter: (rate: number) => formatNumber(rate * 100),
  } as const;
}
