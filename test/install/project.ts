/** The package as it is packed, and projects that install it. */
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT, scratch } from '../tools.ts';

/** Without what `npx` adds, through which an install could lean on the checkout's packages. */
export const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => name !== 'NODE_PATH')),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.startsWith(ROOT))
    .join(':'),
  DENO_NO_UPDATE_CHECK: '1',
  DO_NOT_TRACK: '1',
  SHA1SCOPE_BUDGETS: process.env.SHA1SCOPE_BUDGETS ?? 'few',
  SHA1SCOPE_QUICK_SECONDS: '1',
};

export function run(cwd, program, ...args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
  });
  expect(status, `${program} ${args.join(' ')}\n${error ?? stdout + stderr}`).toBe(0);
  return stdout;
}

/** The working tree, committed or not, as a repository with nothing built. */
export function snapshot() {
  const folder = scratch();
  const files = run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(folder, file));
  }
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  run(folder, 'git', 'init', '--quiet');
  run(folder, 'git', 'add', '--all');
  run(folder, 'git', ...identity, 'commit', '--quiet', '--no-gpg-sign', '--message=Snapshot');
  return folder;
}

let packed;
export const tarball = () => (packed ??= tarballOf(snapshot()));

function tarballOf(source) {
  const destination = scratch();
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  run(source, 'npm', 'pack', '--pack-destination', destination);
  return join(destination, readdirSync(destination)[0]);
}

/** Makes a project of a folder, with these packages. */
export function install(project, ...args) {
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  run(project, 'npm', 'install', '--no-audit', '--prefer-offline', ...args);
}
