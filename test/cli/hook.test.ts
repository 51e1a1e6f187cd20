/** `verify` with no path: git's environment, and real pushes through the documented hook. */
import { chmodSync, cpSync, readFileSync, realpathSync, renameSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect } from 'vitest';
import { git, gitRun, makeRepository, testWithGit } from '../engine/repository/git.ts';
import { CLI, collisionFile, ROOT, scratch, sha1scope, write } from '../tools.ts';

/** A server and a client. `guard` installs the hook. */
function pushing() {
  const [server, client, bin] = [scratch(), makeRepository(), scratch()];
  git(server, 'init', '--bare');
  git(server, 'config', 'receive.fsckObjects', 'true');
  const PATH = [process.env.PATH, dirname(process.execPath)].join(delimiter);
  const push = (...args) =>
    gitRun(client, ['push', server, ...args], { PATH, SHA1SCOPE_HOME: bin });
  const guard = () => {
    const page = readFileSync(join(ROOT, 'docs/verifying.md'), 'utf8');
    const hook = /^#!\/bin\/sh\n[^`]+/m
      .exec(page)[0]
      .replace('/usr/local/bin/sha1scope', `"${CLI}"`);
    write(join(server, 'hooks/pre-receive'), hook);
    chmodSync(join(server, 'hooks/pre-receive'), 0o755);
  };
  return { server, client, push, guard };
}

testWithGit('a thin push is refused for an attack that it brings, not for one in its base', () => {
  const pdf = readFileSync(collisionFile('shattered-1.pdf'));
  // The server holds the old version as a loose object, and then in a pack.
  for (const limit of ['100', '1']) {
    const { server, client, push, guard } = pushing();
    const pushFile = (...parts) => {
      write(join(client, 'file'), Buffer.concat(parts));
      git(client, 'add', 'file');
      git(client, 'commit', '-m', 'Change');
      return push('--quiet', '--thin', 'main');
    };
    git(server, 'config', 'receive.unpackLimit', limit);
    expect(pushFile(pdf).status).toBe(0);
    const old = git(client, 'rev-parse', 'main:file');
    git(server, 'config', 'receive.unpackLimit', '1');
    guard();

    const { status, stderr } = pushFile(pdf, Buffer.from('still an attack'));
    expect([status, stderr.match(/collision: .*object \w+/g)]).toEqual([
      1,
      [expect.stringContaining(git(client, 'rev-parse', 'main:file'))],
    ]);
    git(client, 'reset', '--soft', 'main~');
    expect(pushFile(pdf.subarray(1))).toMatchObject({ status: 0, stderr: '' });
    const all = ['cat-file', '--batch-all-objects', '--batch-check=%(deltabase)'];
    expect(git(server, ...all)).toContain(old);
  }
});

testWithGit('the documented hook refuses just the pushes that bring an attack', () => {
  const { server, client, push, guard } = pushing();
  const commit = (name) => {
    cpSync(collisionFile(name), join(client, name));
    git(client, 'add', name);
    git(client, 'commit', '-m', name);
  };

  // An attack that the server has already is no fault of a later push.
  commit('sha-mbles-1.bin');
  expect(push('main', 'main:doomed').status).toBe(0);
  guard();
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
