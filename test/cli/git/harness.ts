/** Running git with and without us, and seeing what each left. */
import { spawn, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { git, GIT_ENVIRONMENT, lazily, makeRepository } from '../../engine/repository/git.ts';
import { CLI, SANITIZER, scratch, sha1scope } from '../../tools.ts';

export const PLAIN = {
  ...GIT_ENVIRONMENT,
  ...SANITIZER,
  SHA1SCOPE_HOME: process.env.SHA1SCOPE_HOME,
  GIT_ALLOW_PROTOCOL: 'file:http:ssh',
};

export const ourFolder = lazily(() =>
  sha1scope(['git', '--exec-path'], { env: PLAIN }).stdout.trim(),
);

/** Makes a shell script. */
export function program(folder, name, text) {
  writeFileSync(join(folder, name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return join(folder, name);
}

/** An exec folder of its own, in which each of these links leads somewhere else. */
export function folderWith(links = {}, variables = {}) {
  const env = { ...PLAIN, SHA1SCOPE_HOME: scratch(), ...variables };
  const folder = sha1scope(['git', '--exec-path'], { env }).stdout.trim();
  for (const [name, target] of Object.entries(links)) {
    rmSync(join(folder, name));
    symlinkSync(target, join(folder, name));
  }
  return folder;
}

/** An environment in which we take every pack, and what its log holds so far. */
export function throughUs(folder = ourFolder()) {
  const file = join(scratch(), 'log');
  const variables = { SHA1SCOPE_GIT_MIN_OBJECTS: '0', SHA1SCOPE_GIT_LOG: file };
  const log = () =>
    (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []).map((line) =>
      JSON.parse(line),
    );
  return {
    env: { ...PLAIN, ...variables, GIT_EXEC_PATH: folder },
    variables,
    log,
    takers: () => log().map(({ by, reason }) => (by === 'git' ? `git: ${reason}` : by)),
    git: join(folder, 'git'),
  };
}

export async function finished(child) {
  child.stdin?.on('error', () => {});
  const [stdout, stderr] = await Promise.all([
    buffer(child.stdout),
    buffer(child.stderr),
    once(child, 'exit'),
  ]);
  child.stdin?.destroy();
  const [status, signal] = [child.exitCode, child.signalCode];
  return { status, signal, stdout: stdout.toString('latin1'), stderr: stderr.toString('latin1') };
}

/** With `open`, the input never ends, as a pusher's does not. */
export function run(program, args, { input = '', open = false, ...options }) {
  const child = spawn(program, args, { env: PLAIN, ...options });
  child.stdin?.[open ? 'write' : 'end'](input);
  return finished(child);
}

/** Runs git, and throws unless it succeeds. */
export async function must(env, cwd, ...args) {
  const { status, stdout, stderr } = await run('git', args, { env, cwd });
  if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}`);
  return stdout.trim();
}

export function bare(settings = {}, format = 'sha1') {
  const folder = scratch();
  git(folder, 'init', '--bare', '--template=', '-b', 'main', `--object-format=${format}`);
  for (const [name, value] of Object.entries(settings)) git(folder, 'config', name, value);
  return folder;
}

/** The mode and a digest of each file in objects/pack, but for the process id in a `.keep`. */
export function packFiles(gitDir) {
  const folder = join(gitDir, 'objects/pack');
  const describe = (path) =>
    `${statSync(path).mode.toString(8)} ${createHash('md5').update(readFileSync(path)).digest('hex')}`;
  return Object.fromEntries(
    readdirSync(folder).map((name) => [name, describe(join(folder, name))]),
  );
}

export const ours = (args, options = {}) => run(process.execPath, [CLI, ...args], options);
export const source = lazily(() => makeRepository());
export const clone = (env, ...flags) =>
  must(env, scratch(), 'clone', '-q', '--bare', '--no-local', ...flags, source(), '.');

export const realGit = lazily(() =>
  join(spawnSync('git', ['--exec-path'], { env: PLAIN, encoding: 'utf8' }).stdout.trim(), 'git'),
);
