/** `kill` and a closed terminal do what Ctrl-C does. A sweep's test is with the other measurements'. */
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { openSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { writePack } from '../engine/repository/pack-writer.ts';
import { CLI, preloading, scratch, sha1scope, testWith } from '../tools.ts';

/** Code that sends the signal as soon as the command listens for it. */
const atStart = (signal) => `const real = process.on;
  process.on = (name, listener) => {
    real.call(process, name, listener);
    if (name === '${signal}') process.kill(process.pid, name);
    return process;
  };`;

/** Code that sends the signal at the index's rename, which then waits for it. */
const atRename = (signal) => `const { promises } = require('node:fs'), real = promises.rename;
  promises.rename = (...args) => {
    process.kill(process.pid, '${signal}');
    return new Promise((resolve) => setTimeout(resolve, 50)).then(() => real(...args));
  };`;

/** Indexes a pack with this code preloaded, and gives the exit code and the files that are left. */
function indexWith(code) {
  const { path } = writePack([{ data: Buffer.alloc(8 << 20) }]);
  const NODE_OPTIONS = preloading(code);
  const env = { ...process.env, NODE_OPTIONS };
  const { status } = sha1scope(['index-pack', path], { env });
  return [status, ...readdirSync(dirname(path)).sort()];
}

test.each(['SIGTERM', 'SIGHUP'])('%s leaves a whole index or none, and no other file', (signal) => {
  expect(indexWith(atStart(signal))).toEqual([4, 'test.pack']);
  expect(indexWith(atRename(signal))).toEqual([0, 'test.idx', 'test.pack']);
});

testWith('nohup', 'git')('under nohup, a hang-up ends neither a command nor its git', async () => {
  const text = Buffer.alloc(4 << 20);
  for (const args of [['hash'], ['git', 'hash-object', '--stdin']]) {
    const output = join(scratch(), 'nohup.out');
    const stdio = ['pipe', openSync(output, 'w'), 'ignore'];
    const child = spawn('nohup', [process.execPath, CLI, ...args], { stdio, detached: true });
    // No pipe holds this much, so the command is at work once it is written.
    await new Promise((resolve) => child.stdin.write(text, resolve));
    process.kill(-child.pid, 'SIGHUP');
    child.stdin.end();
    expect(await once(child, 'exit')).toEqual([0, null]);
    expect(readFileSync(output, 'utf8')).toBe(sha1scope(args, { input: text }).stdout);
  }
});

testWith('python3')('a sweep whose terminal closes is saved, and exits without a crash', () => {
  const output = join(scratch(), 'run.json');
  const script = `import os, pty, sys
pid, terminal = pty.fork()
if pid == 0: os.execv(sys.argv[1], sys.argv[1:])
os.read(terminal, 1); os.close(terminal)
print(os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))`;
  const tune = [process.execPath, CLI, 'tune', '--kernel', 'portable+scalar@0', '-o', output];
  const { stdout } = spawnSync('python3', ['-c', script, ...tune], { encoding: 'utf8' });
  expect([stdout, readdirSync(dirname(output))]).toEqual(['4\n', ['run.json']]);
});
