/**
 * The form in which the search's results are kept in plans/, so that a build does not search and
 * a change can be reviewed. Each budget lists how its groups differ from those of the one before.
 */
import { inOrder, type Packing, type Prefix } from './packing.ts';
import { type ModelPoint, modelOf } from './plan.ts';

export interface PlanStep extends ModelPoint {
  drop: string[];
  add: string[];
}

export function stepBetween(smaller: Prefix, prefix: Prefix, packing: Packing): PlanStep {
  const [before, after] = [
    smaller.map((tests) => packing.name(tests)),
    prefix.map((tests) => packing.name(tests)),
  ];
  return {
    ...modelOf(prefix),
    drop: before.filter((name) => !after.includes(name)),
    add: after.filter((name) => !before.includes(name)),
  };
}

export function prefixAfter(steps: readonly PlanStep[], packing: Packing): Prefix {
  const names = new Set<string>();
  for (const { drop, add } of steps) {
    for (const name of drop) names.delete(name);
    for (const name of add) names.add(name);
  }
  return inOrder(
    [...names].map((name) => packing.parse(name)),
    packing,
  );
}
