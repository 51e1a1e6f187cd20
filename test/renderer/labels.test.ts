import { expect, test } from 'vitest';
import { placeLabels } from '../../renderer/tune/charts/labels.ts';

const PLOT = { x: 0, y: 0, width: 200, height: 100 };

test('of many marks in one spot, the first are labelled and no two labels share a place', () => {
  const marks = ['1', '2', '3', '4', '5'].map((text) => ({ x: 100, y: 50, text }));
  const labels = placeLabels(marks, PLOT);
  expect(labels.map(({ text }) => text)).toEqual(['1', '2', '3']);
  expect(new Set(labels.map(({ x, y }) => `${x} ${y}`)).size).toBe(3);
});

test('a mark that the zoom has cut off gets no label', () => {
  expect(placeLabels([{ x: 100, y: 104, text: '0' }], PLOT)).toEqual([]);
});
