// npm run bench -- SUITE: the races that `sha1scope bench` cannot run, since they are not between
// kernels. Each suite is a file in bench/, which says what it times.
import { cpus } from 'node:os';
import { build } from './build/index.mjs';
import { fail } from './build/run.mjs';

const SUITES = {
  hash: () => import('../bench/hash.mjs'),
  wasm: () => import('../bench/wasm.mjs'),
  pack: () => import('../bench/pack.mjs'),
  git: () => import('../bench/git.mjs'),
};
const [name, ...args] = process.argv.slice(2);
const [, load = fail('name a suite: npm run bench -- hash, wasm, pack PATH or git PATH')] =
  Object.entries(SUITES).find(([key]) => key === name) ?? [];

await build(name === 'wasm' ? ['packages', 'typescript'] : ['typescript', 'native']);
const { formatTable } = await import('../dist/cli/table.js');
const { measure } = await load();
const rows = await measure(args).catch((error) => fail(error.message));
console.log(`${cpus()[0]?.model}, Node ${process.versions.node}. Medians of interleaved rounds.\n`);
console.log(formatTable(['', 'ms', 'Beside', 'ms', 'Our time, as a share'], rows));
