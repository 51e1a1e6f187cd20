// What Node adds to the core: whole commands beside other programs, and the library beside C.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hashMany } from '../dist/engine/index.js';
import { builtInKernel } from '../dist/engine/kernels.js';
import { timeTrials } from '../dist/native/timing.js';
import { ROOT } from '../scripts/build/run.mjs';
import { cutRagged, MIB, race, timed } from './race.mjs';

const work = mkdtempSync(join(tmpdir(), 'sha1scope-bench-'));
process.once('exit', () => rmSync(work, { recursive: true }));

// Node would read those certificates at every start.
const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, SHA1SCOPE_HOME: join(work, 'home') };
/** @param {string} program @param {string[]} args */
const run = (program, args) => execFileSync(program, args, { cwd: work, env, stdio: 'ignore' });
/** @param {string} program @param {string[]} args */
const command = (program, ...args) => timed(() => run(program, args));
/** @param {string[]} args */
const sha1scope = (...args) => command(process.execPath, join(ROOT, 'dist/cli/main.js'), ...args);

async function starting() {
  writeFileSync(join(work, 'empty'), '');
  for (const line of [
    'init',
    'add empty',
    '-c user.name=A -c user.email=a@example.com commit -mAdd',
  ])
    run('git', line.split(' '));
  const node = command(process.execPath, '-e', '0');
  return [
    await race('hash of an empty file', 41, sha1scope('hash', 'empty'), 'node -e 0', node),
    await race('verify of one commit', 41, sha1scope('verify'), 'node -e 0', node),
  ];
}

/** @param {number} files @param {number} size */
function tree(files, size) {
  rmSync(join(work, 'tree'), { recursive: true, force: true });
  for (let file = 0; file < files; file++) {
    const inner = join(work, 'tree', `${Math.floor(file / 250)}`);
    mkdirSync(inner, { recursive: true });
    writeFileSync(join(inner, `${file}`), randomBytes(size));
  }
  execFileSync('sync');
  const find = command('find', 'tree', '-type', 'f', '-exec', 'sha1sum', '{}', '+');
  return race(
    `hash -r, ${files} of ${size} B`,
    7,
    sha1scope('hash', '-r', 'tree'),
    'sha1sum',
    find,
  );
}

/** @param {number} size */
function library(size) {
  const [kernel, data] = [builtInKernel('many').id, randomBytes(32 * MIB)];
  const pieces = cutRagged(data, size);
  const messages = { data, lengths: Uint32Array.from(pieces, ({ length }) => length) };
  const inC = async () => {
    const { signal } = new AbortController();
    const [outcome] = await timeTrials(
      [{ kernel, mode: 'detect', feed: 'whole', messages }],
      signal,
    );
    return 1000 * Number(outcome?.wallSeconds);
  };
  const ours = timed(() => hashMany(pieces, { kernel }));
  return race(`hashMany, about ${size} B`, 200, ours, `${kernel} from C`, inC);
}

// Commands come first, because a process that has grown takes longer to start another.
export const measure = async () => [
  ...(await starting()),
  await tree(50_000, 2048),
  await tree(48, 8 * MIB),
  await tree(1, 384 * MIB),
  await library(16_384),
  await library(1024),
];
