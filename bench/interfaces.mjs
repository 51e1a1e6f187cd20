// Each command and library function on a small and a large input, beside what a user would pick
// instead. Name the starts of rows to run only those.
import { spawnSync } from 'node:child_process';
import crypto from 'node:crypto';
import { createReadStream, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import dropIn from '../dist/engine/crypto.js';
import { hashMany, verify, verifyAll } from '../dist/engine/index.js';
import { ROOT } from '../scripts/build/run.mjs';
import { input, WORK } from './inputs.mjs';
import { cutRagged, MIB, race, timed } from './race.mjs';

/** @typedef {[name: string, run: () => Promise<string[]>]} Row */

const env = {
  ...process.env,
  NODE: process.execPath,
  CLI: join(ROOT, 'dist/cli/main.js'),
  NODE_EXTRA_CA_CERTS: undefined, // Node would read those certificates at every start.
  GIT_CONFIG_GLOBAL: '/dev/null',
  SHA1SCOPE_HOME: join(WORK, 'home'),
};

/**
 * Times a line of shell in which `$1` is the input. Its outputs, `made` and `made.idx`, are removed first.
 * @param {string} line @param {string} path
 */
const shell = (line, path) => () => {
  rmSync(join(WORK, 'made'), { recursive: true, force: true });
  rmSync(join(WORK, 'made.idx'), { force: true });
  const args = ['-c', line.replace('sha1scope', '"$NODE" "$CLI"'), 'sh', path];
  return timed(() => {
    const { status, stderr } = spawnSync('sh', args, {
      cwd: WORK,
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    if (status !== 0) throw new Error(`${line} failed: ${String(stderr)}`);
  })(0);
};

const FSCK = 'git -C $1 fsck --no-dangling';
const FSCK_EACH = 'for each in $1/*; do git -C $each fsck --no-dangling; done';
const PACK = 'objects/pack/*.pack';
const HISTORIES = /** @type {const} */ (['small history', 'large history', 'SHA-256 history']);

/** @type {[string, string, string, string, readonly (keyof typeof input)[]][]} */
const COMMANDS = [
  ['hash', 'sha1scope hash $1', 'openssl sha1', 'openssl sha1 $1', ['empty file', '384 MiB']],
  [
    'hash of a pipe',
    'cat $1 | sha1scope hash',
    'openssl sha1',
    'cat $1 | openssl sha1',
    ['384 MiB'],
  ],
  [
    'hash -r',
    'sha1scope hash -r $1',
    'sha1sum',
    'find $1 -type f -exec sha1sum {} +',
    ['20,000 of 2 KiB', '48 of 8 MiB'],
  ],
  [
    'hash -c',
    'sha1scope hash -c $1.sha1',
    'sha1sum -c',
    'sha1sum -c $1.sha1',
    ['20,000 of 2 KiB', '48 of 8 MiB'],
  ],
  ['verify', 'sha1scope verify $1', 'git fsck', FSCK, [...HISTORIES, 'loose objects']],
  [
    'verify --all',
    'sha1scope verify --all $1',
    'git fsck of each',
    FSCK_EACH,
    ['200 repositories'],
  ],
  [
    'index-pack',
    `sha1scope index-pack -o made.idx $1/${PACK}`,
    'git index-pack',
    `git -C $1 index-pack -o $PWD/made.idx $1/${PACK}`,
    HISTORIES,
  ],
  [
    'git clone',
    'sha1scope git clone --bare --no-local $1 made',
    'git clone',
    'git clone --bare --no-local $1 made',
    HISTORIES,
  ],
];

/** @type {Row[]} */
const commandRows = COMMANDS.flatMap(([command, ours, other, theirs, inputs]) =>
  inputs.map((what) => {
    const name = `${command}, ${what}`;
    return [
      name,
      () => race(name, 5, shell(ours, input[what]()), other, shell(theirs, input[what]())),
    ];
  }),
);

const LINES = Array.from({ length: 20_000 }, (_, i) => `user/${i * 7919}/avatar-${i % 97}.png`);
const BYTES = crypto.randomBytes(16 * MIB);
const BODY = BYTES.subarray(0, 3000);

/**
 * The calls that are timed on both node:crypto and sha1scope/crypto.
 * @type {Record<string, (on: Pick<typeof crypto, 'hash' | 'createHash'>) => unknown>}
 */
const CALLS = {
  'hash(), 20,000 short strings': (on) => LINES.forEach((line) => on.hash('sha1', line)),
  'hash(), 16 MiB': (on) => on.hash('sha1', BYTES),
  'createHash(), 20,000 short strings': (on) =>
    LINES.forEach((line) => on.createHash('sha1').update(line).digest('hex')),
  'createHash(), 5,000 of a header and 3 KB': (on) =>
    LINES.slice(0, 5000).forEach(() =>
      on.createHash('sha1').update('blob 3000\0').update(BODY).digest('hex'),
    ),
  'createHash(), 20,000 short updates': (on) =>
    LINES.reduce((hash, line) => hash.update(line), on.createHash('sha1')).digest('hex'),
  'createHash(), a stream of 8 MiB': (on) =>
    pipeline(createReadStream(join(input['48 of 8 MiB'](), '0/0')), on.createHash('sha1')),
};

/** @type {Row[]} */
const libraryRows = [
  ...Object.entries(CALLS).map(
    ([name, call]) =>
      /** @type {Row} */ ([
        name,
        () =>
          race(
            name,
            41,
            timed(() => call(dropIn)),
            'node:crypto',
            timed(() => call(crypto)),
          ),
      ]),
  ),
  ...[64, 1024, 16_384].map((size) => {
    const name = `hashMany(), messages of about ${size} B`;
    const messages = cutRagged(BYTES.subarray(0, 16_384 * size), size);
    const theirs = timed(() => messages.map((each) => crypto.hash('sha1', each, 'buffer')));
    return /** @type {Row} */ ([
      name,
      () =>
        race(
          name,
          41,
          timed(() => hashMany(messages)),
          'node:crypto',
          theirs,
        ),
    ]);
  }),
  .../** @type {const} */ ([
    [verify, 'small history', 'git fsck', FSCK],
    [verify, 'large history', 'git fsck', FSCK],
    [verifyAll, '200 repositories', 'git fsck of each', FSCK_EACH],
  ]).map(([call, what, other, theirs]) => {
    const name = `${call.name}(), ${what}`;
    const ours = timed(async () => {
      if ((await call(input[what]())).verdict !== 'verified') throw new Error(`${name} failed`);
    });
    return /** @type {Row} */ ([
      name,
      () => race(name, 5, ours, other, shell(theirs, input[what]())),
    ]);
  }),
];

/** Commands come first, because a process that has grown takes longer to start another. @param {string[]} starts */
export async function measure(starts) {
  const table = [];
  for (const [name, run] of [...commandRows, ...libraryRows]) {
    if (starts.length === 0 || starts.some((start) => name.startsWith(start)))
      table.push(await run());
  }
  if (table.length === 0)
    throw new Error('no row starts so; the other suites are wasm, pack PATH and git PATH');
  return table;
}
