/**
 * The form in which the search's results are kept in plans/, so that a build does not search and
 * a change can be reviewed. Each budget lists how its groups differ from those of the one before.
 */
import { type Packing, type Prefix, testsOf } from './packing.ts';
import { type ModelPoint, survivalOf } from './plan.ts';

export interface PlanStep extends ModelPoint {
  drop: string[];
  add: string[];
}

export function stepBetween(smaller: Prefix, prefix: Prefix, { name }: Packing): PlanStep {
  const [before, after] = [smaller.map(name), prefix.map(name)];
  return {
    budget: prefix.length,
    ...survivalOf(testsOf(prefix)),
    drop: before.filter((group) => !after.includes(group)),
    add: after.filter((group) => !before.includes(group)),
  };
}

/** The prefix of the last of these steps, with its groups in the order of their names. */
export function prefixAfter(steps: readonly PlanStep[], { parse }: Packing): Prefix {
  let names: string[] = [];
  for (const { drop, add } of steps) names = names.filter((it) => !drop.includes(it)).concat(add);
  return names.sort().map(parse);
}
