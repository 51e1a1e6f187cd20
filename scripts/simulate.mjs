// npm run simulate: rewrites the runs in assets/simulated. With `-- --against MODEL`, it instead
// checks the method on this x86 CPU, which llvm-mca knows as MODEL. See docs/performance.md.
import { parseArgs } from 'node:util';
import { checkMethod } from './simulate/check-method.mjs';
import { writeRuns } from './simulate/runs.mjs';

const { against } = parseArgs({ options: { against: { type: 'string' } } }).values;
if (against === undefined) writeRuns();
else await checkMethod(against);
