/** Running the real git, to ask it something. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { Doubt } from './flags.ts';

/** How git started `git index-pack`. */
export interface Call {
  /** The real git. */
  readonly git: string;
  /** The arguments before "index-pack", and those after it. */
  readonly globals: readonly string[];
  readonly words: readonly string[];
  readonly env: NodeJS.ProcessEnv;
}

export interface Answer {
  readonly status: number | null;
  readonly output: string;
  /** A character for each byte, so that it can be passed on as it is. */
  readonly errors: string;
}

/** Makes git see objects as index-pack does: with no replace refs, and with no lazy fetch. */
const AS_INDEX_PACK = {
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
};

const bytesOf = async (stream: Readable): Promise<Buffer> =>
  Buffer.concat((await stream.toArray()) as Buffer[]);

/** `input` is text, or a descriptor. */
export async function run(
  { git, globals, env }: Call,
  args: readonly string[],
  input: string | number = '',
  variables: NodeJS.ProcessEnv = {},
): Promise<Answer> {
  // GIT_TRACE* is dropped because a trace would pass for a warning, and GIT_CONFIG because only `git config` obeys it.
  const kept = Object.entries(env).filter(([name]) => !/^GIT_(TRACE|CONFIG$)/.test(name));
  const child = spawn(git, [...globals, ...args], {
    env: { ...Object.fromEntries(kept), ...AS_INDEX_PACK, ...variables },
    stdio: [typeof input === 'number' ? input : 'pipe', 'pipe', 'pipe'],
  });
  child.stdin?.on('error', () => {}).end(input);
  const [output, errors] = await Promise.all([
    bytesOf(child.stdout!),
    bytesOf(child.stderr!),
    once(child, 'close'),
  ]);
  return { status: child.exitCode, output: output.toString(), errors: errors.toString('latin1') };
}

/** What git prints, if it has no complaint. */
export async function ask(call: Call, args: readonly string[], input?: string): Promise<string> {
  const { status, output, errors } = await run(call, args, input);
  if (status === 0) return output;
  throw new Doubt(`git ${args[0]} failed: ${errors.trim()}`);
}
