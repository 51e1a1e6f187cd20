// npm run simulate: rewrites the runs in assets/simulated. With `-- --against MODEL`, it instead
// checks the method on this x86 CPU, which llvm-mca knows as MODEL. See docs/performance.md.
import { parseArgs } from 'node:util';
import { build } from './build/index.mjs';
import { fail } from './build/run.mjs';

const { against } = parseArgs({ options: { against: { type: 'string' } } }).values;
await build('typescript');
await import(`../dist/scripts/simulate/${against ? 'check-method' : 'runs'}.js`)
  .then(({ simulate }) => simulate(against))
  .catch((error) => fail(error.message));
