/** Fixtures made by the installed git, and its answers about them. */
import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { BYTE_NAMES, scratch, testOnUnix, testWith, WINDOWS } from '../../tools.ts';

export const testWithGit = testWith('git');
export const testWithGitOnUnix = WINDOWS ? testOnUnix : testWithGit;
export const testWithGitAndByteNames = BYTE_NAMES ? testWithGit : test.skip;

export const GIT_ENVIRONMENT = {
  PATH: process.env.PATH,
  // Git for Windows knows this name too, and refuses Node's `os.devNull`.
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  GIT_ALLOW_PROTOCOL: 'file',
};

/** A path as git's own files hold it, with no drive, which the git behind Wine would not know. */
export const forGit = (path) => (WINDOWS ? path.replace(/^Z:/, '').replaceAll('\\', '/') : path);

export const gitBytes = (cwd, args, input?) =>
  execFileSync('git', args, {
    cwd,
    env: GIT_ENVIRONMENT,
    input,
    stdio: 'pipe',
    maxBuffer: 1 << 28,
  });
export const git = (cwd, ...args) => gitBytes(cwd, args).toString().trim();
export const gitRun = (cwd, args, variables = {}) =>
  spawnSync('git', args, { cwd, env: { ...GIT_ENVIRONMENT, ...variables }, encoding: 'utf8' });
export const gitAccepts = (cwd, ...args) => gitRun(cwd, args).status === 0;

const version = lazily(() => git(scratch(), 'version').match(/\d+/g).map(Number));
export const gitIsAtLeast = (major, minor) =>
  version()[0] > major || (version()[0] === major && version()[1] >= minor);

/** Whether `git fsck` is content, and the ids that it calls missing. Some errors leave its status 0. */
export function fsck(cwd, ...flags) {
  const { status, stdout, stderr } = gitRun(cwd, ['fsck', '--no-reflogs', ...flags]);
  const missing = Array.from(stdout.matchAll(/^missing \w+ (\w+)/gm), ([, id]) => id).sort();
  return { content: status === 0 && !/^error/m.test(stderr), missing, output: stdout + stderr };
}

/** Every object that git can see from a repository, each once. */
export const objectIds = (repository) =>
  git(repository, 'cat-file', '--batch-all-objects', '--batch-check=%(objectname)')
    .split('\n')
    .filter(Boolean);

/** git's index of a pack, or undefined if git refuses the pack. */
export function gitIndex(pack, ...flags) {
  const folder = scratch();
  const index = join(folder, 'git.idx');
  return gitAccepts(folder, 'index-pack', ...flags, '-o', index, pack)
    ? readFileSync(index)
    : undefined;
}

/** A working tree with loose objects of all four types, whose trees and blobs make deltas. */
export function makeRepository({ commits = 6, format = 'sha1', salt = '' } = {}) {
  const folder = scratch();
  git(folder, 'init', '--template=', '-b', 'main', `--object-format=${format}`);
  const data = (text) => `data ${text.length}\n${text}\n`;
  const story = (version) =>
    Array.from({ length: 60 }, (_, line) => `${salt} ${line * line} ${line < version}`).join('\n');
  let stream = '';
  for (let version = 1; version <= commits; version++) {
    stream += `commit refs/heads/main\ncommitter Test <test@example.com> ${version} +0000\n`;
    stream += `${data(`version ${version}`)}M 644 inline docs/story\n${data(story(version))}`;
    // A tree long enough to share hash checkpoints with its next version.
    for (let file = version === 1 ? 0 : 199; file < 200; file++) {
      stream += `M 644 inline many/${file}\n${data(`${salt} ${version}`)}`;
    }
  }
  stream += `tag v1\nfrom refs/heads/main\ntagger Test <test@example.com> 1 +0000\n${data('v1')}`;
  gitBytes(folder, ['-c', 'fastimport.unpackLimit=100000', 'fast-import'], stream);
  return folder;
}

export function copyOf(folder, to = scratch()) {
  cpSync(folder, to, { recursive: true });
  return to;
}

/** Packs a repository, and returns the paths of the pack and its index. */
export function repack(repository, ...config) {
  git(repository, ...config.flatMap((setting) => ['-c', setting]), 'repack', '-adfn');
  const folder = join(repository, '.git/objects/pack');
  const pack = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.pack')),
  );
  return { pack, index: pack.replace(/pack$/, 'idx') };
}

export const loosePath = (repository, id) =>
  join(repository, '.git/objects', id.slice(0, 2), id.slice(2));

/** Replaces the bytes of one of git's read-only files. */
export function rewrite(path, change) {
  chmodSync(path, 0o644);
  writeFileSync(path, change(readFileSync(path)));
}

export const flipped = (bytes, offset, bits = 0xff) =>
  Buffer.from(bytes).fill(bytes[offset] ^ bits, offset, offset + 1);

/** Made on first use, so that a machine without git skips the tests instead of failing. */
export function lazily(make) {
  let made;
  return () => (made ??= make());
}
