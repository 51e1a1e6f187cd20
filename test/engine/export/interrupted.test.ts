import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { preloading, scratch, sha1scope } from '../../tools.ts';

const filesBelow = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();

/** Exports, and gets the signal just before it puts its `nth` file in place. */
function exportUntil(folder, kernel, signal?, nth = 0) {
  const NODE_OPTIONS = preloading(
    `const fs = require('node:fs'), { renameSync } = fs;
     let left = ${nth};
     fs.renameSync = (...paths) => {
       if (--left === 0) process.kill(process.pid, '${signal}');
       renameSync(...paths);
     };`,
  );
  const env = { ...process.env, NODE_OPTIONS };
  return sha1scope(['export', '--json', '--kernel', kernel, '-o', folder], { env });
}

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s lets an export finish', (signal) => {
  const folder = scratch();
  const { status, stdout } = exportUntil(folder, 'portable+scalar', signal, 5);
  expect([status, filesBelow(folder)]).toEqual([0, JSON.parse(stdout).files]);
});

test('after exports that were killed, one of another kernel works and leaves no litter', () => {
  const folder = scratch();
  for (const [kernel, nth] of [
    ['armv8+neon', 1],
    ['shani+avx2', 20],
    ['portable+sse2', 3],
  ]) {
    expect(exportUntil(folder, kernel, 'SIGKILL', nth).signal).toBe('SIGKILL');
  }
  const { stderr, stdout } = exportUntil(folder, 'portable+scalar');
  expect(stderr).toBe('');
  expect(filesBelow(folder)).toEqual(JSON.parse(stdout).files);
});
