/** `sha1scope git`: the installed git, behind the shim. */
import { type ChildProcess, spawn } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { hasEscapes } from '../../native/path-bytes.ts';
import { describeError, orElse } from '../errors.ts';
import { existsSync, fstatSync, readdirSync } from '../file-system.ts';
import { outlivesHangUp } from '../hang-up.ts';
import { environment, resolve } from '../paths.ts';
import { word } from '../shell-words.ts';
import { folderFor } from './folder.ts';
import { findGit } from './installed-git.ts';

const NOHUP = '/usr/bin/nohup';

/** For `stdio`: each descriptor that this process inherited, in its place, as for /dev/fd/3. */
function inheritedDescriptors(): (number | 'ignore')[] {
  // The listing's own descriptor is closed again by now, and is left out.
  const open = readdirSync('/dev/fd').flatMap((name) =>
    orElse([], () => ({ fd: Number(name), status: fstatSync(Number(name)) })),
  );
  // Node's own descriptors have no type of file, or are pipes of which it holds both ends.
  const stdio: number[] = [];
  for (const { fd, status } of open) {
    const ends = open.filter((other) => other.status.ino === status.ino);
    const isOwnPipe = status.isFIFO() && ends.length > 1 && ends.every((end) => end.fd > 2);
    if (fd <= 2 || ((status.mode & 0o170000) !== 0 && !isOwnPipe)) stdio[fd] = fd;
  }
  return Array.from(stdio, (fd) => fd ?? 'ignore');
}

/** Starts a program with this process's descriptors and its exact variables, except those that are `changed`. */
function spawnExactly(words: string[], changed: Record<string, string> = {}): ChildProcess {
  if (process.platform === 'win32') return spawn(words[0]!, words.slice(1), { stdio: 'inherit' });
  const env = { ...process.env, ...changed };
  // Node resets every signal to its default in a child, so git needs a nohup of its own.
  if (outlivesHangUp() && existsSync(NOHUP)) words = [NOHUP, ...words];
  // Node gives a child only UTF-8, so a shell spells out any other bytes. A shell drops the
  // variables whose names it cannot spell, so env sets those too.
  const exact = Object.keys(env)
    .map((name) => `${name}=${changed[name] ?? environment(name)}`)
    .filter((entry) => hasEscapes(entry) || !/^[a-z_]\w*=/i.test(entry));
  if ([...exact, ...words].some(hasEscapes)) {
    words = ['/bin/sh', '-c', `exec env ${[...exact, ...words].map(word).join(' ')}`];
  }
  return spawn(words[0]!, words.slice(1), { env, stdio: inheritedDescriptors() });
}

/** Starts git on this process's streams. If we cannot stand in, it gives `tell` the reason and starts plain git. */
export function launchGit(args: string[], tell: (notice: string) => void): ChildProcess {
  const isForExecPath = args[0] === '--exec-path';
  const git = findGit(isForExecPath ? process.env.GIT_EXEC_PATH : undefined);
  try {
    if (isForExecPath) {
      return spawnExactly([git.program, ...args], { GIT_EXEC_PATH: folderFor(git, 'exec') });
    }
    // The launcher runs the git that follows it on the PATH, and takes itself off again.
    const shim = folderFor(git, 'shim');
    const path = (environment('PATH') ?? '/usr/bin').split(delimiter);
    const at = path.findIndex((folder) => resolve(folder) === dirname(git.program));
    const before = path.slice(0, at).filter((folder) => folder !== shim);
    const PATH = [...before, shim, ...path.slice(at)].join(delimiter);
    return spawnExactly([join(shim, 'git'), ...args], { PATH });
  } catch (error) {
    tell(`running plain git: ${describeError(error)}`);
    return spawnExactly([git.program, ...args]);
  }
}
