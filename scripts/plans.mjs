// Searches every budget of every shipped lane count again, and rewrites solver/plans/.
import { writeFileSync } from 'node:fs';
import { LANES } from '../dist/solver/kernel-id.js';
import { stepBetween } from '../dist/solver/plan-file.js';
import { searchPrefixes } from '../dist/solver/search.js';

for (const lanes of new Set(Object.values(LANES))) {
  const prefixes = [...searchPrefixes({ lanes, shape: 'per-lane-bits', effort: 'thorough' })];
  const steps = prefixes.map((prefix, budget) => stepBetween(prefixes[budget - 1] ?? [], prefix));
  const file = new URL(`../solver/plans/lanes-${lanes}.json`, import.meta.url);
  writeFileSync(file, `${JSON.stringify(steps, null, 2)}\n`);
  console.log(`${lanes} a group: all conditions fit in ${steps.length - 1} groups`);
}
