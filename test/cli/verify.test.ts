import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ENDLESS } from '../engine/repository/bombs.ts';
import {
  flipped,
  git,
  gitIndex,
  testWithGit,
  testWithGitOnUnix,
} from '../engine/repository/git.ts';
import {
  appending,
  blobId,
  copy,
  delta,
  saved,
  writePack,
} from '../engine/repository/pack-writer.ts';
import { CLI, collisionFile, scratch, sha1scope, testOnUnix, testWith } from '../tools.ts';

const sound = () => writePack([{ data: 'base' }, { base: 0, data: appending('base', '!') }]);

test('verify --json prints one report, and exits by the verdict', () => {
  const { path, bytes } = sound();
  const shambles = writePack([{ data: readFileSync(collisionFile('sha-mbles-1.bin')) }]);
  for (const [args, verdict, status] of [
    [[path, '--threads', '1', '--kernel', 'portable+scalar', '--memory', '1.5MiB'], 'verified', 0],
    [[saved(flipped(bytes, 20))], 'corrupt', 1],
    [[shambles.path, '--contents'], 'collision', 3],
    [[path, '--max-delta-size', '4'], 'incomplete', 4],
  ]) {
    const result = sha1scope(['verify', '--json', args].flat());
    expect([result.status, result.stderr]).toEqual([status, '']);
    expect(JSON.parse(result.stdout)).toMatchObject({
      verdict,
      objectFormat: 'sha1',
      objects: expect.any(Number),
      bytesHashed: expect.any(Number),
      seconds: expect.any(Number),
      problems: expect.any(Array),
      notices: [],
    });
  }
});

testWithGitOnUnix(
  'verify names the file, the offset and the object, and keeps a name to one line',
  () => {
    const { path, bytes } = sound();
    const damaged = saved(flipped(bytes, 20), 'a\n\x1b[2J.pack');
    symlinkSync(saved(gitIndex(path)), damaged.replace(/pack$/, 'idx'));
    const [first] = sha1scope(['verify', damaged]).stdout.split('\n');
    expect(first).toMatch(
      `a \\x1b[2J.pack, offset 12, object ${blobId('base')}: the compressed data`,
    );
  },
);

testWithGit("index-pack writes git's index beside the pack, and nothing else", () => {
  const { path } = sound();
  expect(sha1scope(['index-pack', path]).status).toBe(0);
  expect(readdirSync(dirname(path))).toEqual(['test.idx', 'test.pack']);
  expect(readFileSync(path.replace(/pack$/, 'idx'))).toEqual(gitIndex(path));
});

testWithGit("index-pack takes git's flags, and gives git's files and modes under any umask", () => {
  const [ours, theirs] = [sound().path, sound().path];
  const flags = ['--threads=0', '-v', '--object-format=sha1', '--rev-index'];
  const umask = process.umask(0o077);
  try {
    expect(sha1scope(['index-pack', ...flags, ours])).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/objects/),
    });
    git(dirname(theirs), 'index-pack', ...flags, theirs);
  } finally {
    process.umask(umask);
  }
  const written = (pack) =>
    ['idx', 'rev']
      .map((end) => pack.replace(/pack$/, end))
      .map((file) => [readFileSync(file), statSync(file).mode]);
  expect(written(ours)).toEqual(written(theirs));
  expect(sha1scope(['index-pack', '--object-format=sha256', ours]).status).toBe(1);
});

testOnUnix.each(['SIGTERM', 'SIGHUP'])(
  'index-pack reports and leaves no file on %s',
  async (signal) => {
    const { path } = writePack(ENDLESS);
    const child = spawn(process.execPath, [
      CLI,
      'index-pack',
      '-v',
      '--max-expanded-size=99T',
      path,
    ]);
    child.stderr.on('data', (text) => String(text).includes('Resolving') && child.kill(signal));
    expect(await once(child, 'exit')).toEqual([4, null]);
    expect(readdirSync(dirname(path))).toEqual(['test.pack']);
  },
);

testWith('prlimit')('too little memory is "incomplete", with a report', () => {
  const size = 2 ** 24 - 1;
  const large = Buffer.concat([delta(size, 60 * size), Buffer.alloc(8 * 60, copy(0, size))]);
  const { path } = writePack([
    { data: Buffer.alloc(size) },
    { base: 0, data: large },
    { base: 1, data: delta(60 * size, 1, copy(0, 1)) },
  ]);
  const command = [process.execPath, CLI, 'verify', '--json', '--memory=8G', '--threads=1', path];
  const { status, stdout } = spawnSync('prlimit', [`--data=${900 * 2 ** 20}`, ...command]);
  expect([status, JSON.parse(stdout).problems[0].message]).toEqual([
    4,
    expect.stringMatching(/too little memory/),
  ]);
});

test('bad usage gets one line, and harms nothing', () => {
  const { path, bytes } = sound();
  for (const [args, message] of [
    [['index-pack', path, '-o', path], /the pack itself/],
    [['index-pack', path, '-o', scratch()], /not a plain file/],
    [['index-pack', path, '-o', join(scratch(), 'no/such.idx')], /no such file/],
    [['index-pack', '--fix-thin', '--stdin'], /git's --fix-thin is not supported/],
    [['verify', path, '--memory', 'lots'], /a size such as 512M/],
  ]) {
    const { status, stdout, stderr } = sha1scope(args);
    expect([status, stdout, stderr.split('\n').length]).toEqual([1, '', 2]);
    expect(stderr).toMatch(message);
  }
  expect(readFileSync(path)).toEqual(bytes);
});
