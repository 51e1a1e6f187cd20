// npm run bench:peers [-- KERNEL...]: our kernels, OpenSSL and the reference library, interleaved.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { build } from './build/index.mjs';
import { REFERENCE, REFERENCE_PACKAGE } from './build/reference.mjs';
import { fail, ROOT, run } from './build/run.mjs';

const WORK = join(ROOT, 'build/peers');
const CC = process.env.CC ?? 'cc';
const MIB = 2 ** 20;
const TITLES = ['64 B', '1 KiB', '16 KiB', '1 MiB', 'Crowded'];
const RANDOM = { data: 'random', sizes: [64, 1024, 16 * 1024, MIB], rounds: 300 };
const CROWDED = { data: 'crowded', sizes: [MIB], rounds: 12 };

if (!existsSync(REFERENCE))
  fail(`the reference library is missing; run "apt install ${REFERENCE_PACKAGE} libssl-dev"`);
await build(['packages', 'typescript', 'native']);
const { formatTable } = await import('../dist/cli/table.js');
const { exportLibrary } = await import('../dist/engine/export/export.js');
const { builtInKernel } = await import('../dist/engine/kernels.js');
const { median } = await import('../dist/engine/measure/statistics.js');
const { COMPILER, KERNELS } = await import('../dist/native/kernels.js');
const { crowdedBlocks } = await import('../dist/solver/index.js');

function prepare() {
  rmSync(WORK, { recursive: true, force: true });
  mkdirSync(WORK);
  writeFileSync(join(WORK, 'random'), randomBytes(16 * MIB));
  writeFileSync(join(WORK, 'crowded'), crowdedBlocks((4 * MIB) / 64, 1));

  const exported = join(WORK, 'export');
  exportLibrary({ kernel: builtInKernel().id, directory: exported });
  run('make', ['-s', `-j${cpus().length}`, '-C', exported, `CC=${CC}`]);
  const objects = readdirSync(join(exported, 'src')).filter((name) => name.endsWith('.o'));
  run(CC, ['-shared', '-Wl,-Bsymbolic', ...objects, '-o', join(WORK, 'export.so')], {
    cwd: join(exported, 'src'),
  });

  const sources = ['bench/peers.c', `${REFERENCE}/lib/sha1.c`, `${REFERENCE}/lib/ubc_check.c`];
  const libraries = ['build/Release/hash.a', '-lcrypto', '-ldl'];
  run(CC, [
    '-O2',
    '-Inative/hash',
    `-I${REFERENCE}/lib`,
    ...sources,
    ...libraries,
    '-o',
    join(WORK, 'peers'),
  ]);
}

/**
 * For each size, each contestant's MiB/s round by round.
 * @param {typeof RANDOM} workload
 * @param {string[]} contestants
 */
function measure({ data, sizes, rounds }, contestants) {
  const args = [`${rounds}`, data, sizes.join(','), ...contestants];
  const output = execFileSync('./peers', args, {
    cwd: WORK,
    encoding: 'utf8',
    maxBuffer: 64 * MIB,
  });
  const samples = output.split('\n').map((line) => line.split(' '));
  /** @param {number} size @param {string} name */
  const speeds = (size, name) =>
    samples
      .filter((sample) => sample[0] === `${size}` && sample[1] === name)
      .map((sample) => Number(sample[3]));
  return sizes.map((size) => new Map(contestants.map((name) => [name, speeds(size, name)])));
}

const named = process.argv.slice(2);
const unknown = named.find((id) => !KERNELS.some((kernel) => kernel.id === id && kernel.supported));
if (unknown) fail(`${unknown} is not a kernel that can run here; "sha1scope kernels" lists them`);
const defaults = KERNELS.filter((kernel) => kernel.pairDefault && kernel.supported).map(
  ({ id }) => id,
);
const ours = named.length > 0 ? named : defaults;
const contestants = ['openssl', 'plain', ...ours, 'export', 'reference'];

prepare();
const results = [RANDOM, CROWDED].flatMap((workload) => measure(workload, contestants));
/** @type {Record<string, string>} */
const LABELS = {
  plain: 'our plain SHA-1',
  export: 'export of the default',
  reference: 'reference library',
  [builtInKernel().id]: `${builtInKernel().id} (default)`,
};
const rows = contestants.map((name) => {
  const cells = results.map((speeds) => {
    const [own = [], openssl = []] = [speeds.get(name), speeds.get('openssl')];
    if (name === 'openssl') return median(own).toFixed(0);
    return median(own.map((speed, round) => speed / Number(openssl[round]))).toFixed(3);
  });
  return [name === 'openssl' ? 'OpenSSL, MiB/s' : (LABELS[name] ?? name), ...cells];
});
console.log(
  `${cpus()[0]?.model}, ${COMPILER}. Median share of OpenSSL's plain SHA-1 in the same round.\n`,
);
console.log(formatTable(['', ...TITLES], rows));
