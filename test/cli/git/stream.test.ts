/** `git index-pack --stdin` by us and by git, on the same bytes: the same words, code and files. */
import { spawn } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { deflateSync } from 'node:zlib';
import { expect, vi } from 'vitest';
import { seededBytes } from '../../engine/known-answers.ts';
import { flipped, gitBytes, testWithGitOnUnix as test } from '../../engine/repository/git.ts';
import {
  appending,
  blobId,
  packBytes,
  packHeader,
  saved,
  sealed,
} from '../../engine/repository/pack-writer.ts';
import { CLI, testWith, write } from '../../tools.ts';
import { bare, finished, packFiles, PLAIN, run, throughUs } from './harness.ts';

const base = seededBytes(3000, 1);
const pack = (...entries) => packBytes(entries).bytes;
const SOUND = pack({ data: base }, { base: 0, data: appending(base, 'tail') });
const THIN = pack({ baseId: blobId(base), data: appending(base, 'tail') });
const treeOfBase = {
  type: 2,
  data: Buffer.concat([Buffer.from('100644 a\0'), Buffer.from(blobId(base), 'hex')]),
};
const TREE = pack(treeOfBase);
// A blob of many segments, each with bytes that look like an entry for `base`.
const holder = Buffer.concat(
  Array.from({ length: 100 }, (_, seed) => [seededBytes(40_000, seed + 2), SOUND]).flat(),
);
const PADDED = sealed(
  Buffer.concat([packHeader(1), Buffer.from(`b1${'80'.repeat(8)}00`, 'hex'), deflateSync('a')]),
);
// Several segments, a blob that holds a pack, and an entry that takes many reads to arrive.
const LARGE = pack(
  ...Array.from({ length: 300 }, (_, seed) => ({ data: seededBytes(9000, seed + 2) })),
  { data: SOUND, stream: deflateSync(SOUND, { level: 0 }) },
  { data: seededBytes(3 << 20, 0) },
  { base: 1, data: appending(seededBytes(9000, 3), 'tail') },
);

const withBase = (folder) => gitBytes(folder, ['hash-object', '-w', '--stdin'], base);
const withHolder = (folder) => gitBytes(folder, ['hash-object', '-w', '--stdin'], holder);
const withPack = (folder) => gitBytes(folder, ['index-pack', '--stdin', '--keep=old'], SOUND);
const withImpostor = (folder) =>
  write(
    join(folder, 'objects', blobId(base).slice(0, 2), blobId(base).slice(2)),
    deflateSync(Buffer.concat([Buffer.from('blob 3000\0'), flipped(base, 2999)])),
  );
const WAITING = { open: true };

/** The name, who takes it, the input, the flags, and how the case is set up. */
const CASES = [
  ['a large pack from a sender that waits', 'sha1scope', LARGE, '--report-end-of-input', WAITING],
  ['no objects', 'sha1scope', pack(), '--strict'],
  ['bytes after the pack', 'sha1scope', Buffer.concat([SOUND, Buffer.from('more')]), '--keep'],
  ['a header that is read', 'sha1scope', SOUND.subarray(12), '--pack_header=2,2 --promisor=x'],
  [
    'a shared repository',
    'sha1scope',
    SOUND,
    `--keep=why --max-input-size=${SOUND.length}`,
    { settings: { 'core.sharedRepository': '0640', 'pack.writeReverseIndex': 'true' } },
  ],
  ['a pack that is there already', 'sha1scope', SOUND, '--keep=new', { prepare: withPack }],
  ['a thin pack', 'sha1scope', THIN, '--fix-thin --no-rev-index', { prepare: withBase }],
  ['a link out', 'sha1scope', TREE, '--check-self-contained-and-connected', { prepare: withBase }],
  ['a link to nothing', 'git', TREE, '--strict --report-end-of-input', WAITING],
  [
    'a promised link to a local tree',
    'git',
    pack(promising()),
    '--promisor',
    { prepare: withTree },
  ],
  [
    "a link to bytes inside a thin pack's base",
    'git',
    pack({ baseId: blobId(holder), data: appending(holder, 'tail') }, treeOfBase),
    '--strict --fix-thin --threads=4',
    { prepare: withHolder },
  ],
  ['a thin pack unasked', 'git', THIN, '', { prepare: withBase }],
  ['a base that is missing', 'git', THIN, '--fix-thin'],
  ['other bytes under a held id', 'git', SOUND, '', { prepare: withImpostor }],
  ['an object twice', 'git', pack({ data: base }, { data: base }), '', WAITING],
  ['one byte too many', 'git', SOUND, `--max-input-size=${SOUND.length - 1}`, WAITING],
  ['a cut connection', 'git', LARGE.subarray(0, 4_000_000), '--keep'],
  ['damage early in a large pack', 'git', flipped(LARGE, 20_000), '--keep', WAITING],
  ['a wrong checksum', 'git', flipped(SOUND, SOUND.length - 1), '--keep', WAITING],
  ['bytes after the pack in a file', 'git', Buffer.concat([SOUND, base]), '', { inFile: true }],
  ['no pack', 'git', Buffer.from('PA\0K\n%s\\ is no pack'), '', WAITING],
  ['a size padded to ten bytes', 'git', PADDED, ''],
  ["a limit on git's memory", 'git', SOUND, '', { variables: { GIT_ALLOC_LIMIT: '2k' } }],
  ['an unknown flag', 'git', SOUND, '--index-version=1'],
  ['an unknown message id', 'git', SOUND, '--strict=nonsense=warn'],
] as const;

function withTree(folder) {
  gitBytes(folder, ['index-pack', '--stdin'], TREE);
}

function promising() {
  const tree = gitBytes(bare(), ['mktree', '--missing'], `100644 blob ${blobId(base)}\ta\n`);
  const person = 'A <a@example.com> 1 +0000';
  return { type: 1, data: `tree ${String(tree)}author ${person}\ncommitter ${person}\n\n` };
}

/** git leaves the start of a refused pack behind. */
const leftIn = (folder) =>
  Object.entries(packFiles(folder)).map((file) =>
    file[0].startsWith('tmp_') ? file[0].slice(0, 8) : file,
  );

for (const [
  name,
  taker,
  input,
  flags,
  { settings, prepare, open, inFile, variables } = {},
] of CASES) {
  test(`${name}: as git, by ${taker}`, async () => {
    const us = throughUs();
    const attempt = async (program, env) => {
      const cwd = bare(settings);
      prepare?.(cwd);
      const file = inFile ? openSync(saved(input)) : 'pipe';
      const args = ['index-pack', '--stdin', ...flags.split(' ').filter(Boolean)];
      const stdio = [file, 'pipe', 'pipe'];
      const result = await run(program, args, {
        env: { ...env, ...variables },
        cwd,
        input,
        open,
        stdio,
      });
      if (inFile) closeSync(file);
      return { ...result, files: leftIn(cwd) };
    };
    const [ours, theirs] = await Promise.all([attempt(us.git, us.env), attempt('git', PLAIN)]);
    expect(ours).toEqual(theirs);
    expect(us.log()).toMatchObject([{ by: taker }]);
  });
}

test('a pack may arrive a few bytes at a time', async () => {
  const [us, cwd, theirs] = [throughUs(), bare(), bare()];
  const bytes = pack(
    { data: 'a' },
    { baseId: blobId('a'), data: appending('a', 'b') },
    { data: '' },
  );
  const args = [CLI, 'git', '-C', cwd, 'index-pack', '--stdin'];
  const child = spawn(process.execPath, args, { env: { ...PLAIN, ...us.variables } });
  const result = finished(child);
  child.stdin.write(bytes.subarray(0, 12));
  await vi.waitUntil(() => readdirSync(join(cwd, 'objects/pack')).length > 0, 30_000);
  for (let at = 12; at < bytes.length; at += 7) {
    child.stdin.write(bytes.subarray(at, at + 7));
    await setTimeout(25);
  }
  expect((await result).stdout).toBe(String(gitBytes(theirs, ['index-pack', '--stdin'], bytes)));
  expect(packFiles(cwd)).toEqual(packFiles(theirs));
  expect(us.takers()).toEqual(['sha1scope']);
});

test('on a full disk git gets every byte, and says what it would have', async () => {
  const us = throughUs();
  const attempt = async (program, env) => {
    const cwd = bare();
    const script = 'ulimit -f 1000; trap "" XFSZ; exec "$0" index-pack --stdin --keep';
    const { stdout, status } = await run('sh', ['-c', script, program], { env, cwd, input: LARGE });
    const [litter, ...others] = readdirSync(join(cwd, 'objects/pack'));
    const written = readFileSync(join(cwd, 'objects/pack', litter));
    return {
      stdout,
      failed: status > 1,
      others,
      isStart: written.equals(LARGE.subarray(0, written.length)),
    };
  };
  expect(await attempt(us.git, us.env)).toEqual(await attempt('git', PLAIN));
  expect(us.takers()).toEqual([expect.stringMatching(/^git: cannot write the pack/)]);
});

testWith('git', 'python3')(
  'the header may arrive in two parts, on a pipe that does not wait',
  async () => {
    const [us, cwd] = [throughUs(), bare()];
    const script = `import os, subprocess, sys, time
pack, (reader, writer) = sys.stdin.buffer.read(), os.pipe()
os.set_blocking(reader, False)
git = subprocess.Popen([sys.argv[1], 'index-pack', '--stdin'], stdin=reader)
for part in pack[:5], pack[5:]: time.sleep(0.1); os.write(writer, part)
sys.exit(git.wait())`;
    const attempt = (git, env) => run('python3', ['-c', script, git], { env, cwd, input: SOUND });
    const theirs = await attempt('git', PLAIN);
    expect(theirs.status).toBe(0);
    expect(await attempt(us.git, us.env)).toEqual(theirs);
    expect(await attempt(us.git, { ...us.env, SHA1SCOPE_GIT_MIN_OBJECTS: '' })).toEqual(theirs);
    expect(us.takers()).toEqual(['sha1scope', 'git: the pack is small']);
  },
);

test('a pack is taken for its work, whatever its count of objects', async () => {
  const text = (seed) => Buffer.alloc(2 << 20, seededBytes(400, seed).toString('hex'));
  const heavy = pack(...Array.from({ length: 24 }, (_, seed) => ({ data: text(seed) })));
  const many = pack(...Array.from({ length: 6000 }, (_, at) => ({ data: String(at) })));
  for (const [input, taker] of [
    [heavy, 'sha1scope'],
    [many, 'git: the pack is small'],
    [LARGE, 'git: the pack is small'],
    [pack(), 'git: the pack is small'],
  ] as const) {
    const stdout = String(gitBytes(bare(), ['index-pack', '--stdin'], input));
    for (const how of ['file', 'closed pipe', 'open pipe']) {
      const us = throughUs();
      const env = { ...us.env, SHA1SCOPE_GIT_MIN_OBJECTS: undefined };
      const stdio = [how === 'file' ? openSync(saved(input)) : 'pipe', 'pipe', 'pipe'];
      const options = { env, cwd: bare(), input, stdio, open: how === 'open pipe' };
      expect(await run(us.git, ['index-pack', '--stdin'], options)).toMatchObject({ stdout });
      // A sender that is slow for a moment may get a pack of many objects taken.
      if (input !== many || how === 'file') expect(us.takers(), how).toEqual([taker]);
    }
  }
});
