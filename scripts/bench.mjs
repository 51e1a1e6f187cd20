// npm run bench -- [SUITE]: the races that `sha1scope bench` cannot run, since they are not between
// kernels. Each suite is a file in bench/, which says what it times. The default is interfaces.ts.
import { cpus } from 'node:os';
import { build } from './build/index.mjs';
import { fail } from './build/run.mjs';

const words = process.argv.slice(2);
const suite = ['wasm', 'pack', 'git'].includes(words[0] ?? '') ? words.shift() : 'interfaces';

await (suite === 'wasm' ? build('packages', 'typescript') : build('typescript', 'native'));
const { plainTable } = await import('../dist/engine/text-table.js');
const { measure } = await import(`../dist/bench/${suite}.js`);
const rows = await measure(words).catch((/** @type {Error} */ error) => fail(error.message));
console.log(`${cpus()[0]?.model}, Node ${process.versions.node}. Medians of interleaved rounds.\n`);
console.log(plainTable(['', 'ms', 'Beside', 'ms', 'Our time, as a share'], rows).join('\n'));
