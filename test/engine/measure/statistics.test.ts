import fc from 'fast-check';
import { expect, test } from 'vitest';
import { randomData } from '../../../engine/measure/messages.ts';
import {
  measureNoise,
  median,
  medianInterval,
  noiseWarnings,
  summarize,
} from '../../../engine/measure/statistics.ts';
import { throughput } from '../runs/made-up-run.ts';

function seededUniforms(count) {
  const bytes = Buffer.from(randomData(count * 4));
  return Array.from({ length: count }, (_, index) => bytes.readUInt32LE(index * 4) / 2 ** 32);
}

test('the median ignores a sample that the scheduler interrupted', () => {
  expect(median([1500, 3, 1502])).toBe(1500);
  expect(median([1500, 3, 1502, 1504])).toBe(1501);
});

test.each([9, 15, 21])('the interval of %i samples is the one that resampling finds', (n) => {
  const resamples = 20_000;
  const draws = seededUniforms(resamples * n).map((uniform) => Math.floor(uniform * n));
  const medians = Array.from({ length: resamples }, (_, index) =>
    median(draws.slice(index * n, (index + 1) * n)),
  ).sort((a, b) => a - b);
  const values = Array.from({ length: n }, (_, index) => index);
  expect(medianInterval(values)).toEqual([medians[resamples * 0.025], medians[resamples * 0.975]]);
});

test.each([8, 14, 40])('intervals from %i samples hold the true median 19 times in 20', (n) => {
  const uniforms = seededUniforms(2000 * n);
  const hits = Array.from({ length: 2000 }, (_, index) =>
    medianInterval(uniforms.slice(index * n, (index + 1) * n)),
  ).filter(([low, high]) => low <= 0.5 && high >= 0.5);
  expect(hits.length / 2000).toBeGreaterThan(0.91);
  expect(hits.length / 2000).toBeLessThan(0.995);
});

test('a summary keeps the samples in order, and its interval holds its median', () => {
  const speeds = fc.array(fc.integer({ min: 1, max: 9999 }), {
    minLength: 1,
    maxLength: 500,
    size: 'max',
  });
  fc.assert(
    fc.property(speeds, (values) => {
      const { mibPerSec, interval, samples } = summarize(values);
      expect(samples).toEqual(values);
      expect(interval[0]).toBeLessThanOrEqual(mibPerSec);
      expect(interval[1]).toBeGreaterThanOrEqual(mibPerSec);
    }),
    { seed: 1 },
  );
});

test('only a noisy machine gets the warning', () => {
  const noise = (spread) => measureNoise([throughput(1000, spread), throughput(300, spread)], 0);
  expect([0.004, 0.04, 0.2].map((spread) => noise(spread).level)).toEqual([
    'low',
    'moderate',
    'high',
  ]);
  expect(noiseWarnings(noise(0.04))).toEqual([]);
  expect(noiseWarnings(noise(0.2))).toEqual([expect.stringMatching(/noisy.*10\.0%/)]);
});

test('a machine that keeps taking the core away is noisy, however steady its samples', () => {
  const noise = measureNoise([throughput(1000)], 0.4);
  expect(noise.level).toBe('high');
  expect(noiseWarnings(noise)).toEqual([expect.stringContaining('had the core 40% of the time')]);
});

test('one round is not mistaken for a quiet machine', () => {
  const noise = measureNoise([summarize([1000])], 0);
  expect(noise.level).toBe('unknown');
  expect(noiseWarnings(noise)).toEqual([expect.stringContaining('Too few rounds')]);
});
