/** `sha1scope git`, and the folder that it makes. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { fillFolder } from '../../../engine/stand-in/folder.ts';
import { gitScript } from '../../../engine/stand-in/script.ts';
import {
  lazily,
  makeRepository,
  testWithGit,
  testWithGitOnUnix,
} from '../../engine/repository/git.ts';
import { CLI, scratch, sha1scope, testWith, WINDOWS } from '../../tools.ts';
import { finished, must, ourFolder, PLAIN, realGit, run, throughUs } from './harness.ts';

const ours = (args, options = {}) => run(process.execPath, [CLI, 'git', ...args], options);
const source = lazily(() => makeRepository());
const clone = (env) => must(env, scratch(), 'clone', '-q', '--bare', '--no-local', source(), '.');
const alias = (command) => ['-c', `alias.x=!${command}`, 'x'];

function program(folder, name, text) {
  writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`);
  chmodSync(join(folder, name), 0o755);
  return join(folder, name);
}

test('help for git is ours only as "help git"', () => {
  expect(sha1scope(['help', 'git']).stdout).toMatch(/SHA1SCOPE_GIT_LOG[^]*Examples/);
  expect(sha1scope(['--help']).stdout).toMatch(/^ {2}git /m);
});

testWithGit('arguments, streams and exit codes are those of git', async () => {
  for (const args of [['--version'], ['--help'], ['hash-object', '--stdin'], ['--no-such']]) {
    const { stderr, ...rest } = await run('git', args, { input: 'text' });
    const notice = WINDOWS
      ? 'sha1scope: running plain git: on Windows we cannot stand in for it\n'
      : '';
    expect(await ours(args, { input: 'text' })).toEqual({ ...rest, stderr: notice + stderr });
  }
});

testWithGitOnUnix('a signal reaches git, and one that ends git ends us', async () => {
  const child = spawn(process.execPath, [CLI, 'git', 'cat-file', '--batch-check'], {
    env: PLAIN,
    cwd: source(),
  });
  child.stdin.write('main\n');
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  expect((await finished(child)).signal).toBe('SIGTERM');
  expect((await ours(alias('kill -PIPE $PPID'))).signal).toBe('SIGPIPE');
});

testWith('git', '/proc/self/cmdline')('bytes that are not UTF-8 reach git', async () => {
  const words = String.raw`X="$(printf 'a\351')" "$0" "$1" git -c 'alias.x=!printf "%s|" "$X"' x "$(printf '\377\\n'\''s')"`;
  const { stdout } = await run('sh', ['-c', words, process.execPath, CLI], {});
  expect(stdout).toBe("a\xe9|\xff\\n's|");
});

testWithGitOnUnix(
  'several processes make the folder at once, and it never calls itself',
  async () => {
    const env = { ...PLAIN, SHA1SCOPE_HOME: join(scratch(), "it's $new") };
    const answers = await Promise.all([1, 2, 3].map(() => ours(['--exec-path'], { env })));
    const folder = answers[0].stdout.trim();
    expect(answers).toEqual(Array(3).fill({ ...answers[0], status: 0, stderr: '' }));
    expect(new Set(readdirSync(folder))).toEqual(
      new Set(['.real', ...readdirSync(dirname(realGit()))]),
    );

    const wrappers = scratch();
    program(wrappers, 'git', `exec "${process.execPath}" "${CLI}" git "$@"`);
    const PATH = [wrappers, folder, env.PATH].join(delimiter);
    const us = throughUs(folder);
    const inside = { ...us.env, ...env, PATH };
    expect(await must(inside, scratch(), '--exec-path')).toBe(folder);
    await clone(inside);
    expect(us.takers()).toEqual(['sha1scope']);
  },
);

testWithGitOnUnix('the folder follows a git that gains a command, or moves', async () => {
  const [old, folder] = [join(scratch(), 'old'), join(scratch(), 'folder')];
  mkdirSync(old);
  symlinkSync(realGit(), join(old, 'git'));
  await fillFolder(folder, old, gitScript(folder, process.execPath, CLI));
  const us = throughUs(folder);

  program(old, 'git-novel', 'echo novel');
  utimesSync(folder, 1, 1);
  expect((await run(us.git, ['novel'], { env: us.env })).stdout).toBe('novel\n');

  renameSync(old, `${old}-gone`);
  await clone(us.env);
  expect(us.takers()).toEqual(['sha1scope']);
  expect(readdirSync(folder)).toEqual(expect.arrayContaining(readdirSync(dirname(realGit()))));
});

testWithGitOnUnix('git works whatever has become of us, of Node or of dd', async () => {
  const broken = join(scratch(), 'broken.js');
  writeFileSync(broken, 'throw new Error("broken")');
  const tools = dirname(program(scratch(), 'dd', 'exit 1'));
  const onPath = { PATH: [PLAIN.PATH, dirname(process.execPath)].join(delimiter) };
  for (const [node, main, variables, taker] of [
    ['/no/such/node', CLI, onPath, /^sha1scope$/],
    [process.execPath, '/no/such/main.js', {}, /did not start/],
    [process.execPath, broken, {}, /did not start/],
    [process.execPath, CLI, { PATH: tools + delimiter + PLAIN.PATH }, /dd failed/],
    [process.execPath, CLI, { SHA1SCOPE_CORE: 'wasm' }, /needs the native core/],
  ] as const) {
    const folder = scratch();
    await fillFolder(folder, dirname(realGit()), gitScript(folder, node, main));
    const us = throughUs(folder);
    const args = ['clone', '-q', '--bare', '--no-local', source(), scratch()];
    const result = await run('git', args, { env: { ...us.env, ...variables } });
    expect(result).toMatchObject({ status: 0, stderr: '' });
    expect(us.takers()).toEqual([expect.stringMatching(taker)]);
  }

  const homeless = await ours(['--version'], { env: { ...PLAIN, SHA1SCOPE_HOME: broken } });
  expect(homeless).toMatchObject({ status: 0, stdout: expect.stringMatching(/^git version/) });
  expect(homeless.stderr).toMatch(/^sha1scope: running plain git: .*SHA1SCOPE_HOME.*\n$/);
  const gitless = await ours(['--version'], { env: { ...PLAIN, PATH: scratch() } });
  expect(gitless).toMatchObject({ status: 1, stderr: expect.stringMatching(/no git on the PATH/) });
});

testWithGitOnUnix('no Node starts for a small pack, or for any other command', async () => {
  const folder = scratch();
  const starts = join(scratch(), 'starts');
  writeFileSync(starts, '');
  const node = program(scratch(), 'node', `echo started >> "${starts}"`);
  await fillFolder(folder, dirname(realGit()), gitScript(folder, node, CLI));
  const us = throughUs(folder);
  await clone({ ...us.env, SHA1SCOPE_GIT_MIN_OBJECTS: undefined });
  await run(us.git, ['log', '--grep', 'index-pack'], { env: us.env, cwd: source() });
  expect(us.log()).toEqual([
    { by: 'git', objects: expect.any(Number), reason: 'the pack is small' },
  ]);
  expect(readFileSync(starts, 'utf8')).toBe('');
  await clone({ ...us.env, SHA1SCOPE_GIT_MIN_OBJECTS: String(us.log()[0].objects) });
  expect(readFileSync(starts, 'utf8')).toBe('started\n');
  expect(ourFolder()).toContain(PLAIN.SHA1SCOPE_HOME);
});
