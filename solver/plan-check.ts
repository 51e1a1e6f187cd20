/**
 * Turns groups that anyone may have written into the solver's own tests.
 *
 * A kernel drops a DV when a condition that names it fails. That is safe just if the condition is
 * unavoidable for that DV, which is what the table says. A condition that is left out does no
 * harm, since the tail is derived from whatever the groups leave open.
 */
import { sliceOf } from './bitslice/slices.ts';
import { formatCondition, onlyFor, type Test, testName, TESTS_BY_NAME } from './conditions.ts';
import { KEPT_WORDS, placeInLanes } from './groups.ts';
import type { Isa } from './kernel-id.ts';
import { type Group, loadsOf, testsOf } from './packing.ts';
import { dvNames, DVS } from './vectors.ts';

/** The limit on a plan's groups, which is more than any ISA needs to hold every condition. */
export const MOST_GROUPS = 256;

/** A plan that cannot be used. The message gives the cause as a clause, for the caller to put in a sentence. */
export class PlanError extends Error {
  override readonly name = 'PlanError';
}

const isBit = (value: unknown): value is [number, number] =>
  Array.isArray(value) && value.length === 2 && value.every(Number.isInteger);

function maskOfNames(names: unknown, where: string): number {
  if (!Array.isArray(names)) throw new PlanError(`${where} has no list of "dvs"`);
  return names.reduce((mask: number, name: unknown) => {
    const dv = DVS.find((each) => each.name === name);
    if (dv) return (mask | (1 << dv.index)) >>> 0;
    const shown = typeof name === 'string' ? JSON.stringify(name.slice(0, 40)) : `a ${typeof name}`;
    throw new PlanError(`${where} names ${shown}, which is not a DV such as II(52,0)`);
  }, 0);
}

/** The solver's test for one written condition, or null for a lane that tests nothing. */
function checkedTest(condition: unknown, where: string): Test | null {
  if (condition === null) return null;
  const { a, b, xor, dvs } = Object(condition) as Record<string, unknown>;
  if (!isBit(a) || !isBit(b) || (xor !== 0 && xor !== 1)) {
    throw new PlanError(`${where} is not null or {a: [word, bit], b: [word, bit], xor: 0 or 1}`);
  }
  const mask = maskOfNames(dvs, where);
  const known =
    TESTS_BY_NAME.get(testName({ a, b, xor })) ?? TESTS_BY_NAME.get(testName({ a: b, b: a, xor }));
  const endangered = dvNames(mask & ~(known?.mask ?? 0));
  if (endangered.length > 0) {
    throw new PlanError(
      `it could miss an attack on ${endangered.join(' or ')}, which need not meet ${formatCondition({ a, b, xor })} (${where})`,
    );
  }
  return known && mask !== 0 ? onlyFor(known, mask) : null;
}

function asSlice(tests: readonly Test[], where: string): Group {
  const { condition, group } = sliceOf(tests);
  const fits = (test: Test): boolean =>
    test.links.length === 1 && sliceOf([test]).condition === condition;
  if (tests.every(fits) && testsOf([group]).length === tests.length) return group;
  throw new PlanError(
    `${where} is not one slice: each lane must serve one DV of one family, with the same condition moved along by its K`,
  );
}

/** Whether two vector loads from the kept schedule words can bring each lane the two words that it tests. */
function fitsTwoLoads(group: Group, lanes: number): boolean {
  const [first, second] = loadsOf(group);
  return (
    group.length === lanes &&
    first >= KEPT_WORDS.first &&
    second + lanes - 1 <= KEPT_WORDS.last &&
    group.every((test, n) => !test || (test.a[0] === first + n && test.b[0] === second + n))
  );
}

/** Lays a group out as two vector loads, moving conditions to the right lanes if need be. Throws if it cannot. */
function asLoads(group: Group, lanes: number, where: string): Group {
  if (fitsTwoLoads(group, lanes)) return group;
  const tests = testsOf([group]);
  const placed = placeInLanes(tests, lanes);
  if (testsOf([placed]).length === tests.length && fitsTwoLoads(placed, lanes)) return placed;
  throw new PlanError(
    `${where} does not fit two loads of ${lanes} words: each lane's two words must follow those of the lane before`,
  );
}

/** Throws a PlanError unless every group is safe, and is one that the ISA can run. */
export function checkedGroups(plan: { isa?: Isa; lanes: number; groups: unknown }): Group[] {
  const { isa, lanes, groups } = plan;
  if (!Array.isArray(groups)) throw new PlanError('it has no list of "groups"');
  if (groups.length > MOST_GROUPS) throw new PlanError(`it has over ${MOST_GROUPS} groups`);
  // All conditions are checked before any layout, so that an unsafe plan is never reported as a mere layout error.
  const tested = groups.map((group: unknown, index): Group => {
    if (!Array.isArray(group)) throw new PlanError(`group ${index} is not a list of lanes`);
    return group.map((condition, lane) => checkedTest(condition, `group ${index}, lane ${lane}`));
  });
  return tested.flatMap((group, index) => {
    const tests = testsOf([group]);
    const where = `group ${index}`;
    if (tests.length === 0) return [];
    if (tests.length > lanes) throw new PlanError(`${where} has more conditions than lanes`);
    return [isa === 'bitslice' ? asSlice(tests, where) : asLoads(group, lanes, where)];
  });
}
