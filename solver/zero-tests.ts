/**
 * The zero tests: a few tests that between them rule out every DV on a block of zeros.
 *
 * Most conditions want two bits to be equal, so padding and stretches of zeros can keep many DVs alive
 * through a prefix that is best for random blocks. Without these tests, the tail would take those DVs one by one.
 */
import { countBits } from './bits.ts';
import { type Test, TESTS } from './conditions.ts';

/** Chooses the zero tests greedily from the tests that want two bits to differ. */
export function zeroTests(): Test[] {
  const chosen: Test[] = [];
  const differing = TESTS.filter(({ xor }) => xor === 1);
  for (let alive = differing.reduce((dvs, { mask }) => dvs | mask, 0); alive !== 0;) {
    const gains = differing.map(({ mask }) => countBits(mask & alive));
    const best = differing[gains.indexOf(Math.max(...gains))]!;
    chosen.push(best);
    alive &= ~best.mask;
  }
  return chosen;
}
