// npm run build [STEP...]
import { build, STEPS } from './build/index.mjs';
import { fail } from './build/run.mjs';

const names = process.argv.slice(2);
const unknown = names.find((name) => !Object.hasOwn(STEPS, name));
if (unknown) fail(`no build step is called ${unknown}; they are ${Object.keys(STEPS).join(', ')}`);
await build(names.length > 0 ? names : undefined);
