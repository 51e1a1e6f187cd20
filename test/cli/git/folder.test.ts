/** Our folders: who may write to them, and what they do when git, or the release, changes. */
import * as fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { testWithGitOnUnix as test } from '../../engine/repository/git.ts';
import { CLI, ROOT, scratch, testOnUnix, testWith, write } from '../../tools.ts';
import {
  clone,
  folderWith,
  must,
  ours,
  PLAIN,
  program,
  realGit,
  run,
  source,
  throughUs,
} from './harness.ts';

const testAsRoot = (...tools) => (process.getuid?.() === 0 ? testWith(...tools) : testOnUnix.skip);
const atHome = (SHA1SCOPE_HOME) => ({ env: { ...PLAIN, SHA1SCOPE_HOME } });

/** An exec path that holds the real git and nothing else. */
function execPath(folder = scratch()) {
  fs.mkdirSync(folder, { recursive: true });
  fs.symlinkSync(realGit(), join(folder, 'git'));
  return folder;
}

test('several processes make the folders at once, and nobody else can write to them', async () => {
  const home = join(scratch(), "it's $new", 'home');
  const making = (command) =>
    run('sh', ['-c', `umask 000; "$0" "$1" ${command}`, process.execPath, CLI], atHome(home));
  const answers = await Promise.all(['shim', 'git --exec-path', 'git --exec-path'].map(making));
  expect(answers).toMatchObject(Array(3).fill({ status: 0, stderr: '' }));
  const [shim, folder] = answers.map(({ stdout }) => stdout.trim());
  const modes = () =>
    [home, dirname(folder), folder, shim, join(folder, 'git')].map(
      (path) => fs.statSync(path).mode & 0o777,
    );
  const names = ['.node', '.program', '.real', ...fs.readdirSync(dirname(realGit()))].sort();
  expect([modes(), fs.readdirSync(folder).sort()]).toEqual([Array(5).fill(0o755), names]);

  for (const each of [folder, shim, join(folder, 'git')]) fs.chmodSync(each, 0o777);
  fs.rmSync(join(folder, 'git-upload-pack'));
  for (const name of ['ls', 'git-upload-pack/x']) write(join(folder, name), 'foreign');
  write(join(shim, 'ssh'), 'foreign');
  fs.symlinkSync('.real/git-gone--lib', join(folder, 'git-gone--lib'));
  await making('shim');
  expect([modes(), fs.readdirSync(folder).sort()]).toEqual([Array(5).fill(0o755), names]);
  expect(fs.readlinkSync(join(folder, 'git-upload-pack'))).toBe('git');
  expect(fs.readdirSync(shim).filter((name) => name[0] !== '.')).toEqual(['git']);
});

test('a copy of the shim whose links have become files runs the real git', async () => {
  const copy = scratch();
  fs.copyFileSync(join(folderWith(), 'git'), join(copy, 'git'));
  write(join(copy, '.node'), 'a copy of Node');
  const env = { ...PLAIN, PATH: [copy, PLAIN.PATH].join(delimiter) };
  const { stdout } = await run(join(copy, 'git'), ['version'], { env, timeout: 10_000 });
  expect(stdout).toMatch(/^git version/);
});

async function expectRefusal(options, cause) {
  const stderr = expect.stringMatching(cause);
  expect(await ours(['shim'], options)).toMatchObject({ status: 1, stdout: '/dev/null\n', stderr });
  const stdout = `${dirname(realGit())}\n`;
  expect(await ours(['git', '--exec-path'], options)).toMatchObject({ status: 0, stdout, stderr });
}

test('with no data folder to write to, git runs as it is', () =>
  expectRefusal(atHome(join(CLI, 'home')), /^sha1scope: .*SHA1SCOPE_HOME.*\n$/));

test("a user's own folder of that name loses nothing", async () => {
  const home = scratch();
  write(join(home, 'shim/notes'), 'mine');
  expect((await ours(['shim'], atHome(home))).stderr).toMatch(/holds files that are not ours/);
  expect(fs.readdirSync(join(home, 'shim'))).toEqual(['notes']);
});

testAsRoot('git')('a folder that another user owns is refused', async () => {
  const folder = folderWith();
  fs.chownSync(folder, 65534, 65534);
  await expectRefusal(atHome(dirname(dirname(folder))), /belongs to another user/);
});

testAsRoot('git', 'unshare')(
  'on a data folder that is mounted noexec, clones work',
  async (context) => {
    const script = `mount -t tmpfs -o noexec none "$SHA1SCOPE_HOME" && set -e
    "$0" "$1" git clone -q --no-local "$2" one
    PATH="$("$0" "$1" shim || true):$PATH" git clone -q --no-local "$2" two
    GIT_EXEC_PATH="$("$0" "$1" git --exec-path)" git clone -q --no-local "$2" three`;
    const [cwd, args] = [
      scratch(),
      ['--mount', 'sh', '-c', script, process.execPath, CLI, source()],
    ];
    const { stderr } = await run('unshare', args, { ...atHome(scratch()), cwd });
    // A container may forbid mounts.
    if (/^(unshare|mount): /.test(stderr)) return context.skip(stderr);
    expect(stderr).toMatch(/^(sha1scope: .*runs no programs.*\n){3}$/);
    expect(fs.readdirSync(cwd).sort()).toEqual(['one', 'three', 'two']);
  },
);

test('the folder follows a git that gains a command, or moves', async () => {
  const old = execPath();
  const folder = folderWith({}, { GIT_EXEC_PATH: old });
  const us = throughUs(folder);
  program(old, 'git-novel', 'echo novel');
  fs.utimesSync(folder, 1, 1);
  await run(us.git, ['version'], { env: us.env });
  expect(await must(us.env, scratch(), 'novel')).toBe('novel');

  fs.renameSync(old, `${old}-gone`);
  await run(us.git, ['version'], { env: us.env });
  await clone(us.env);
  expect(us.takers()).toEqual(['sha1scope']);
  expect(fs.readdirSync(folder)).toEqual(
    expect.arrayContaining(fs.readdirSync(dirname(realGit()))),
  );
});

test("a helper finds git's prefix from its exec path, as Perl's do under RUNTIME_PREFIX", async () => {
  const prefix = scratch();
  const real = execPath(join(prefix, 'libexec/git-core'));
  program(real, 'git-send-email', 'echo "${GIT_EXEC_PATH%/libexec/git-core}"');
  const { env } = throughUs(folderWith({}, { GIT_EXEC_PATH: real }));
  expect(await must(env, scratch(), 'send-email')).toBe(prefix);
});

test("version 0.1's folder gives its pack to git, and is then renewed in place", async () => {
  const folder = scratch();
  fs.symlinkSync(dirname(realGit()), join(folder, '.real'));
  fs.symlinkSync('.real/git-upload-pack', join(folder, 'git-upload-pack'));
  // As much of its script as concerns us: if Node says nothing, git has the unread input.
  const asking = `"${process.execPath}" "${CLI}" stand-in "${folder}/.real/git" 0 "$@"`;
  const script = `case $1 in index-pack) [ -z "$(${asking})" ] || exit 128; esac`;
  program(folder, 'git', `${script}\nexec "${folder}/.real/git" "$@"`);
  const us = throughUs(folder);
  await clone(us.env);
  await clone(us.env);
  expect(us.takers()).toEqual(['sha1scope']);
});

const GITS = ['/usr/bin', join(ROOT, '.cache/git/bin')];
const first = (...folders) => ({ PATH: [...folders, PLAIN.PATH].join(delimiter) });
const testWithTwoGits = testWith(...GITS.map((folder) => join(folder, 'git')));

testWithTwoGits("one git's folder in the variable leaves another git to itself", async () => {
  const script = `set -e; git clone -q --no-local --ref-format=reftable "$0" one; cd one
    echo more >> docs/story; git stash -q; git stash pop -q; git commit -qam More; git gc -q
    git clone -q --no-local . ../two; git submodule status; git -c 'alias.v=!git version' v`;
  const env = { ...PLAIN, ...first(GITS[1]) };
  const attempt = (more) =>
    run('sh', ['-c', script, source()], { env: { ...env, ...more }, cwd: scratch() });
  const theirs = await attempt({});
  expect(theirs.status).toBe(0);
  expect(await attempt({ GIT_EXEC_PATH: folderWith({}, first(GITS[0])) })).toEqual(theirs);
});

testWithTwoGits('the shim gives whichever git follows it a folder of its own', async () => {
  const { env } = atHome(scratch());
  const shim = (await ours(['shim'], { env: { ...env, ...first(GITS[0]) } })).stdout.trim();
  for (const folder of GITS) {
    const us = throughUs();
    const behind = { ...env, ...us.variables, ...first(shim, folder) };
    await clone(behind);
    expect(us.takers()).toEqual(['sha1scope']);
    expect(await must(behind, scratch(), 'version')).toBe(
      await must(first(folder), scratch(), 'version'),
    );
  }
  // Taking us out leaves plain git.
  fs.rmSync(join(env.SHA1SCOPE_HOME, 'git'), { recursive: true });
  await clone({ ...env, ...first(shim) });
});
