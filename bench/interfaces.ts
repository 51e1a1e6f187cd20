/**
 * Each command and library function on a small and a large input, beside what a user would pick
 * instead. Name the starts of rows to run only those.
 */
import crypto from 'node:crypto';
import { createReadStream, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import dropIn from '../engine/crypto.ts';
import { hashMany, verify, verifyAll } from '../engine/index.ts';
import { type Input, input, WORK } from './inputs.ts';
import { cutRagged, isWanted, MIB, type Race, run, timed, timeProgram } from './race.ts';

const env = {
  ...process.env,
  NODE: process.execPath,
  CLI: resolve('dist/cli/main.js'),
  NODE_EXTRA_CA_CERTS: undefined, // Node would read those certificates at every start.
  GIT_CONFIG_GLOBAL: '/dev/null',
  SHA1SCOPE_HOME: join(WORK, 'home'),
};

/** Times a line of shell in which `$1` is the input. Its outputs, `made` and `made.idx`, are removed first. */
const shell = (line: string, what: Input) => (): number => {
  const args = ['-c', line.replace('sha1scope', '"$NODE" "$CLI"'), 'sh', input[what]()];
  rmSync(join(WORK, 'made'), { recursive: true, force: true });
  rmSync(join(WORK, 'made.idx'), { force: true });
  return timeProgram('sh', args, { cwd: WORK, env, stdio: ['ignore', 'ignore', 'pipe'] })
    .milliseconds;
};

const PACK = '$1/objects/pack/*.pack';
const FOLDERS: Input[] = ['20,000 of 2 KiB', '48 of 8 MiB'];
const HISTORIES: Input[] = ['small history', 'large history', 'SHA-256 history'];

/** What a user would run instead. */
const OTHERS = {
  'openssl sha1': 'openssl sha1 $1',
  'openssl sha1 of a pipe': 'cat $1 | openssl sha1',
  sha1sum: 'find $1 -type f -exec sha1sum {} +',
  'sha1sum -c': 'sha1sum -c $1.sha1',
  'git fsck': 'git -C $1 fsck --no-dangling',
  'git fsck of each': 'for each in $1/*; do git -C $each fsck --no-dangling; done',
  'git index-pack': `git -C $1 index-pack -o $PWD/made.idx ${PACK}`,
  'git clone': 'git clone --bare --no-local $1 made',
};

const COMMANDS: [name: string, line: string, other: keyof typeof OTHERS, inputs: Input[]][] = [
  ['hash', 'sha1scope hash $1', 'openssl sha1', ['empty file', '384 MiB']],
  ['hash of a pipe', 'cat $1 | sha1scope hash', 'openssl sha1 of a pipe', ['384 MiB']],
  ['hash -r', 'sha1scope hash -r $1', 'sha1sum', FOLDERS],
  ['hash -c', 'sha1scope hash -c $1.sha1', 'sha1sum -c', FOLDERS],
  ['verify', 'sha1scope verify $1', 'git fsck', [...HISTORIES, 'loose objects']],
  ['verify --all', 'sha1scope verify --all $1', 'git fsck of each', ['200 repositories']],
  ['index-pack', `sha1scope index-pack -o made.idx ${PACK}`, 'git index-pack', HISTORIES],
  ['git clone', `sha1scope ${OTHERS['git clone']}`, 'git clone', HISTORIES],
];

const CHECKS = [
  [verify, 'git fsck', 'small history'],
  [verify, 'git fsck', 'large history'],
  [verifyAll, 'git fsck of each', '200 repositories'],
] as const;

const LINES = Array.from({ length: 20_000 }, (_, i) => `user/${i * 7919}/avatar-${i % 97}.png`);
const BYTES = crypto.randomBytes(16 * MIB);
const BODY = BYTES.subarray(0, 3000);

/** The calls that are timed on both node:crypto and sha1scope/crypto. */
const CALLS: Record<string, (on: Pick<typeof crypto, 'hash' | 'createHash'>) => unknown> = {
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

/** Commands come first, because a process that has grown takes longer to start another. */
function* races(): Generator<Race> {
  const besideCommand = (name: string, other: keyof typeof OTHERS, what: Input) => {
    return { name: `${name}, ${what}`, rounds: 5, other, theirs: shell(OTHERS[other], what) };
  };
  const besideNode = { rounds: 41, other: 'node:crypto' };

  for (const [name, line, other, inputs] of COMMANDS) {
    for (const what of inputs)
      yield { ...besideCommand(name, other, what), ours: shell(line, what) };
  }
  for (const [name, call] of Object.entries(CALLS)) {
    yield {
      ...besideNode,
      name,
      ours: timed(() => call(dropIn)),
      theirs: timed(() => call(crypto)),
    };
  }
  for (const size of [64, 1024, 16_384]) {
    const messages = cutRagged(BYTES.subarray(0, 16_384 * size), size);
    const ours = timed(() => hashMany(messages));
    const theirs = timed(() => messages.map((each) => crypto.hash('sha1', each, 'buffer')));
    yield { ...besideNode, name: `hashMany(), messages of about ${size} B`, ours, theirs };
  }
  for (const [check, other, what] of CHECKS) {
    const ours = timed(async () => {
      if ((await check(input[what]())).verdict !== 'verified') throw new Error(`${what} failed`);
    });
    yield { ...besideCommand(`${check.name}()`, other, what), ours };
  }
}

export async function measure(starts: string[]): Promise<string[][]> {
  const table = [];
  for (const race of races()) if (isWanted(race.name, starts)) table.push(await run(race));
  if (table.length > 0) return table;
  throw new Error('no row starts so; the other suites are wasm, pack PATH and git PATH');
}
