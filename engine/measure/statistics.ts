/**
 * Timing samples have a long slow tail, because anything else on the machine can only delay a
 * kernel. So everything here rests on medians, which ignore that tail.
 */
import type { Noise, Throughput } from '../runs/schema.ts';

const CONFIDENCE = 0.95;
/** With fewer samples than this, even their whole range is short of that confidence. */
export const FEWEST_USEFUL_SAMPLES = 6;
/** The largest spread of samples that counts as each level of noise. */
const SPREAD = { low: 0.01, moderate: 0.03 };
const MOST_WAITING = 0.1;

const ascending = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);

export function median(values: readonly number[]): number {
  const sorted = ascending(values);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

/**
 * Two samples between which the true median lies with 95% confidence or more, whatever their
 * distribution. Each sample falls below the median as a coin falls heads, so the k-th smallest is
 * above it just when n tosses give fewer than k heads. Null if even the extremes would not do.
 */
export function medianInterval(values: readonly number[]): [number, number] | null {
  const sorted = ascending(values);
  const n = sorted.length;
  // The binomial terms are kept as logarithms, since 2^-n underflows.
  let logChance = -n * Math.LN2;
  let k = 0;
  for (let missing = Math.exp(logChance); missing <= (1 - CONFIDENCE) / 2;) {
    logChance += Math.log((n - k) / ++k);
    missing += Math.exp(logChance);
  }
  return k === 0 ? null : [sorted[k - 1]!, sorted[n - k]!];
}

/** Theil and Sen's slope: the median of those between every two points, so no stray one tilts it. */
export function medianSlope(points: readonly (readonly [x: number, y: number])[]): number {
  return median(
    points.flatMap(([x, y], at) => points.slice(0, at).map(([x0, y0]) => (y - y0) / (x - x0))),
  );
}

/** Rounds to six digits, which is far more than a clock can tell, and keeps saved runs readable. */
export function rounded(value: number): number {
  return Number(value.toPrecision(6));
}

export function summarize(mibPerSec: readonly number[]): Throughput {
  const samples = mibPerSec.map(rounded);
  return { mibPerSec: rounded(median(samples)), interval: medianInterval(samples), samples };
}

export function measureNoise(series: readonly Throughput[], waiting: number): Noise {
  const strays = series.map(({ mibPerSec, samples }) =>
    median(samples.map((sample) => Math.abs(sample / mibPerSec - 1))),
  );
  const spread = median(strays);
  const level = (): Noise['level'] => {
    if (series.some(({ samples }) => samples.length < FEWEST_USEFUL_SAMPLES)) return 'unknown';
    if (spread > SPREAD.moderate || waiting > MOST_WAITING) return 'high';
    return spread > SPREAD.low ? 'moderate' : 'low';
  };
  return { level: level(), spread: rounded(spread), waiting: rounded(waiting) };
}

export function noiseWarnings({ level, spread, waiting }: Noise): string[] {
  if (level === 'unknown') return ['Too few rounds finished for these figures to be trusted.'];
  if (level !== 'high') return [];
  const cause =
    waiting > MOST_WAITING
      ? `other work had the core ${(waiting * 100).toFixed(0)}% of the time`
      : `a typical sample is ${(spread * 100).toFixed(1)}% from its median`;
  return [`The machine was noisy: ${cause}. If you can, stop other work there and measure again.`];
}
