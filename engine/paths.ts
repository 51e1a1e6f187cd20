/**
 * Paths that come from the process: its arguments, its environment and its working folder. Node
 * decodes these as UTF-8 and puts U+FFFD for any other byte, so this module fetches the bytes.
 */
import { homedir as lossyHomedir, tmpdir as lossyTmpdir } from 'node:os';
import { isAbsolute, resolve as lossyResolve } from 'node:path';
import { hasEscapes, mayHaveLostBytes, pathFromBytes, pathToBytes } from '../native/path-bytes.ts';
import { orElse } from './errors.ts';
import { readFileSync, realpathSync } from './file-system.ts';

export { pathFromBytes, pathFromLatin1, pathToBytes, pathToLatin1 } from '../native/path-bytes.ts';

/** A path as Node or Electron would have decoded it. */
export const lossy = (path: string): string => pathToBytes(path).toString();

/** This process's arguments or variables, with every byte. Only Linux has these, and only it allows names that need them. */
function originals(list: 'cmdline' | 'environ'): string[] {
  const text = orElse('', () => pathFromBytes(readFileSync(`/proc/self/${list}`)));
  return text.split('\0').slice(0, -1);
}

/** `process.argv`, from its third word on. */
export function commandArguments(): string[] {
  const words = process.argv.slice(2);
  if (!words.some(mayHaveLostBytes)) return words;
  const typed = originals('cmdline').slice(-words.length);
  return words.map((word, i) => (lossy(typed[i] ?? '') === word ? typed[i]! : word));
}

/** Node corrupts a child's variables that are not UTF-8, so our own children also get those in this one, as JSON. */
const EXACT = 'SHA1SCOPE_EXACT_ENVIRONMENT';

const exactEntries = (): string[] =>
  process.env[EXACT] ? (JSON.parse(process.env[EXACT]) as string[]) : originals('environ');

/** The environment for a child process that runs this program. */
export function childEnvironment(): NodeJS.ProcessEnv {
  return { ...process.env, [EXACT]: JSON.stringify(exactEntries().filter(hasEscapes)) };
}

/** `process.env[name]`, with any bytes that are not UTF-8 preserved. */
export function environment(name: string): string | undefined {
  const value = process.env[name];
  if (value === undefined || !mayHaveLostBytes(value)) return value;
  const entry = exactEntries().find((each) => lossy(each) === `${name}=${value}`);
  return entry?.slice(name.length + 1) ?? value;
}

const fromEnvironment = (name: string, folder: string): string =>
  mayHaveLostBytes(folder) ? (environment(name) ?? folder) : folder;

export const homedir = (): string => fromEnvironment('HOME', lossyHomedir());
export const tmpdir = (): string => fromEnvironment('TMPDIR', lossyTmpdir());

/** A temporary folder whose path can be passed to another program, since Node passes arguments only as UTF-8. */
export const tmpdirForPrograms = (): string => (hasEscapes(tmpdir()) ? '/tmp' : tmpdir());

/** `resolve` of `node:path`, but also right in a working folder whose name is not UTF-8. */
export function resolve(...parts: string[]): string {
  const fromLostFolder = !parts.some(isAbsolute) && mayHaveLostBytes(process.cwd());
  return fromLostFolder ? lossyResolve(realpathSync('.'), ...parts) : lossyResolve(...parts);
}
