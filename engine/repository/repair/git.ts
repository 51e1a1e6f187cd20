/** git's plumbing, run so that it trusts no derived file, runs no hook and uses no network. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { hasEscapes } from '../../../native/path-bytes.ts';
import { errorCode, UserError } from '../../errors.ts';
import { writeFile } from '../../file-system.ts';
import { pathFromBytes, pathToBytes } from '../../paths.ts';
import { word } from '../../shell-words.ts';

/** `input` is lines or bytes. The output goes to the file `into`, if that is given. */
export type Git = (
  args: readonly string[],
  input?: readonly string[] | Buffer,
  into?: string,
) => Promise<{ ok: boolean; lines: string[]; errors: string }>;

const SWITCHED_OFF = ['commitGraph', 'multiPackIndex', 'fsmonitor', 'splitIndex', 'quotePath'];
const SETTINGS = [...SWITCHED_OFF.map((name) => `core.${name}=false`), 'core.hooksPath=/dev/null'];
const SAFE = { GIT_NO_REPLACE_OBJECTS: '1', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** Makes a git with these `variables`, such as GIT_DIR. The user's own are dropped, lest they name another repository. */
export function gitWith(variables: Record<string, string>, signal?: AbortSignal): Git {
  const own = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_[GSN])/.test(name));
  const options = { env: { ...Object.fromEntries(own), ...SAFE, ...variables }, signal };
  return async (args, input = [], into) => {
    const words = [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args];
    const line = [...Object.entries(variables).map((pair) => pair.join('=')), 'git', ...words];
    // Node gives a child only UTF-8, so a shell spells out any other bytes.
    const child = line.some(hasEscapes)
      ? spawn('/bin/sh', ['-c', `exec env ${line.map(word).join(' ')}`], options)
      : spawn('git', words, options);
    const text = Buffer.isBuffer(input) ? input : pathToBytes([...input, ''].join('\n'));
    child.stdin.on('error', () => {}).end(text);
    // We write the file ourselves, so that a full disk is never taken for an unreadable object.
    // The pipe starts to read at once. Node drops the output of a child that ends before that.
    const [output, errors] = await Promise.all([
      into ? writeFile(into, child.stdout.pipe(new PassThrough())) : buffer(child.stdout),
      buffer(child.stderr),
      once(child, 'close'),
    ]).catch((error: unknown) => {
      child.kill();
      throw errorCode(error) === 'ENOENT' ? new UserError('it needs git on the PATH') : error;
    });
    // A crash may be due to a damaged file. These signals come from outside, so they stop the repair.
    if (/KILL|TERM|INT|HUP|XFSZ/.test(`${child.signalCode}`)) throw new UserError('git was killed');
    const lines = output ? pathFromBytes(output).split('\n').filter(Boolean) : [];
    return { ok: child.exitCode === 0, lines, errors: errors.toString().trim() };
  };
}

export const idsOf = (all: readonly { id?: string | undefined }[]): string[] =>
  all.flatMap(({ id }) => id ?? []);

/** Throws if the command failed, which stops the repair. */
export async function must(answer: ReturnType<Git>): Promise<void> {
  const { ok, errors } = await answer;
  if (!ok) throw new UserError(`git failed: ${errors}`);
}

/** Runs commands of `git update-ref --stdin` as one transaction. */
export const updateRefs = (git: Git, commands: readonly string[]): Promise<void> =>
  must(git(['update-ref', '--no-deref', '--stdin'], commands));

/** The type of each of these objects that git finds. */
export async function typesIn(git: Git, ids: readonly string[]): Promise<Map<string, string>> {
  const types = new Map<string, string>();
  await sift(ids, async (some) => {
    const { ok, lines } = await git(['cat-file', '--batch-check'], some);
    for (const [id, type, size] of lines.map((line) => line.split(' '))) {
      if (size) types.set(id!, type!);
    }
    return ok || lines.length === 0;
  });
  return types;
}

export async function lacking(git: Git, ids: readonly string[]): Promise<string[]> {
  const types = await typesIn(git, ids);
  return [...new Set(ids)].filter((id) => !types.has(id));
}

/** The objects that are reachable from the tips, as far as git can follow them. */
export async function walk(git: Git, tips: readonly string[]): Promise<string[]> {
  const flags = ['--objects', '--no-object-names', '--missing=allow-any', '--ignore-missing'];
  return (await git(['rev-list', ...flags, '--stdin'], tips)).lines;
}

/** The ids for which `attempt` fails. git stops at the first bad one, so a failed list is halved. */
export async function sift(
  ids: readonly string[],
  attempt: (some: readonly string[]) => Promise<boolean>,
): Promise<string[]> {
  if (ids.length === 0 || (await attempt(ids))) return [];
  if (ids.length === 1) return [...ids];
  const first = await sift(ids.slice(0, ids.length >> 1), attempt);
  return first.concat(await sift(ids.slice(ids.length >> 1), attempt));
}
