// npm run bench -- [SUITE]: the races that `sha1scope bench` cannot run, since they are not between
// kernels. Each suite is a file in bench/, which says what it times. The default is interfaces.mjs.
import { cpus } from 'node:os';
import { build } from './build/index.mjs';
import { fail } from './build/run.mjs';

const SUITES = {
  wasm: () => import('../bench/wasm.mjs'),
  pack: () => import('../bench/pack.mjs'),
  git: () => import('../bench/git.mjs'),
};
const words = process.argv.slice(2);
const [name, load = () => import('../bench/interfaces.mjs')] =
  Object.entries(SUITES).find(([key]) => key === words[0]) ?? [];
const args = words.slice(name ? 1 : 0);

await build(name === 'wasm' ? ['packages', 'typescript'] : ['typescript', 'native']);
const { formatTable } = await import('../dist/cli/table.js');
const { measure } = await load();
const rows = await measure(args).catch((error) => fail(error.message));
console.log(`${cpus()[0]?.model}, Node ${process.versions.node}. Medians of interleaved rounds.\n`);
console.log(formatTable(['', 'ms', 'Beside', 'ms', 'Our time, as a share'], rows));
