/** What `hash` does beyond sha1sum. */
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { expect, test } from 'vitest';
import { KNOWN_COLLISIONS, openssl } from '../engine/known-answers.ts';
import { CLI, scratch, sha1scope, testOnUnix, testWith, write } from '../tools.ts';

const [SHATTERED, , , , REDUCED] = KNOWN_COLLISIONS;

function folderWith(files) {
  const cwd = scratch();
  for (const [name, data] of Object.entries(files)) write(join(cwd, name), data);
  return cwd;
}

test('an attack keeps its ordinary line, is named on stderr, and exits 3 despite other failures', () => {
  const run = sha1scope(['hash', SHATTERED.path, 'absent']);
  const name = SHATTERED.path.replaceAll(sep, '/');
  expect(run).toMatchObject({ status: 3, stdout: `${SHATTERED.sha1}  ${name}\n` });
  expect(run.stderr).toContain(`${SHATTERED.path}: part of a SHA-1 collision attack`);
});

test('an attack that matches its list is OK on stdout and still exits 3', () => {
  const run = sha1scope(['hash', '-c'], { input: `${SHATTERED.sha1}  ${SHATTERED.path}\n` });
  expect(run).toMatchObject({ status: 3, stdout: `${SHATTERED.path}: OK\n` });
  expect(run.stderr).toContain('collision attack');
});

test('--json gives the digest in the chosen modes, with the counts', () => {
  const flags = ['--json', '--safe-hash', '--reduced-round', '--kernel', 'portable+scalar'];
  const run = sha1scope(['hash', ...flags, REDUCED.path, 'absent', '-'], { input: 'abc' });
  expect(JSON.parse(run.stdout)).toMatchObject([
    { path: REDUCED.path, sha1: REDUCED.safeHash, collision: true, blocks: 3 },
    { path: '-', sha1: openssl('abc'), collision: false, blocks: 1, recompressions: 0 },
  ]);
});

test('--json with -c gives the status of every listed file', () => {
  const input = `${openssl('1')}  a\n${openssl('2')}  a\n${openssl('3')}  absent\n`;
  const run = sha1scope(['hash', '-c', '--json'], { cwd: folderWith({ a: '1' }), input });
  expect(JSON.parse(run.stdout).map(({ status }) => status)).toEqual(['ok', 'mismatch', 'missing']);
  expect(run.status).toBe(1);
});

test('a wrong first hash fails in a list with a byte-order mark', () => {
  const input = `\ufeff${openssl('other')}  a\n${openssl('1')}  a\n`;
  const run = sha1scope(['hash', '-c'], { cwd: folderWith({ a: '1' }), input });
  expect(run).toMatchObject({ status: 1, stdout: 'a: FAILED\na: OK\n' });
});

test('a list of another algorithm is called that', () => {
  const run = sha1scope(['hash', '-c'], { input: `${openssl('', 'sha256')}  a\n` });
  expect(run).toMatchObject({ status: 1, stderr: expect.stringMatching(/SHA-256.*not SHA-1/) });
});

testOnUnix('a name that an editor has spoilt fails as in sha1sum, with the likely cause', () => {
  const input = `${openssl('1')}  a \n${openssl('1')}  a\r${openssl('1')}  a\r`;
  const run = sha1scope(['hash', '-c'], { cwd: folderWith({ a: '1' }), input });
  expect(run).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/ends in a blank.*holds a CR/s),
  });
});

testOnUnix.each([[], ['--ignore-missing']])(
  'spaces after the names in a list are named: %s',
  (...flags) => {
    const cwd = folderWith({ a: '', b: '' });
    const input = `${openssl('')}  a  \n${openssl('')}  b\t\r\n`;
    const { status, stderr } = sha1scope(['hash', '-c', ...flags], { cwd, input });
    expect([status, stderr]).toEqual([1, expect.stringContaining('2 names end in spaces or tabs')]);
  },
);

testWith('mkfifo')('-r is sorted, and names the loops and pipes that it passes over', () => {
  const cwd = folderWith({ 'top/b': '1', 'top/a/z': '2', 'top/B': '', 'top/c/<i>=x': '3' });
  symlinkSync('..', join(cwd, 'top/a/up'));
  symlinkSync('self', join(cwd, 'top/self'));
  symlinkSync('b', join(cwd, 'top/link'));
  spawnSync('mkfifo', [join(cwd, 'top/pipe')]);
  const run = sha1scope(['hash', '-r', 'top/'], { cwd });
  const files = Object.entries({ B: '', 'a/z': '2', b: '1', 'c/<i>=x': '3', link: '1' });
  expect(run.stdout).toBe(files.map(([name, data]) => `${openssl(data)}  top/${name}\n`).join(''));
  expect(run.stderr.match(/top\S+(?=: skipped)/g)).toEqual(['top/a/up', 'top/pipe', 'top/self']);
  expect(run.status).toBe(0);
});

testOnUnix('-r fails on a link that may lead to a file, but cannot be followed', () => {
  const cwd = folderWith({ 'shut/secret': '1', 'top/a': '2' });
  // Nothing is shut to root, who is stopped by a name that is too long instead.
  symlinkSync(process.getuid?.() ? '../shut/secret' : 'x'.repeat(300), join(cwd, 'top/link'));
  chmodSync(join(cwd, 'shut'), 0);
  const run = sha1scope(['hash', '-r', 'top'], { cwd });
  chmodSync(join(cwd, 'shut'), 0o700);
  expect(run).toMatchObject({ status: 1, stdout: `${openssl('2')}  top/a\n` });
  expect(run.stderr).toMatch(/^sha1scope: top\/link: (permission denied|name too long)\n$/);
});

test.runIf(process.platform === 'linux')('-r and -c carry names that are not UTF-8', () => {
  const cwd = scratch();
  const inside = (name) => Buffer.concat([Buffer.from(cwd), Buffer.from(name, 'latin1')]);
  mkdirSync(inside('/\xff'));
  writeFileSync(inside('/\xff/\xe9'), '1');
  const list = sha1scope(['hash', '-r'], { cwd, encoding: 'latin1' }).stdout;
  expect(list).toBe(`${openssl('1')}  ./\xff/\xe9\n`);
  const run = sha1scope(['hash', '-c', '--json'], { cwd, input: Buffer.from(list, 'latin1') });
  const pathBase64 = btoa('./\xff/\xe9');
  expect(JSON.parse(run.stdout)).toMatchObject([{ status: 'ok', pathBase64 }]);
});

testWith('python3')('a non-blocking standard input is waited for', () => {
  const unblock = `python3 -c 'import os; os.set_blocking(0, False)'`;
  const script = `(printf a; sleep 0.6; printf bc) | (${unblock}; "$0" "$1" hash)`;
  const run = spawnSync('sh', ['-c', script, process.execPath, CLI], { encoding: 'utf8' });
  expect(run).toMatchObject({ status: 0, stdout: `${openssl('abc')}  -\n` });
});
