/** Tests whether the `git` of this environment goes through sha1scope, by giving it an empty pack. */
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { existsSync, mkdtemp, readFileSync, rm, writeFile } from '../file-system.ts';
import { tmpdirForPrograms } from '../paths.ts';
import { findGit } from './installed-git.ts';

const NOT_IN_USE = 'run export PATH="$(sha1scope shim):$PATH", and put no other git before it';

function emptyBundle(): Buffer {
  const header = Buffer.from('PACK\0\0\0\x02\0\0\0\0');
  const checksum = createHash('sha1').update(header).digest();
  return Buffer.concat([Buffer.from('# v2 git bundle\n\n'), header, checksum]);
}

/** `git` and `version` describe the git that does the rest of the work. `reason` says why we are not active, with the remedy. */
export async function standInStatus() {
  const { program } = findGit();
  const cwd = await mkdtemp(join(tmpdirForPrograms(), 'sha1scope-'));
  const log = join(cwd, 'log');
  // GIT_* variables are dropped, because in a hook they would send the test pack into the user's repository.
  const kept = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!EXEC_PATH|CONFIG_)/.test(name),
  );
  const variables = { GIT_DIR: cwd, SHA1SCOPE_GIT_MIN_OBJECTS: '0', SHA1SCOPE_GIT_LOG: log };
  const env = { ...Object.fromEntries(kept), ...variables };
  const git = (...args: string[]) => spawnSync('git', args, { cwd, env, encoding: 'utf8' });
  try {
    await writeFile(join(cwd, 'bundle'), emptyBundle());
    git('init', '--bare', '--template=', '--object-format=sha1');
    const { status, stderr } = git('bundle', 'unbundle', 'bundle');
    const outcome = existsSync(log)
      ? (JSON.parse(readFileSync(log, 'utf8')) as { by: string; reason?: string })
      : { by: 'git', reason: status === 0 ? NOT_IN_USE : `git failed: ${stderr?.split('\n')[0]}` };
    return {
      active: status === 0 && outcome.by === 'sha1scope',
      git: program,
      version: git('--version').stdout?.trim().replace('git version ', '') ?? '',
      ...(outcome.reason && { reason: outcome.reason }),
    };
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
