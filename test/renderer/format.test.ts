import { expect, test } from 'vitest';
import {
  asShown,
  baseName,
  byName,
  fileNameOf,
  formatBytes,
  formatChange,
  formatDuration,
  formatNanoseconds,
  formatPercent,
} from '../../renderer/kit/format.ts';

test('a size takes the largest unit that it fills', () => {
  const sizes = [0, 1023, 1024, 1536, 2 ** 20, 14.1 * 2 ** 30];
  expect(sizes.map(formatBytes)).toEqual([
    '0 B',
    '1,023 B',
    '1 KiB',
    '1.5 KiB',
    '1 MiB',
    '14.1 GiB',
  ]);
});

test('a duration that rounds up moves to the next unit', () => {
  const seconds = [0.04, 0.9999, 9.96, 59.6, 3599.7];
  expect(seconds.map(formatDuration)).toEqual(['40 ms', '1.0 s', '10 s', '1 min 0 s', '1 h 0 min']);
});

test('a backslash separates names only in a Windows path', () => {
  const paths = ['/srv/a\\b', 'C:\\work\\repo\\', '/srv/repo.git/', '/'];
  expect(paths.map(baseName)).toEqual(['a\\b', 'repo', 'repo.git', '/']);
});

test('a file is named after any text, with nothing that a file system refuses', () => {
  const names = ['../db: "eu"/1?', 'Büro 東京', '***', 'é'.repeat(120)];
  expect(names.map(fileNameOf)).toEqual(['db-eu-1', 'Büro-東京', 'unnamed', 'é'.repeat(50)]);
});

test('a saved figure is rounded as the screen rounds it', () => {
  expect([1532.6, 91.74, undefined].map((each) => asShown(each))).toEqual([1533, 91.7, undefined]);
  expect(asShown(0.124849, (share) => formatPercent(share, 2))).toBe(0.1248);
  expect(asShown(3.2094, formatPercent)).toBe(3.209);
  expect(asShown(1234.5678, formatNanoseconds)).toBe(1235);
});

test('a change that rounds to zero has no sign', () => {
  expect([0.02, -0.02, -0.0004, 0].map((each) => formatChange(each))).toEqual([
    '+2.0',
    '−2.0',
    '0.0',
    '0.0',
  ]);
});

test('numbers in names sort by their value', () => {
  expect(['app10', 'App3', 'app2'].sort(byName)).toEqual(['app2', 'App3', 'app10']);
});
