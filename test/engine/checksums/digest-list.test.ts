import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listDigests } from '../../../engine/checksums/digest-list.ts';
import { scratch, testWith } from '../../tools.ts';
import { KNOWN_COLLISIONS, openssl } from '../known-answers.ts';

testWith('mkfifo')('attacks are flagged, and what could never end is not read', async () => {
  const root = scratch();
  mkdirSync(join(root, 'drop'));
  writeFileSync(join(root, 'drop/empty'), '');
  copyFileSync(KNOWN_COLLISIONS[2].path, join(root, 'drop/key'));
  spawnSync('mkfifo', [join(root, 'pipe')]);
  const paths = [...['drop', 'pipe', 'absent'].map((name) => join(root, name)), '/dev/zero'];
  const context = { signal: new AbortController().signal, progress() {} };
  expect((await listDigests(paths, context)).rows).toMatchObject([
    { name: 'drop/empty', status: 'clean', line: `${openssl('')}  drop/empty\n` },
    { name: 'drop/key', status: 'attack', sha1: KNOWN_COLLISIONS[2].sha1 },
    { name: 'pipe', status: 'unreadable', reason: 'not a regular file' },
    { name: 'absent', status: 'unreadable', reason: 'no such file or directory' },
    { name: 'zero', status: 'unreadable', reason: 'not a regular file' },
  ]);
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
