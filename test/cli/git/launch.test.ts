/** `sha1scope git` and the shim: git runs as it would without us. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import {
  copyOf,
  git,
  lazily,
  testWithGit,
  testWithGitOnUnix,
} from '../../engine/repository/git.ts';
import { CLI, ROOT, scratch, sha1scope, testWith, WINDOWS, write } from '../../tools.ts';
import {
  clone,
  finished,
  must,
  ourFolder,
  ours,
  PLAIN,
  program,
  realGit,
  run,
  source,
  throughUs,
} from './harness.ts';

const alias = (command) => ['-c', `alias.x=!${command}`, 'x'];
const shim = lazily(() => sha1scope(['shim'], { env: PLAIN }).stdout.trim());
const behind = (...folders) => ({ ...PLAIN, PATH: [...folders, PLAIN.PATH].join(delimiter) });

test('help for git is ours only as "help git"', () => {
  expect(sha1scope(['help', 'git']).stdout).toMatch(/SHA1SCOPE_GIT_LOG[^]*Examples/);
  expect(sha1scope(['help', 'git']).stdout).not.toContain('Options:');
  expect(sha1scope(['--help']).stdout).toMatch(/^ {2}git /m);
});

testWithGit('arguments, streams and exit codes are those of git', async () => {
  for (const args of [['--version'], ['--help'], ['hash-object', '--stdin'], ['--no-such']]) {
    const { stderr, ...rest } = await run('git', args, { input: 'text' });
    const notice = WINDOWS
      ? 'sha1scope: running plain git: on Windows we cannot stand in for it\n'
      : '';
    expect(await ours(['git', ...args], { input: 'text' })).toEqual({
      ...rest,
      stderr: notice + stderr,
    });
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
  expect((await ours(['git', ...alias('kill -PIPE $PPID')])).signal).toBe('SIGPIPE');
});

testWith('git', '/proc/self/cmdline')('bytes that are not UTF-8 reach git', async () => {
  const words = String.raw`env A-B=c X="$(printf 'a\351')" "$0" "$1" git -c 'alias.x=!printf "%s|" "$X"' x "$(printf '\377\\n'\''s')"`;
  const { stdout } = await run('sh', ['-c', words, process.execPath, CLI], {});
  expect(stdout).toBe("a\xe9|\xff\\n's|");
});

testWithGitOnUnix('descriptors past the third reach git', async () => {
  const words = '"$0" "$1" git hash-object /dev/fd/3 /dev/fd/7 3<"$1" 7<"$2"';
  const files = [CLI, join(ROOT, 'LICENSE')];
  const { stdout } = await run('sh', ['-c', words, process.execPath, ...files], {});
  expect(stdout.trim()).toBe(git(scratch(), 'hash-object', ...files));
});

testWithGitOnUnix(
  'every variable reaches a hook, and only a transfer sees our folder',
  async () => {
    const seen = async (env, start, ...command) => {
      const [cwd, file] = [copyOf(source()), join(scratch(), 'seen')];
      // A shell would drop the variable itself.
      const hook = `#!${process.execPath}\nrequire('fs').writeFileSync('${file}', JSON.stringify(process.env))`;
      write(join(cwd, 'hook-folder/reference-transaction'), hook);
      chmodSync(join(cwd, 'hook-folder/reference-transaction'), 0o755);
      const args = [...start, '-c', `core.hooksPath=${cwd}/hook-folder`, ...command];
      await run('env', ['INPUT_A-B=x', ...args], { env, cwd });
      const { GIT_EXEC_PATH, PATH, 'INPUT_A-B': input } = JSON.parse(readFileSync(file, 'utf8'));
      return { GIT_EXEC_PATH, PATH, input };
    };
    const plain = await seen(PLAIN, ['git'], 'branch', 'new');
    expect(plain.input).toBe('x');
    for (const [env, start] of [
      [behind(shim()), ['git']],
      [PLAIN, [process.execPath, CLI, 'git']],
      [throughUs().env, [throughUs().git]],
    ]) {
      expect(await seen(env, start, 'branch', 'new')).toEqual(plain);
      expect(await seen(env, start, 'fetch', '.', 'main:new')).toMatchObject({
        GIT_EXEC_PATH: ourFolder(),
        input: 'x',
      });
    }
  },
);

testWithGitOnUnix("a cron job names git's own folder, also when a hook makes it", async () => {
  const [cwd, tools] = [copyOf(source()), scratch()];
  const table = join(tools, 'table');
  const crontab = program(tools, 'crontab', `[ "$1" = -l ] || cat \${1:+"$1"} > "${table}"`);
  const variables = {
    GIT_TEST_MAINT_SCHEDULER: `crontab:${crontab}`,
    GIT_CONFIG_GLOBAL: join(tools, 'config'),
  };
  const env = { ...behind(shim()), ...variables };
  const start = 'git maintenance start --scheduler=crontab';
  program(tools, 'reference-transaction', start);
  for (const command of [start, `git -c core.hooksPath="${tools}" fetch . main:new`]) {
    await run('sh', ['-c', command], { env, cwd });
    expect(readFileSync(table, 'utf8')).toContain(`"${realGit()}"`);
    expect(readFileSync(table, 'utf8')).not.toContain(PLAIN.SHA1SCOPE_HOME);
    rmSync(table);
  }
});

testWithGitOnUnix('wrappers of git before and after the shim lead to no loop', async () => {
  const [calling, searching, linking] = [scratch(), scratch(), scratch()];
  program(calling, 'git', `exec "${process.execPath}" "${CLI}" git "$@"`);
  const search = `IFS=:; for each in $PATH; do [ "$each" != "${searching}" ] && [ -x "$each/git" ] && exec "$each/git" "$@"; done`;
  program(searching, 'git', search);
  symlinkSync(join(shim(), 'git'), join(linking, 'git'));
  for (const folders of [
    [calling, shim(), ourFolder()],
    [shim(), calling],
    [searching, shim()],
    [shim(), searching],
    [linking],
  ]) {
    const us = throughUs();
    await clone({ ...behind(...folders), ...us.variables });
    expect(us.takers()).toEqual(['sha1scope']);
  }
});

testWithGitOnUnix(
  "an exec path of the user's own stands, but not the one that git sets",
  async () => {
    const [us, own] = [throughUs(), scratch()];
    for (const name of ['git', 'git-upload-pack']) symlinkSync(realGit(), join(own, name));
    const env = { ...PLAIN, ...us.variables, GIT_EXEC_PATH: own };
    await ours(['shim'], { env });
    await clone({ ...env, ...behind(shim()) });
    expect(us.takers()).toEqual([]);
    const cloning = `"${process.execPath}" "${CLI}" git clone -q --no-local "${source()}" .`;
    await must({ ...PLAIN, ...us.variables }, scratch(), ...alias(cloning));
    expect(us.takers()).toEqual(['sha1scope']);
  },
);

testWithGitOnUnix('--status says whether git goes through us, and which git it is', async () => {
  const version = (await must(PLAIN, scratch(), '--version')).replace('git version ', '');
  for (const [env, active] of [
    [behind(shim()), true],
    [{ ...PLAIN, GIT_EXEC_PATH: ourFolder() }, true],
    [PLAIN, false],
    [behind(dirname(realGit()), shim()), false],
    [{ ...behind(shim()), SHA1SCOPE_CORE: 'wasm' }, false],
  ]) {
    const { status, stdout } = await ours(['shim', '--status', '--json'], { env });
    expect([status, JSON.parse(stdout)]).toMatchObject([active ? 0 : 1, { active, version }]);
    expect('reason' in JSON.parse(stdout)).toBe(!active);
  }
});

testWithGitOnUnix(
  'without a git there is a clear error, and no empty word for the PATH',
  async () => {
    const env = { ...PLAIN, PATH: scratch() };
    const stderr = expect.stringMatching(/^sha1scope: there is no git on the PATH.*\n$/);
    expect(await ours(['git', '--version'], { env })).toMatchObject({ status: 1, stderr });
    expect(await ours(['shim'], { env })).toMatchObject({
      status: 1,
      stdout: '/dev/null\n',
      stderr,
    });
    expect(await run(join(shim(), 'git'), [], { env })).toMatchObject({ status: 127, stderr });
  },
);
