/**
 * The folder for GIT_EXEC_PATH: a link to each of git's own programs, and our script as `git`. Each
 * installed git has one. Every step is atomic and can be repeated, so any number of processes may
 * make it at once, and each finishes what a killed one left.
 */
import { spawnSync } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { delimiter, join } from 'node:path';
import { packageFile } from '../../native/package-root.ts';
import { errorCode } from '../errors.ts';
import {
  chmod,
  existsSync,
  readdirSync,
  readFile,
  readlink,
  rename,
  rm,
  symlink,
  writeFile,
} from '../file-system.ts';
import { pathToBytes, resolve } from '../paths.ts';
import { makeFolder } from '../replace-file.ts';
import { dataFolder } from '../settings.ts';
import { ASKING, gitScript, REAL } from './script.ts';

export interface InstalledGit {
  readonly program: string;
  readonly execPath: string;
}

const realOf = (folder: string): Promise<string | undefined> =>
  readlink(join(folder, REAL)).catch(() => undefined);

/** The first git on the PATH that is not ours, and does not lead back to us. */
export async function findGit(): Promise<InstalledGit | undefined> {
  if (process.env[ASKING]) return undefined;
  const env: NodeJS.ProcessEnv = { ...process.env, [ASKING]: '1' };
  if (env.GIT_EXEC_PATH && (!existsSync(env.GIT_EXEC_PATH) || (await realOf(env.GIT_EXEC_PATH)))) {
    delete env.GIT_EXEC_PATH;
  }
  for (const folder of (env.PATH ?? '/usr/bin').split(delimiter)) {
    const program = resolve(folder, 'git');
    if (!existsSync(program) || (await realOf(folder))) continue;
    const { status, stdout } = spawnSync(program, ['--exec-path'], { env, encoding: 'utf8' });
    if (status !== 0) continue;
    const answer = resolve(stdout.replace(/\n$/, ''));
    return { program, execPath: (await realOf(answer)) ?? answer };
  }
  return undefined;
}

async function replace(path: string, make: (temporary: string) => Promise<void>): Promise<void> {
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    await make(temporary);
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Makes `folder` an exec path with this script as its `git`. Writes nothing if it is one already. */
export async function fillFolder(folder: string, execPath: string, script: string): Promise<void> {
  makeFolder(folder);
  if ((await realOf(folder)) !== execPath) {
    await replace(join(folder, REAL), (temporary) => symlink(execPath, temporary));
  }
  const linked = new Set(['git', ...readdirSync(folder)]);
  for (const name of readdirSync(execPath).filter((each) => !linked.has(each))) {
    await symlink(join(REAL, name), join(folder, name)).catch((error: unknown) => {
      if (errorCode(error) !== 'EEXIST') throw error;
    });
  }
  const [path, bytes] = [join(folder, 'git'), pathToBytes(script)];
  if ((await readFile(path).catch(() => undefined))?.equals(bytes)) return;
  await replace(path, async (temporary) => {
    await writeFile(temporary, bytes, { flush: true });
    await chmod(temporary, 0o755);
  });
}

/** Our folder for this git, brought up to date. */
export async function standInFolder({ execPath }: InstalledGit): Promise<string> {
  const name = createHash('sha256').update(execPath).digest('hex').slice(0, 12);
  const folder = join(dataFolder(), 'git', name);
  // git puts the folder on the PATH.
  if (folder.includes(delimiter)) throw new Error(`its name holds a "${delimiter}"`);
  const program = packageFile('dist', 'cli', 'main.js');
  await fillFolder(folder, execPath, gitScript(folder, process.execPath, program));
  return folder;
}
