import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { flipped, gitIndex, testWithGit } from '../engine/repository/git.ts';
import { appending, blobId, saved, writePack } from '../engine/repository/pack-writer.ts';
import { collisionFile, scratch, sha1scope } from '../tools.ts';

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

testWithGit(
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

test('bad usage gets one line, and harms nothing', () => {
  const { path, bytes } = sound();
  for (const [args, message] of [
    [['index-pack', path, '-o', path], /the pack itself/],
    [['index-pack', path, '-o', scratch()], /not a regular file/],
    [['index-pack', path, '-o', join(scratch(), 'no/such.idx')], /no such file/],
    [['verify', path, '--memory', 'lots'], /a size such as 512M/],
  ]) {
    const { status, stdout, stderr } = sha1scope(args);
    expect([status, stdout, stderr.split('\n').length]).toEqual([1, '', 2]);
    expect(stderr).toMatch(message);
  }
  expect(readFileSync(path)).toEqual(bytes);
});
