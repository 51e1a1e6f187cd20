/**
 * Timing samples have a long slow tail, because anything else on the machine can only delay a
 * kernel. So everything here rests on medians, which ignore that tail.
 */
import type { Noise, Throughput } from '../runs/schema.ts';

const CONFIDENCE = 0.95;
/** With fewer samples than this, even their whole range is short of that confidence. */
export const FEWEST_USEFUL_SAMPLES = 6;
/** The most that each level of noise allows. */
const SPREAD = { low: 0.01, moderate: 0.03 };
const MOST_WAITING = 0.1;

const ascending = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);

export function median(values: readonly number[]): number {
  const sorted = ascending(values);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

/** The chance of `wanted` or more successes. It works in logarithms so that no term underflows. */
function binomialTail(trials: number, chance: number, wanted: number): number {
  let logTerm = trials * Math.log(chance);
  let sum = 0;
  for (let successes = trials; successes >= wanted; successes--) {
    sum += Math.exp(logTerm);
    logTerm += Math.log((successes / (trials - successes + 1)) * ((1 - chance) / chance));
  }
  return sum;
}

/**
 * The percentile bootstrap interval of the median, as infinitely many resamples would give it.
 * A resample's median is among the k smallest of n values just when half of its n draws are, and
 * that is a binomial event. So nothing is drawn, and the same samples give the same interval.
 */
export function medianInterval(values: readonly number[]): [number, number] {
  const sorted = ascending(values);
  const n = sorted.length;
  let k = 1;
  while (binomialTail(n, k / n, Math.ceil(n / 2)) < (1 - CONFIDENCE) / 2) k++;
  return [sorted[k - 1]!, sorted[n - k]!];
}

/** Six digits are far more than a clock can tell, and keep saved runs readable. */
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
  return [`This machine is noisy: ${cause}. If you can, stop other work and measure again.`];
}
