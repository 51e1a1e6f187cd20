/**
 * Our two kinds of folder, each with a copy of the launcher as its `git`.
 *
 * - An exec folder is for GIT_EXEC_PATH. Each installed git has one, with a link for each of its files.
 * - The shim is for the PATH. It has a link to the exec folder of each git that it has met.
 *
 * Every step is atomic and can be repeated, so any number of processes may make a folder at once,
 * and each finishes what a killed one left. native/launcher/main.c reads these folders.
 */
import { createHash, randomUUID } from 'node:crypto';
import { basename, delimiter, dirname, join } from 'node:path';
import { packageFile } from '../../native/package-root.ts';
import { UserError } from '../errors.ts';
import {
  access,
  chmod,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rename,
  rm,
  statSync,
  symlink,
  writeFile,
} from '../file-system.ts';
import { dataFolder, dataFolderProblem } from '../settings.ts';
import { askGit, type InstalledGit, isOurs, linkTarget, NODE, REAL } from './installed-git.ts';

const LAUNCHER = packageFile('build', 'Release', 'sha1scope-git');
const ANOTHER_HOME = 'set SHA1SCOPE_HOME to another folder';

/** The shell libraries that git's scripts source. Some systems mark them executable, but they must not be the launcher. */
const SOURCED = /^git-(sh-(setup|i18n|prompt)|.*--lib|parse-remote)$/;

/** Links by name, each with its target. */
type Links = ReadonlyMap<string, string>;

const isTrusted = ({ uid }: { uid: number }): boolean => uid === 0 || uid === process.geteuid?.();

/**
 * Makes a folder if it is missing, and takes the `forbidden` bits from its mode. git puts an exec
 * folder on the PATH of every hook, so nobody else may be able to write to it.
 */
async function secure(folder: string, forbidden: number): Promise<void> {
  if (!existsSync(folder)) {
    if (!existsSync(dirname(folder))) await secure(dirname(folder), 0);
    try {
      mkdirSync(folder, 0o755);
      // A server's user must be able to read it, whatever our umask is.
      await chmod(folder, 0o755);
    } catch (error) {
      // Another process may have just made it.
      if (!existsSync(folder)) throw error;
    }
  }
  const status = statSync(folder);
  if (!isTrusted(status)) throw new UserError(`${folder} belongs to another user; ${ANOTHER_HOME}`);
  if (status.mode & forbidden) await chmod(folder, status.mode & ~forbidden);
}

async function replace(path: string, make: (temporary: string) => Promise<void>): Promise<void> {
  // The temporary file lies beside the folder, because inside it another process would remove it as foreign.
  const temporary = `${dirname(path)}.${randomUUID()}.tmp`;
  try {
    await make(temporary);
    await rename(temporary, path).catch(async () => {
      await rm(path, { recursive: true, force: true });
      await rename(temporary, path);
    });
  } finally {
    await rm(temporary, { force: true });
  }
}

async function placeLauncher(folder: string): Promise<void> {
  const [path, bytes] = [join(folder, 'git'), readFileSync(LAUNCHER)];
  const status = lstatSync(path, { throwIfNoEntry: false });
  const isSafe = status?.isFile() && isTrusted(status) && (status.mode & 0o777) === 0o755;
  if (!isSafe || !readFileSync(path).equals(bytes)) {
    await replace(path, async (temporary) => {
      await writeFile(temporary, bytes, { mode: 0o700, flag: 'wx', flush: true });
      await chmod(temporary, 0o755);
    });
  }
  await access(path, constants.X_OK).catch(() => {
    throw new UserError(`${folder} is on a file system that runs no programs; ${ANOTHER_HOME}`);
  });
}

/** Leaves just the launcher and these links in the folder. Writes nothing if it is so already. */
async function fill(
  folder: string,
  links: Links,
  mayStay?: (name: string) => boolean,
): Promise<void> {
  const wanted = new Map([
    [NODE, process.execPath],
    ['.program', packageFile('dist', 'cli', 'main.js')],
    ...links,
  ]);
  const link = async ([name, target]: [string, string]): Promise<void> => {
    const path = join(folder, name);
    if (linkTarget(path) !== target) await replace(path, (temporary) => symlink(target, temporary));
  };
  if (
    existsSync(folder) &&
    readdirSync(folder).some((name) => name[0] !== '.') &&
    !isOurs(folder)
  ) {
    throw new UserError(`${folder} holds files that are not ours; ${ANOTHER_HOME}`);
  }
  await secure(folder, 0o022);
  // The order matters: the launcher needs the hidden links, and the other links need the launcher.
  await Promise.all([...wanted].filter(([name]) => name.startsWith('.')).map(link));
  await placeLauncher(folder);
  await Promise.all([...wanted].map(link));
  for (const name of readdirSync(folder)) {
    if (name === 'git' || wanted.has(name) || mayStay?.(name)) continue;
    await rm(join(folder, name), { recursive: true, force: true });
  }
}

/** Links each git-* program to the launcher, which sees the name it was called by, and other files to git's own. */
function fillExecFolder(folder: string, execPath: string): Promise<void> {
  const isHelper = (name: string): boolean => {
    const status = statSync(join(execPath, name), { throwIfNoEntry: false });
    return name.startsWith('git-') && !!status?.isFile() && (status.mode & 0o111) !== 0;
  };
  const links = readdirSync(execPath)
    .filter((name) => name !== 'git' && !name.startsWith('.'))
    .map(
      (name) => [name, isHelper(name) && !SOURCED.test(name) ? 'git' : join(REAL, name)] as const,
    );
  return fill(folder, new Map([[REAL, execPath], ...links]));
}

/** Runs `make` in a data folder that is safe for programs. Every failure is a UserError. */
async function inDataFolder(make: (home: string) => Promise<string>): Promise<string> {
  if (process.platform === 'win32') throw new UserError('on Windows we cannot stand in for it');
  if (!existsSync(LAUNCHER)) {
    throw new UserError('the native core is not built; "sha1scope kernels" says what it needs');
  }
  const home = dataFolder();
  // A colon would split the folder's name when git puts it on the PATH.
  if (home.includes(delimiter)) throw new UserError(`${home} holds a colon; ${ANOTHER_HOME}`);
  try {
    // The data folder may be a group's, or one like /tmp, where nobody can replace another's files.
    await secure(home, existsSync(home) && statSync(home).mode & 0o1000 ? 0 : 0o002);
    return await make(home);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(dataFolderProblem(error));
  }
}

async function makeExecFolder(home: string, { execPath }: InstalledGit): Promise<string> {
  if (!existsSync(join(execPath, 'git'))) {
    throw new UserError(`git's exec path, ${execPath}, holds no git; reinstall git`);
  }
  const name = createHash('sha256').update(execPath).digest('hex').slice(0, 12);
  await secure(join(home, 'git'), 0o022);
  await fillExecFolder(join(home, 'git', name), execPath);
  return join(home, 'git', name);
}

async function makeShim(home: string, git: InstalledGit): Promise<string> {
  const [shim, execFolder] = [join(home, 'shim'), await makeExecFolder(home, git)];
  const { size, mtimeMs } = statSync(git.program);
  const links = new Map([[`.git-${size}-${Math.floor(mtimeMs / 1000)}`, execFolder]]);
  const leadsToOurs = (name: string): boolean =>
    name.startsWith('.git-') && dirname(linkTarget(join(shim, name)) ?? '') === dirname(execFolder);
  await fill(shim, links, leadsToOurs);
  return shim;
}

/** The exec folder of this git, brought up to date. */
export const execFolder = (git: InstalledGit): Promise<string> =>
  inDataFolder((home) => makeExecFolder(home, git));

/** The shim, brought up to date, and with a link to the exec folder of this git. */
export const shimFolder = (git: InstalledGit): Promise<string> =>
  inDataFolder((home) => makeShim(home, git));

/** For the launcher: brings one of our folders up to date, where it is, for the git at `program`. */
export async function renew(folder: string, program: string): Promise<void> {
  const real = linkTarget(join(folder, REAL));
  if (real && existsSync(join(real, 'git'))) return fillExecFolder(folder, real);
  const git = askGit(program);
  if (!git || !existsSync(join(git.execPath, 'git'))) return;
  if (real) await fillExecFolder(folder, git.execPath);
  else if (basename(folder) === 'shim') await makeShim(dirname(folder), git);
}
