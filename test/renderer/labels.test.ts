import fc from 'fast-check';
import { expect, test } from 'vitest';
import { placeLabels, spread } from '../../renderer/kit/chart/labels.ts';

test('labels keep off marks, each other and the edges, and those with no room are left out', () => {
  const wanted = [1, 2, 3, 4, 5, 6].map((id) => ({ id, x: 100, y: 50, width: 20, reach: 54 }));
  const labels = placeLabels(wanted, [{ x: 105, y: 64 }], { top: 30, bottom: 200 });
  expect(labels.map(({ id }) => id)).toEqual([1, 2, 3, 4]);
  const heights = [...labels.map(({ middle }) => middle), 64].sort((a, b) => a - b);
  expect(heights[0]).toBeGreaterThan(30);
  expect(heights.at(-1)).toBeLessThanOrEqual(50 + 54);
  for (const [at, y] of heights.slice(1).entries()) expect(y - heights[at]).toBeGreaterThan(9);
});

test('names that crowd each other are centred on their lines, and the others stay', () => {
  expect(spread([50, 10, 52], 10, 0, 100)).toEqual([46, 10, 56]);
});

test('names keep their order, their distance and the bounds', () => {
  const heights = fc.array(fc.integer({ min: 0, max: 200 }), { maxLength: 15 });
  const property = fc.property(heights, (wanted) => {
    const placed = spread(wanted, 13, 0, 200);
    for (const [one, y] of placed.entries()) {
      expect(y).toBeGreaterThanOrEqual(0);
      expect(y).toBeLessThanOrEqual(200.001);
      for (const [other, below] of placed.entries()) {
        const isBelow =
          wanted[other] > wanted[one] || (wanted[other] === wanted[one] && other > one);
        if (isBelow) expect(below - y).toBeGreaterThan(12.999);
      }
    }
  });
  fc.assert(property, { seed: 1 });
});
