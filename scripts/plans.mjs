// npm run plans [-- ISA...]: searches every budget again, and rewrites solver/plans/.
import { writeFileSync } from 'node:fs';
import { searchPrefixes } from '../dist/solver/packing.js';
import { stepBetween } from '../dist/solver/plan-file.js';
import { PLAN_SETS } from '../dist/solver/shipped.js';
import { fail } from './build/run.mjs';

const wanted = process.argv.slice(2);
const unknown = wanted.find((isa) => !Object.hasOwn(PLAN_SETS, isa));
if (unknown) fail(`no ISA is called ${unknown}; they are ${Object.keys(PLAN_SETS).join(', ')}`);
const sets = Object.entries(PLAN_SETS).filter(([isa]) => !wanted.length || wanted.includes(isa));

for (const [file, packing] of new Map(sets.map(([, set]) => [set.file, set.packing]))) {
  const prefixes = [...searchPrefixes(packing)];
  const steps = prefixes.map((prefix, at) => stepBetween(prefixes[at - 1] ?? [], prefix, packing));
  writeFileSync(`solver/plans/${file}`, `${JSON.stringify(steps, null, 2)}\n`);
  console.log(`${file}: all conditions fit in ${steps.length - 1} groups`);
}
