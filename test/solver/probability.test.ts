import { expect, test } from 'vitest';
import { ISAS, shippedCurve, shippedPlan, tailEntryForMessages } from '../../solver/index.ts';
import { testsOf } from '../../solver/packing.ts';
import { sampleOf, shareEntering } from '../../solver/padding.ts';
import { shippedGroups } from '../../solver/shipped.ts';
import { entersTail } from '../native/core/fixtures.ts';

const BLOCKS = 2 ** 19;
const randomBlocks = sampleOf([{ randomBytes: 64, bytes: new Uint8Array(64) }], BLOCKS);
const standardError = (rate) => Math.sqrt((rate * (1 - rate)) / BLOCKS);
const counted = (isa, budget) => shareEntering(testsOf(shippedGroups(isa, budget)), randomBlocks);

test.each(ISAS)('predicted tail entry for %s is what real schedules give', (isa) => {
  for (const { budget, tailEntry } of shippedCurve(isa).filter(
    (point) => point.budget % 10 === 0,
  )) {
    expect(Math.abs(counted(isa, budget) - tailEntry)).toBeLessThanOrEqual(
      4 * standardError(tailEntry),
    );
  }
});

test('treating the DVs as independent would overstate tail entry', () => {
  const { ranks, tailEntry } = shippedPlan('scalar', 70);
  const ifIndependent = 1 - Object.values(ranks).reduce((none, rank) => none * (1 - 2 ** -rank), 1);
  expect(ifIndependent - counted('scalar', 70)).toBeGreaterThan(10 * standardError(tailEntry));
});

test('the constant last block of a 64-byte message enters the tail always or never', () => {
  const padding = Buffer.alloc(64);
  padding[0] = 0x80;
  padding.writeUInt32BE(512, 60);
  const entering = [20, 43].map((budget) => {
    const plan = shippedPlan('sse2', budget);
    const enters = entersTail(plan, padding);
    expect(tailEntryForMessages('sse2', budget, 64)).toBe((plan.tailEntry + Number(enters)) / 2);
    return enters;
  });
  expect(entering).toEqual([true, false]);
});
