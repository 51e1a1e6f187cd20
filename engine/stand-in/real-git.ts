/** Running the real git, to ask it something. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { Doubt } from './launcher.ts';

/** How git started `git index-pack`. */
export interface Call {
  /** The real git. */
  readonly git: string;
  /** The arguments before "index-pack", and those after it. */
  readonly globals: readonly string[];
  readonly words: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

/** Makes git see objects as index-pack does: with no replace refs, and with no lazy fetch. */
const AS_INDEX_PACK = {
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
};

const textOf = async (stream: Readable, encoding: BufferEncoding): Promise<string> =>
  (await stream.setEncoding(encoding).toArray()).join('');

/** Runs git on some text or a descriptor. `errors` has a character for each byte, so that it can be passed on unchanged. */
export async function run(
  { git, globals, env }: Call,
  args: string[],
  input: string | number = '',
) {
  // GIT_TRACE* is dropped because a trace would pass for a warning, and GIT_CONFIG because only `git config` obeys it.
  const kept = Object.entries(env).filter(([name]) => !/^GIT_(TRACE|CONFIG$)/.test(name));
  const child = spawn(git, [...globals, ...args], {
    env: { ...Object.fromEntries(kept), ...AS_INDEX_PACK },
    stdio: [typeof input === 'number' ? input : 'pipe', 'pipe', 'pipe'],
  });
  child.stdin?.on('error', () => {}).end(input);
  const texts = [textOf(child.stdout!, 'utf8'), textOf(child.stderr!, 'latin1')] as const;
  const [output, errors] = await Promise.all([...texts, once(child, 'close')]);
  return { status: child.exitCode, output, errors };
}

/** Returns what git prints, or throws a `Doubt` if it fails. */
export async function ask(call: Call, args: string[], input?: string): Promise<string> {
  const { status, output, errors } = await run(call, args, input);
  if (status === 0) return output;
  throw new Doubt(`git ${args[0]} failed: ${errors.trim()}`);
}
