/** `sha1scope git`: the installed git, with our folder as its exec path. */
import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { hasEscapes } from '../../native/path-bytes.ts';
import { UserError } from '../errors.ts';
import { existsSync } from '../file-system.ts';
import { environment } from '../paths.ts';
import { word } from '../shell-words.ts';
import { dataFolderProblem } from '../settings.ts';
import { findGit, standInFolder } from './folder.ts';

export const NO_GIT = 'there is no git on the PATH; install it';

/** Node gives a child only UTF-8, so a shell spells out any other bytes. */
function spawnExactly(program: string, args: string[], execPath: string): ChildProcess {
  const env = { ...process.env, GIT_EXEC_PATH: execPath };
  const spoilt = Object.keys(env)
    .map((name) => `${name}=${name === 'GIT_EXEC_PATH' ? execPath : environment(name)}`)
    .filter(hasEscapes);
  const words = [program, ...args];
  if (![...spoilt, ...words].some(hasEscapes))
    return spawn(program, args, { env, stdio: 'inherit' });
  const lines = [
    ...spoilt.map((each) => `export ${word(each)}`),
    `exec ${words.map(word).join(' ')}`,
  ];
  return spawn('/bin/sh', ['-c', lines.join('\n')], { env, stdio: 'inherit' });
}

/** Starts git on this process's streams. Where we cannot stand in, `tell` hears why. */
export async function launchGit(
  args: string[],
  tell: (notice: string) => void,
): Promise<ChildProcess> {
  const plain = (program: string, reason: string): ChildProcess => {
    tell(`running plain git: ${reason}`);
    return spawn(program, args, { stdio: 'inherit' });
  };
  if (process.platform === 'win32') return plain('git', 'on Windows we cannot stand in for it');
  const git = await findGit();
  if (!git) throw new UserError(NO_GIT);
  if (!existsSync(join(git.execPath, 'git'))) {
    return plain(git.program, `its exec path, ${git.execPath}, holds no git`);
  }
  let folder: string;
  try {
    folder = await standInFolder(git);
  } catch (error) {
    return plain(git.program, dataFolderProblem(error));
  }
  // git runs its own index-pack without a look at the exec path.
  const program = args.includes('index-pack') ? join(folder, 'git') : git.program;
  return spawnExactly(program, args, folder);
}
