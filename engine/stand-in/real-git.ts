/** Running the real git: to ask it something, or to hand it the pack. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { Doubt } from './flags.ts';

/** How git started `git index-pack`. */
export interface Call {
  /** The real git. */
  readonly git: string;
  /** The arguments before "index-pack", and those after it. */
  readonly globals: readonly string[];
  readonly words: readonly string[];
  readonly env: NodeJS.ProcessEnv;
  /** Descriptors. */
  readonly input: number;
  readonly output: number;
  readonly errors: number;
  /** The process is about to end, so nothing need be freed. */
  readonly isLast?: boolean;
  readonly signal: AbortSignal | undefined;
}

export interface Answer {
  readonly status: number | null;
  readonly output: string;
  readonly errors: string;
}

/** index-pack sees no replaced objects, and fetches none to answer a question. */
const AS_INDEX_PACK = {
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: 'none',
};

/** `input` is text, or a descriptor. */
export async function run(
  { git, globals, env, signal }: Call,
  args: readonly string[],
  input: string | number = '',
  variables: NodeJS.ProcessEnv = {},
): Promise<Answer> {
  // A trace would pass for something that git has to say.
  const untraced = Object.entries(env).filter(([name]) => !name.startsWith('GIT_TRACE'));
  const child = spawn(git, [...globals, ...args], {
    env: { ...Object.fromEntries(untraced), ...AS_INDEX_PACK, ...variables },
    stdio: [typeof input === 'number' ? input : 'pipe', 'pipe', 'pipe'],
    signal,
  });
  child.stdin?.on('error', () => {}).end(input);
  const [output, errors] = await Promise.all([
    buffer(child.stdout!),
    buffer(child.stderr!),
    once(child, 'close'),
  ]);
  return { status: child.exitCode, output: output.toString(), errors: errors.toString() };
}

/** What git prints, if it has no complaint. */
export async function ask(call: Call, args: readonly string[], input?: string): Promise<string> {
  const { status, output, errors } = await run(call, args, input);
  if (status === 0) return output;
  throw new Doubt(`git ${args[0]} failed: ${errors.trim()}`);
}

/** Runs git's index-pack on `input`, which is bytes or a descriptor, and returns its exit code. */
export async function handOver(
  { git, globals, words, env, output, errors, signal }: Call,
  input: AsyncIterable<Uint8Array> | number,
): Promise<number> {
  const child = spawn(git, [...globals, 'index-pack', ...words], {
    env,
    stdio: [typeof input === 'number' ? input : 'pipe', output, errors],
    signal,
  });
  // git may stop reading at any point, and has then said why.
  if (typeof input !== 'number') pipeline(input, child.stdin!).catch(() => {});
  await once(child, 'exit');
  return child.exitCode ?? 128 + constants.signals[child.signalCode!];
}
