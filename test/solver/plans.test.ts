import { describe, expect, test } from 'vitest';
import { range } from '../../solver/bits.ts';
import { TESTS } from '../../solver/conditions.ts';
import { Coverage } from '../../solver/coverage.ts';
import {
  emitKernel,
  FLOOR,
  formatCondition,
  FULL_RANKS,
  ISAS,
  KERNEL_PAIRS,
  LANES,
  shippedCurve,
  shippedPlan,
  solveCurve,
} from '../../solver/index.ts';
import { inOrder } from '../../solver/packing.ts';
import { prefixAfter, stepBetween } from '../../solver/plan-file.ts';
import { PLAN_SETS } from '../../solver/shipped.ts';
import { entersTail } from '../native/core/fixtures.ts';

const BY_TEXT = new Map(TESTS.map((candidate) => [formatCondition(candidate), candidate]));

/** Each DV's rank from conditions as the JSON has them, counting only the DVs that they name. */
function ranksOf(conditions) {
  const names = Object.keys(FULL_RANKS);
  const coverage = new Coverage();
  for (const condition of conditions) {
    const known = BY_TEXT.get(formatCondition(condition));
    const links = known.links.filter(({ dv }) => condition.dvs.includes(names[dv]));
    expect(links).toHaveLength(condition.dvs.length);
    coverage.add({ ...known, links });
  }
  return coverage.ranks;
}

test('the table holds the 373 published conditions, which give 564 pairs to choose from', () => {
  expect(Object.values(FULL_RANKS).reduce((sum, rank) => sum + rank)).toBe(373);
  expect(TESTS).toHaveLength(564);
  expect(FLOOR.expectedSurvivors).toBeCloseTo(0.0495, 4);
});

describe.each(ISAS.filter((isa) => isa !== 'neon' && isa !== 'simd128'))('the %s plans', (isa) => {
  const curve = shippedCurve(isa);

  test('fit their budget and lanes, and their tails complete exactly the published conditions', () => {
    for (const { budget } of curve.filter((point) => isa !== 'scalar' || point.budget % 5 === 0)) {
      const plan = shippedPlan(isa, budget);
      expect(plan.groups).toHaveLength(budget);
      for (const group of plan.groups) {
        expect(group).toHaveLength(LANES[isa]);
        const loads = group.flatMap((lane, at) =>
          lane ? [`${lane.a[0] - at} ${lane.b[0] - at}`] : [],
        );
        expect(new Set(loads).size).toBe(1);
      }
      const prefix = plan.groups.flat().filter(Boolean);
      expect(ranksOf(prefix)).toEqual(plan.ranks);
      expect(ranksOf([...prefix, ...plan.tail])).toEqual(FULL_RANKS);
      expect(plan.expectedSurvivors).toBe(
        Object.values(plan.ranks).reduce((sum, rank) => sum + 2 ** -rank, 0),
      );
    }
  });

  test('never get worse with a larger budget, and end with an empty tail at the floor', () => {
    const rates = curve.map(({ tailEntry }) => tailEntry);
    expect(rates).toEqual(rates.toSorted((one, other) => other - one));
    expect(rates[0]).toBe(1);
    expect(rates.at(-1)).toBeCloseTo(FLOOR.tailEntry, 9);
    expect(shippedPlan(isa, curve.length - 1).tail).toEqual([]);
  });

  test('are what the search finds today; if not, run "npm run plans"', () => {
    const { packing, steps } = PLAN_SETS[isa];
    const budget = Math.floor(steps.length / 2);
    const smaller = prefixAfter(steps.slice(0, budget), packing);
    expect(stepBetween(smaller, inOrder(packing.next(smaller), packing), packing)).toEqual(
      steps[budget],
    );
  });
});

test.each([
  ['neon', 20, 0.1649],
  ['sse2', 26, 0.0739],
  ['avx2', 16, 0.0625],
  ['scalar', 70, 0.1958],
])(
  '%s at budget %i enters the tail less often than the best published plan',
  (isa, budget, published) => {
    expect(shippedPlan(isa, budget).tailEntry).toBeLessThan(published);
  },
);

test.each(KERNEL_PAIRS.filter(({ isa }) => isa === 'bitslice'))(
  'the default of $compress+$isa rules out a block of zeros in its prefix, since real files hold many',
  ({ isa, defaultBudget }) => {
    expect(entersTail(shippedPlan(isa, defaultBudget), new Uint8Array(64))).toBe(false);
  },
);

test('local search and per-lane bits each buy something', () => {
  const at16 = (shape, effort) => {
    for (const point of solveCurve({ lanes: 8, shape, effort }))
      if (point.budget === 16) return point.tailEntry;
  };
  expect(at16('shared-bits', 'quick')).toBeLessThan(at16('shared-bits', 'greedy'));
  expect(at16('per-lane-bits', 'quick')).toBeLessThan(at16('shared-bits', 'quick'));
});

test.each([2, 3, 7, 16])('the search reaches the floor with %i lanes', (lanes) => {
  const curve = [...solveCurve({ lanes, shape: 'per-lane-bits', effort: 'greedy' })];
  expect(curve.map(({ budget }) => budget)).toEqual(range(curve.length));
  expect(curve.at(-1).expectedSurvivors).toBe(FLOOR.expectedSurvivors);
});

test.each(KERNEL_PAIRS)(
  'in the C of $compress+$isa, each group is on lines that name it',
  (pair) => {
    const { source, groupLines } = emitKernel({ ...pair, budget: 10 });
    const lines = source.split('\n');
    expect(groupLines).toHaveLength(10);
    for (const [group, numbers] of groupLines.entries()) {
      expect(lines[numbers[0]]).toMatch(new RegExp(`Group ${group}\\b`));
      expect(lines[numbers.at(-1)]).toMatch(/^ {2}(dead|alive)/);
    }
  },
);
