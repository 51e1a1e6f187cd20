/** The user's own git, behind whatever of ours is on the PATH or in GIT_EXEC_PATH. */
import { spawnSync } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { UserError } from '../errors.ts';
import { existsSync, readlinkSync, realpathSync } from '../file-system.ts';
import { resolve } from '../paths.ts';

/** The links in our folders that lead to git's own exec path, and to Node. */
export const [REAL, NODE] = ['.real', '.node'];

/** Set while a `git` is asked for its exec path. One that leads back to us then gives no answer. */
const ASKING = 'SHA1SCOPE_GIT_ASKING';

export const NO_GIT = 'there is no git on the PATH; install it';

export interface InstalledGit {
  readonly program: string;
  readonly execPath: string;
}

export function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}

const isOurs = (folder: string): boolean =>
  [REAL, NODE].some((name) => linkTarget(join(folder, name)));

/** Undefined if the program does not answer as git does. */
export function askGit(program: string): InstalledGit | undefined {
  const env: NodeJS.ProcessEnv = { ...process.env, [ASKING]: '1' };
  if (env.GIT_EXEC_PATH && (!existsSync(env.GIT_EXEC_PATH) || isOurs(env.GIT_EXEC_PATH))) {
    delete env.GIT_EXEC_PATH;
  }
  const { status, stdout } = spawnSync(program, ['--exec-path'], { env, encoding: 'utf8' });
  if (status !== 0) return undefined;
  const answer = resolve(stdout.replace(/\n$/, ''));
  return { program, execPath: linkTarget(join(answer, REAL)) ?? answer };
}

/** The first git on the PATH that is not ours, and does not lead back to us. */
export function findGit(): InstalledGit {
  const folders = process.env[ASKING] ? [] : (process.env.PATH ?? '/usr/bin').split(delimiter);
  for (const folder of folders) {
    const program = resolve(folder, process.platform === 'win32' ? 'git.exe' : 'git');
    const git = existsSync(program) && !isOurs(dirname(realpathSync(program))) && askGit(program);
    if (git) return git;
  }
  throw new UserError(NO_GIT);
}
