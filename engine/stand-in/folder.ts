/**
 * Our two kinds of folder, each with a copy of the launcher as its `git`.
 *
 * - An exec folder is for GIT_EXEC_PATH. Each installed git has one, with a link for each of its files.
 * - The shim is for the PATH. It has a link to the exec folder of each git that it has met.
 *
 * Every step is atomic and can be repeated, so any number of processes may make a folder at once,
 * and each finishes what a killed one left. native/launcher/main.c reads these folders.
 */
import { hash, randomUUID } from 'node:crypto';
import { basename, delimiter, dirname, join } from 'node:path';
import { packageFile } from '../../native/package-root.ts';
import { UserError } from '../errors.ts';
import * as fs from '../file-system.ts';
import { makeFolder } from '../replace-file.ts';
import { dataFolder, dataFolderProblem } from '../settings.ts';
import { askGit, type InstalledGit, isOurs, linkTarget, NODE, REAL } from './installed-git.ts';

const LAUNCHER = packageFile('build', 'Release', 'sha1scope-git');

/** The shell libraries that git's scripts source. Some systems mark them executable, but they must not be the launcher. */
const SOURCED = /^git-(sh-(setup|i18n|prompt)|.*--lib|parse-remote)$/;

const unfit = (folder: string, why: string): UserError =>
  new UserError(`${folder} ${why}; set SHA1SCOPE_HOME to another folder`);
const isTrusted = ({ uid }: fs.Stats): boolean => uid === 0 || uid === process.geteuid?.();
const isVisible = (name: string): boolean => !name.startsWith('.');
const holdsGit = (execPath: string): boolean => fs.existsSync(join(execPath, 'git'));

function remove(path: string): void {
  try {
    fs.unlinkSync(path); // The `rmSync` of Node 24.13 leaves a dangling link in place.
  } catch {
    fs.rmSync(path, { recursive: true, force: true });
  }
}

/**
 * Makes a folder if it is missing, and takes the `forbidden` bits from its mode. git puts an exec
 * folder on the PATH of every hook, so nobody else may be able to write to it.
 */
function secure(folder: string, forbidden = 0o022): void {
  // A server's user must be able to read it, whatever our umask is.
  makeFolder(folder, 0o755);
  const status = fs.statSync(folder);
  if (!isTrusted(status)) throw unfit(folder, 'belongs to another user');
  if (status.mode & forbidden) fs.chmodSync(folder, status.mode & ~forbidden);
}

function replace(path: string, make: (temporary: string) => void): void {
  // The temporary file lies beside the folder, because inside it another process would remove it as foreign.
  const temporary = `${dirname(path)}.${randomUUID()}.tmp`;
  try {
    make(temporary);
    if (fs.lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) remove(path);
    fs.renameSync(temporary, path);
  } finally {
    remove(temporary);
  }
}

function placeLauncher(folder: string): void {
  const path = join(folder, 'git');
  const bytes = fs.readFileSync(LAUNCHER);
  const status = fs.lstatSync(path, { throwIfNoEntry: false });
  const isSafe = status?.isFile() && isTrusted(status) && (status.mode & 0o777) === 0o755;
  if (!isSafe || !fs.readFileSync(path).equals(bytes)) {
    replace(path, (temporary) => {
      fs.writeFileSync(temporary, bytes, { mode: 0o700, flag: 'wx', flush: true });
      fs.chmodSync(temporary, 0o755);
    });
  }
  try {
    fs.accessSync(path, fs.constants.X_OK);
  } catch {
    throw unfit(folder, 'is on a file system that runs no programs');
  }
}

/** Leaves just the launcher and these links in the folder. Writes nothing if it is so already. */
function fill(folder: string, links: Map<string, string>, mayStay?: (name: string) => boolean) {
  if (fs.existsSync(folder) && fs.readdirSync(folder).some(isVisible) && !isOurs(folder)) {
    throw unfit(folder, 'holds files that are not ours');
  }
  secure(folder);
  links.set(NODE, process.execPath).set('.program', packageFile('dist', 'cli', 'main.js'));
  const link = (name: string, target: string): void => {
    const path = join(folder, name);
    if (linkTarget(path) !== target) replace(path, (made) => fs.symlinkSync(target, made));
  };
  // The order matters: the launcher needs the hidden links, and the other links need the launcher.
  for (const [name, target] of links) if (!isVisible(name)) link(name, target);
  placeLauncher(folder);
  for (const [name, target] of links) if (isVisible(name)) link(name, target);
  for (const name of fs.readdirSync(folder)) {
    if (name !== 'git' && !links.has(name) && !mayStay?.(name)) remove(join(folder, name));
  }
}

/** Links each git-* program to the launcher, which sees the name it was called by, and other files to git's own. */
function fillExecFolder(folder: string, execPath: string): void {
  const links = new Map([[REAL, execPath]]);
  for (const name of fs.readdirSync(execPath).filter(isVisible)) {
    const status = fs.statSync(join(execPath, name), { throwIfNoEntry: false });
    const isHelper = name.startsWith('git-') && status?.isFile() && status.mode & 0o111;
    if (name !== 'git') links.set(name, isHelper && !SOURCED.test(name) ? 'git' : join(REAL, name));
  }
  fill(folder, links);
}

function makeExecFolder(home: string, { execPath }: InstalledGit): string {
  if (!holdsGit(execPath)) {
    throw new UserError(`git's exec path, ${execPath}, holds no git; reinstall git`);
  }
  const folder = join(home, 'git', hash('sha256', execPath).slice(0, 12));
  secure(dirname(folder));
  fillExecFolder(folder, execPath);
  return folder;
}

function makeShim(home: string, git: InstalledGit): string {
  const shim = join(home, 'shim');
  const execFolder = makeExecFolder(home, git);
  const { size, mtimeMs } = fs.statSync(git.program);
  const leadsToOurs = (name: string): boolean =>
    name.startsWith('.git-') && dirname(linkTarget(join(shim, name)) ?? '') === dirname(execFolder);
  fill(shim, new Map([[`.git-${size}-${Math.floor(mtimeMs / 1000)}`, execFolder]]), leadsToOurs);
  return shim;
}

/** Brings the shim or the exec folder of this git up to date, and returns its path. Every failure is a UserError. */
export function folderFor(git: InstalledGit, kind: 'shim' | 'exec'): string {
  if (process.platform === 'win32') throw new UserError('on Windows we cannot stand in for it');
  if (!fs.existsSync(LAUNCHER)) {
    throw new UserError('the native core is not built; "sha1scope kernels" says what it needs');
  }
  const home = dataFolder();
  // A colon would split the folder's name when git puts it on the PATH.
  if (home.includes(delimiter)) throw unfit(home, 'holds a colon');
  try {
    // The data folder may be a group's, or one like /tmp, where nobody can replace another's files.
    secure(home, fs.existsSync(home) && fs.statSync(home).mode & 0o1000 ? 0 : 0o002);
    return kind === 'shim' ? makeShim(home, git) : makeExecFolder(home, git);
  } catch (error) {
    throw error instanceof UserError ? error : new UserError(dataFolderProblem(error));
  }
}

/** For the launcher: brings one of our folders up to date, where it is, for the git at `program`. */
export function renew(folder: string, program: string): void {
  const real = linkTarget(join(folder, REAL));
  if (real && holdsGit(real)) return fillExecFolder(folder, real);
  const git = askGit(program);
  if (!git || !holdsGit(git.execPath)) return;
  if (real) fillExecFolder(folder, git.execPath);
  else if (basename(folder) === 'shim') makeShim(dirname(folder), git);
}
