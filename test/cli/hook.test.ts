/** `verify` with no path: git's environment, and real pushes through the documented hook. */
import { chmodSync, cpSync, readFileSync, realpathSync, renameSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { git, gitRun, makeRepository, testWithGit } from '../engine/repository/git.ts';
import { CLI, collisionFile, ROOT, scratch, sha1scope, write } from '../tools.ts';

testWithGit('the documented hook refuses just the pushes that bring an attack', () => {
  const [server, client, bin] = [scratch(), makeRepository(), scratch()];
  git(server, 'init', '--bare');
  git(server, 'config', 'receive.fsckObjects', 'true');
  symlinkSync(CLI, join(bin, 'sha1scope'));
  const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
  const push = (...args) =>
    gitRun(client, ['push', server, ...args], { PATH, SHA1SCOPE_HOME: bin });
  const commit = (name) => {
    cpSync(collisionFile(name), join(client, name));
    git(client, 'add', name);
    git(client, 'commit', '-m', name);
  };

  // An attack that the server has already is no fault of a later push.
  commit('sha-mbles-1.bin');
  expect(push('main', 'main:doomed').status).toBe(0);
  const hook = /^#!\/bin\/sh\n[^`]+/m.exec(readFileSync(join(ROOT, 'docs/servers.md'), 'utf8'))[0];
  write(join(server, 'hooks/pre-receive'), hook);
  chmodSync(join(server, 'hooks/pre-receive'), 0o755);
  git(client, 'commit', '--allow-empty', '-m', 'Nothing');
  expect(push('--quiet', 'main')).toMatchObject({ status: 0, stderr: '' });
  expect(push(':doomed').status).toBe(0);

  const accepted = git(server, 'rev-parse', 'main');
  commit('shattered-1.pdf');
  // The push arrives as loose objects, and then as a pack.
  for (const limit of ['100', '1']) {
    git(server, 'config', 'receive.unpackLimit', limit);
    const { status, stderr } = push('main');
    expect(status).toBe(1);
    expect(stderr).toMatch(
      new RegExp(`collision: .*${git(client, 'rev-parse', 'main:shattered-1.pdf')}`),
    );
    // The pusher learns neither the server's paths nor its kernel.
    expect(stderr.match(/^remote: .*/gm).join()).not.toMatch(/incoming|t-\w+|\+|thread/);
  }
  expect(git(server, 'rev-parse', 'main')).toBe(accepted);
});

testWithGit("with no path git's variables are followed, and with one they are not", () => {
  const [repository, elsewhere] = [realpathSync(makeRepository()), scratch()];
  const GIT_DIR = join(repository, '.git');
  const run = (env, ...args) => {
    const { stdout } = sha1scope(['verify', '--json', ...args], {
      cwd: elsewhere,
      env: { ...process.env, ...env },
    });
    const { verdict, path } = JSON.parse(stdout);
    expect(path).toBe(GIT_DIR);
    if (args.length === 0)
      expect(gitRun(elsewhere, ['fsck'], env).status === 0).toBe(verdict === 'verified');
    return verdict;
  };
  const [moved, empty] = [join(scratch(), 'a:b'), scratch()];
  expect(run({ GIT_DIR: elsewhere, GIT_OBJECT_DIRECTORY: empty }, repository)).toBe('verified');
  expect(run({ GIT_DIR, GIT_OBJECT_DIRECTORY: empty })).toBe('corrupt');
  renameSync(join(GIT_DIR, 'objects'), moved);
  const GIT_ALTERNATE_OBJECT_DIRECTORIES = `${scratch()}${delimiter}"${moved}"`;
  expect(run({ GIT_DIR, GIT_OBJECT_DIRECTORY: empty, GIT_ALTERNATE_OBJECT_DIRECTORIES })).toBe(
    'verified',
  );
});
