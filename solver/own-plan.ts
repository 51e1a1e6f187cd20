/** A plan of the user's own: changed group by group, or read from a file. */
import { splitBy } from './bits.ts';
import { SLICES } from './bitslice/slices.ts';
import { testName } from './conditions.ts';
import { Coverage } from './coverage.ts';
import { fillWindow, placeInLanes, windowsOf } from './groups.ts';
import { type Isa, ISAS, LANES } from './kernel-id.ts';
import { type Group, inLoadOrder, testsOf } from './packing.ts';
import { paddedEntry } from './padding.ts';
import { checkedGroups, PlanError } from './plan-check.ts';
import { conditionOf, type Plan, planOf } from './plan.ts';
import { dvNames } from './vectors.ts';

/** A user's plan. It has no ISA, and can only be modelled, if no ISA has its number of lanes. */
export type OwnPlan = Plan & { isa?: Isa };
export type IsaPlan = Plan & { isa: Isa };

/** What a plan file holds. `tailEntryPadded` is for the padded last blocks of messages under 512 bytes. */
export type PlanDocument = IsaPlan & { tailEntryPadded: number };

/** The ISAs that can run a plan whose groups are vector loads of this many lanes. */
export function isasWithLanes(lanes: number): Isa[] {
  return ISAS.filter((isa) => isa !== 'bitslice' && LANES[isa] === lanes);
}

/** Checks a plan file's `isa` and `groups`, and derives the rest from them. Throws a PlanError if the plan is not sound. */
export function checkPlan(document: unknown): IsaPlan {
  const given = Object(document) as { isa?: unknown; groups?: unknown };
  const isa = ISAS.find((name) => name === given.isa);
  if (!isa) throw new PlanError(`its "isa" is not one of ${ISAS.join(', ')}`);
  const lanes = LANES[isa];
  return { isa, ...planOf(checkedGroups({ isa, lanes, groups: given.groups }), lanes) };
}

export function withoutGroup<Own extends OwnPlan>(plan: Own, index: number): Own {
  return { ...plan, ...planOf(checkedGroups(plan).toSpliced(index, 1), plan.lanes) };
}

export function withGroup<Own extends OwnPlan>(plan: Own, group: Plan['groups'][number]): Own {
  const groups = checkedGroups({ ...plan, groups: [...plan.groups, group] });
  return { ...plan, ...planOf(inLoadOrder(groups), plan.lanes) };
}

function possibleGroups({ isa, lanes }: OwnPlan, coverage: Coverage): Group[] {
  if (isa === 'bitslice') return [...SLICES.values()].map(({ group }) => group);
  const filled = windowsOf(lanes, 'per-lane-bits').map((at) => fillWindow(at, coverage).tests);
  const distinct = splitBy(filled, (tests) => tests.map(testName).join()).map(([tests]) => tests);
  return distinct.filter(({ length }) => length > 0).map((tests) => placeInLanes(tests, lanes));
}

/**
 * The groups that would rule out the most DVs of a random block, best first. Each comes with the
 * DVs that it makes less likely to survive, and with the plan's expected survivors once it is added.
 */
export function rankAdditions(plan: OwnPlan, most = 12) {
  const coverage = new Coverage(testsOf(checkedGroups(plan)));
  const scratch = new Coverage();
  const additions = possibleGroups(plan, coverage).map((lanes) => {
    scratch.copyFrom(coverage);
    const dvs = dvNames(testsOf([lanes]).reduce((mask, test) => mask | scratch.add(test), 0));
    const group = lanes.map((test) => test && conditionOf(test));
    return { group, dvs, expectedSurvivors: scratch.expectedSurvivors };
  });
  return additions
    .filter(({ dvs }) => dvs.length > 0)
    .sort((one, other) => one.expectedSurvivors - other.expectedSurvivors)
    .slice(0, most);
}

export function planDocument(plan: IsaPlan): PlanDocument {
  return { ...plan, tailEntryPadded: paddedEntry(testsOf(checkedGroups(plan))) };
}

/** The text of a plan file. A condition takes one line, so that it is easy to edit. */
export function serializePlan(plan: IsaPlan): string {
  const oneLine = (condition: string): string => condition.replaceAll(/\s+/g, ' ');
  return `${JSON.stringify(planDocument(plan), null, 2).replaceAll(/\{\s+"a"[^}]*\}/g, oneLine)}\n`;
}
