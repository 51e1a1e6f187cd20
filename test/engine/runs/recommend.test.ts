import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recommend } from '../../../engine/runs/meaning/index.ts';
import { point } from '../runs/made-up-run.ts';

const USUAL = 'shani+sse2@30';
const curve = (speeds, pair = 'shani+sse2') =>
  Object.entries(speeds).map(([budget, speed]) => point(`${pair}@${budget}`, speed));

test('luck among near-ties does not move the recommendation', () => {
  const luck = fc.array(fc.integer({ min: -4, max: 4 }), { minLength: 9, maxLength: 9 });
  fc.assert(
    fc.property(luck, (offsets) => {
      const flat = Object.fromEntries(offsets.map((offset, index) => [26 + index, 1000 + offset]));
      expect(recommend(curve({ 10: 700, ...flat }), USUAL).kernel).toBe('shani+sse2@30');
    }),
    { seed: 1 },
  );
});

test('a kernel that is really faster beats the usual one', () => {
  expect(recommend(curve({ 20: 1030, 30: 1000 }), USUAL)).toEqual({
    kernel: 'shani+sse2@20',
    plateau: ['shani+sse2@20'],
  });
});

test("another pair's plateau is entered in its middle, away from both slopes", () => {
  const other = curve({ 8: 900, 12: 1100, 14: 1097, 16: 1095, 24: 900 }, 'shani+avx2');
  expect(recommend([...curve({ 30: 1000 }), ...other], USUAL)).toEqual({
    kernel: 'shani+avx2@14',
    plateau: ['shani+avx2@12', 'shani+avx2@14', 'shani+avx2@16'],
  });
});

test('the plateau widens with the noise', () => {
  const plateau = (spread) =>
    recommend([point('shani+sse2@20', 960, spread), point('shani+sse2@30', 1000, spread)], USUAL);
  expect(plateau(0.01).plateau).toEqual(['shani+sse2@30']);
  expect(plateau(0.05)).toEqual({
    kernel: 'shani+sse2@30',
    plateau: ['shani+sse2@20', 'shani+sse2@30'],
  });
});

test('a slow kernel does not reach the plateau by being roughly measured', () => {
  const points = [point('shani+sse2@30', 1000), point('shani+sse2@43', 850, 0.3)];
  expect(recommend(points, USUAL).plateau).toEqual(['shani+sse2@30']);
});

test.each([770, 610])('%i is not as fast as 1000, however rough the leader is', (speed) => {
  const points = [point('shani+sse2@30', 1000, 0.4), point('shani+sse2@43', speed, 0.4)];
  expect(recommend(points, USUAL).plateau).toEqual(['shani+sse2@30']);
});

test("a kernel whose interval is clear of the leader's is not within noise", () => {
  const points = [point('shani+sse2@30', 1000, 0.03), point('shani+sse2@43', 965)];
  expect(recommend(points, USUAL).plateau).toEqual(['shani+sse2@30']);
});

test('there is no advice while a kernel lacks an interval', () => {
  const rough = { ...point('shani+sse2@43', 900), interval: null };
  expect(recommend([point('shani+sse2@30', 1000), rough], USUAL)).toBeNull();
});
