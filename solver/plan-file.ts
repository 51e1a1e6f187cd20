/**
 * The form in which the search's results are kept in plans/, so that a build does not search and
 * a change can be reviewed. Each budget lists how its groups differ from those of the one before.
 */
import { TESTS_BY_NAME } from './conditions.ts';
import { type ModelPoint, modelOf } from './plan.ts';
import { groupName, inOrder, type Prefix } from './search.ts';

export interface PlanStep extends ModelPoint {
  drop: string[];
  add: string[];
}

export function stepBetween(smaller: Prefix, prefix: Prefix): PlanStep {
  const [before, after] = [smaller.map(groupName), prefix.map(groupName)];
  return {
    ...modelOf(prefix),
    drop: before.filter((name) => !after.includes(name)),
    add: after.filter((name) => !before.includes(name)),
  };
}

export function prefixAfter(steps: readonly PlanStep[]): Prefix {
  const names = new Set<string>();
  for (const { drop, add } of steps) {
    for (const name of drop) names.delete(name);
    for (const name of add) names.add(name);
  }
  const groups = [...names].map((group) =>
    group.split(' ').map((name) => {
      const test = TESTS_BY_NAME.get(name);
      if (!test)
        throw new Error(`a plan tests ${name}, which is no condition; run "npm run plans"`);
      return test;
    }),
  );
  return inOrder(groups);
}
