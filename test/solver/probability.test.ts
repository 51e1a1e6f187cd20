import { expect, test } from 'vitest';
import {
  ISAS,
  predictFloor,
  predictShipped,
  shippedCurve,
  shippedPlan,
  solveCurve,
} from '../../solver/index.ts';
import { testsOf } from '../../solver/packing.ts';
import { sampleOf, survivalIn } from '../../solver/padding.ts';
import { shippedGroups } from '../../solver/shipped.ts';
import { entersTail } from '../native/core/fixtures.ts';

const BLOCKS = 2 ** 19;
const randomBlocks = sampleOf([{ randomBytes: 64, bytes: new Uint8Array(64) }], BLOCKS);
const standardError = (rate) => Math.sqrt((rate * (1 - rate)) / BLOCKS);
const counted = (isa, budget) =>
  survivalIn(testsOf(shippedGroups(isa, budget)), randomBlocks).tailEntry;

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
    expect(
      predictShipped('sse2', budget, { kind: 'random', messageBytes: 64 }).tailEntry,
    ).toBeCloseTo((plan.tailEntry + Number(enters)) / 2, 12);
    return enters;
  });
  expect(entering).toEqual([true, false]);
});

test.each([64, 100])('on %i-byte messages, all figures share one basis', (messageBytes) => {
  for (const many of [false, true]) {
    const basis = { kind: 'random', messageBytes, many };
    const floor = predictFloor(basis);
    const whatIf = [...solveCurve({ lanes: 8, shape: 'per-lane-bits', effort: 'greedy' }, basis)];
    const shipped = [0, 14, 26, 999].map((budget) => predictShipped('sse2', budget, basis));
    for (const { tailEntry, expectedSurvivors } of [...whatIf, ...shipped]) {
      expect(tailEntry).toBeGreaterThan(floor.tailEntry - 1e-9);
      // A block that enters the tail has at least one survivor.
      expect(expectedSurvivors).toBeGreaterThanOrEqual(tailEntry);
    }
    for (const whole of [whatIf.at(-1), shipped.at(-1)]) {
      expect(whole.tailEntry).toBeCloseTo(floor.tailEntry, 9);
      expect(whole.expectedSurvivors).toBeCloseTo(floor.expectedSurvivors, 9);
    }
  }
});
