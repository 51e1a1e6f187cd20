import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listDigests } from '../../../engine/checksums/digest-list.ts';
import { pathToBytes } from '../../../engine/paths.ts';
import { scratch, testWith, write } from '../../tools.ts';
import { KNOWN_COLLISIONS, openssl } from '../known-answers.ts';

const context = { signal: new AbortController().signal, progress() {} };

testWith('mkfifo')('attacks are flagged, and what could never end is not read', async () => {
  const root = scratch();
  mkdirSync(join(root, 'drop'));
  writeFileSync(join(root, 'drop/empty'), '');
  copyFileSync(KNOWN_COLLISIONS[2].path, join(root, 'drop/key'));
  spawnSync('mkfifo', [join(root, 'pipe')]);
  symlinkSync('/dev/zero', join(root, 'zero'));
  const paths = ['drop', 'pipe', 'zero'].map((name) => join(root, name));
  expect((await listDigests(paths, context)).rows).toMatchObject([
    { name: 'drop/empty', status: 'clean', line: `${openssl('')}  drop/empty\n` },
    { name: 'drop/key', status: 'attack', sha1: KNOWN_COLLISIONS[2].sha1 },
    { name: 'pipe', status: 'unreadable', reason: 'not a regular file' },
    { name: 'zero', status: 'unreadable', reason: 'not a regular file' },
  ]);
});

test('a mistyped folder is named apart, and changes no other name', async () => {
  const [root, mistyped] = [scratch(), join(scratch(), 'no/such/folder')];
  writeFileSync(join(root, 'a'), 'a');
  const { folder, rows } = await listDigests([root], context);
  expect(await listDigests([root, mistyped], context)).toEqual({
    folder,
    rows,
    absent: [mistyped],
  });
  expect(await listDigests([mistyped], context)).toEqual({ rows: [], absent: [mistyped] });
});

test('cancelling in a large file keeps the rows before it', async () => {
  const root = scratch();
  for (const name of ['a', 'b']) writeFileSync(join(root, name), name);
  truncateSync(join(root, 'b'), 1 << 30);
  const controller = new AbortController();
  const progress = ({ fraction }) => fraction > 0 && controller.abort();
  expect(await listDigests([root], { signal: controller.signal, progress })).toMatchObject({
    rows: [{ sha1: openssl('a') }],
    stopped: 'cancelled',
  });
});

testWith('GNU sha1sum')(
  'the list passes sha1sum -c in its folder, wherever the files are',
  async () => {
    const root = scratch();
    const odd = process.platform === 'linux' ? ['x/caf\udce9', 'x/caf\udce8'] : [];
    const names = ['x/README', 'xy/deep/README', '-', '..a\\\n', ...odd];
    for (const name of names.slice(0, 4)) write(join(root, name), name);
    for (const name of odd) writeFileSync(pathToBytes(join(root, name)), pathToBytes(name));
    const { folder, rows } = await listDigests(
      names.map((name) => join(root, name)),
      context,
    );
    expect(folder).toBe(root);
    const input = Buffer.from(rows.map(({ line }) => line).join(''), 'latin1');
    const check = spawnSync('sha1sum', ['-c', '--strict'], {
      cwd: folder,
      input,
      encoding: 'latin1',
    });
    expect([check.status, check.stdout.match(/: OK$/gm).length]).toEqual([0, names.length]);
  },
);

test('a file is listed once, however many of the dropped paths lead to it', async () => {
  const root = scratch();
  for (const name of ['top/a', 'top/sub/b']) write(join(root, name), name);
  const paths = ['top/sub', 'top', 'top/a', 'top/'].map((name) => join(root, name));
  const { rows } = await listDigests(paths, context);
  expect(rows.map(({ name }) => name)).toEqual(['top/sub/b', 'top/a']);
});

test("an attacked file's other half is never its own copy", async () => {
  const root = scratch();
  const [one, two, lone] = KNOWN_COLLISIONS;
  const files = { a: one, b: one, c: two, d: one, e: lone, f: lone };
  for (const [name, { bytes }] of Object.entries(files)) write(join(root, name), bytes);
  const { rows } = await listDigests([root], context);
  expect(rows.map(({ otherHalf }) => otherHalf?.at(-1) ?? '-').join('')).toBe('ccac--');
});
