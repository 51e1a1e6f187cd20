/** The user's own git, behind whatever of ours is on the PATH or in GIT_EXEC_PATH. */
import { spawnSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { orElse, UserError } from '../errors.ts';
import { existsSync, readlinkSync, realpathSync } from '../file-system.ts';
import { resolve } from '../paths.ts';

/** The links in our folders that lead to git's own exec path, and to Node. */
export const REAL = '.real';
export const NODE = '.node';

/** Set while a `git` is asked for its exec path, so that a wrapper that leads back to sha1scope fails and does not loop. */
const ASKING = 'SHA1SCOPE_GIT_ASKING';

export interface InstalledGit {
  readonly program: string;
  readonly execPath: string;
}

export const linkTarget = (path: string): string | undefined =>
  orElse(undefined, () => readlinkSync(path));

export const isOurs = (folder: string): boolean =>
  [REAL, NODE].some((name) => linkTarget(join(folder, name)));

/**
 * Asks a program for its exec path. Returns undefined if it does not answer as git does. `chosen` is
 * the user's GIT_EXEC_PATH, which is obeyed unless that folder is ours or is gone.
 */
export function askGit(program: string, chosen?: string): InstalledGit | undefined {
  const GIT_EXEC_PATH = chosen && existsSync(chosen) && !isOurs(chosen) ? chosen : undefined;
  const env = { ...process.env, GIT_EXEC_PATH, [ASKING]: '1' };
  const { status, stdout } = spawnSync(program, ['--exec-path'], { env, encoding: 'utf8' });
  if (status !== 0) return undefined;
  const answer = resolve(stdout.replace(/\n$/, ''));
  return { program, execPath: linkTarget(join(answer, REAL)) ?? answer };
}

/** The first git on the PATH that is not ours, and does not lead back to us. */
export function findGit(chosen?: string): InstalledGit {
  const folders = process.env[ASKING] ? [] : (process.env.PATH ?? '/usr/bin').split(delimiter);
  for (const folder of folders) {
    const program = resolve(folder, process.platform === 'win32' ? 'git.exe' : 'git');
    const git =
      existsSync(program) && !isOurs(dirname(realpathSync(program))) && askGit(program, chosen);
    if (git) return git;
  }
  throw new UserError('there is no git on the PATH; install it');
}
