import { expect, test } from 'vitest';
import { sieveTests } from '../../solver/sieve.ts';

test('a block of zeros fails a test of the sieve for every DV', () => {
  const failed = sieveTests().filter(({ xor }) => xor !== 0);
  expect(failed.reduce((dvs, { mask }) => dvs | mask, 0) >>> 0).toBe(0xffffffff);
  expect(sieveTests().length).toBeLessThan(16);
});
