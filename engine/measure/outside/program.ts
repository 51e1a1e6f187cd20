/** Runs a program that may hang, print without end or start others, as a compiler may. */
import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { describeError } from '../../errors.ts';

export interface Supervision {
  readonly signal: AbortSignal;
  /** Called at a program's start, and then each second. */
  readonly onWait?: (() => void) | undefined;
}

interface Options extends Supervision {
  /** The timeout, after which the program counts as hung. */
  readonly seconds: number;
  readonly input?: string;
  /** The program's TMPDIR, so that its temporary files can be removed even if it is killed. */
  readonly folder?: string;
  readonly variables?: NodeJS.ProcessEnv | undefined;
}

export interface Finished {
  /** Its last lines, after the first few that complained. */
  readonly output: string;
  /** Why it did not succeed, if it did not. */
  readonly failure?: string | undefined;
}

const WINDOWS = process.platform === 'win32';
const COMPLAINT = /error|undefined|FAILED/i;
const COMPLAINTS = new RegExp(`.{0,200}(?:${COMPLAINT.source}).{0,200}`, 'gi');
const MOST = { complaints: 3, keptCharacters: 4096, shownCharacters: 400 };

/** Kills the whole process tree, because a compiler is only a driver and its children do the work. */
function killWithChildren({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (WINDOWS) execFile('taskkill', ['/pid', `${pid}`, '/t', '/f'], () => {});
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // The process group has already ended.
  }
}

/** Reads both streams to their end, in constant memory. */
function collectOutput({ stdout, stderr }: ChildProcess): () => string {
  const complaints: string[] = [];
  const recent = ['', ''];
  for (const [at, stream] of [stdout, stderr].entries()) {
    stream?.setEncoding('utf8').on('data', (chunk: string) => {
      const text = recent[at] + chunk;
      const end = Math.max(0, text.length - MOST.keptCharacters);
      const cut = Math.max(text.lastIndexOf('\n', end), end - MOST.keptCharacters, 0);
      const older = text.slice(0, cut);
      recent[at] = text.slice(cut);
      if (complaints.length >= MOST.complaints || !COMPLAINT.test(older)) return;
      complaints.push(...(older.match(COMPLAINTS) ?? []).slice(0, MOST.complaints));
    });
  }
  return () => [...complaints, ...recent].join('\n');
}

/** Rejects only when aborted. */
export async function runProgram(
  [program = '', ...args]: readonly string[],
  { signal, onWait, seconds, input, folder, variables }: Options,
): Promise<Finished> {
  signal.throwIfAborted();
  const env = { ...process.env, ...variables, ...(folder && { TMPDIR: folder }) };
  const child = spawn(program, args, { env, detached: !WINDOWS });
  const output = collectOutput(child);
  child.stdin?.on('error', () => {}).end(input);

  let failure: string | undefined;
  const stop = (): void => {
    failure = `it hung (no end after ${seconds} s)`;
    killWithChildren(child);
    for (const stream of child.stdio) stream?.destroy();
  };
  // Counted in ticks, so that time spent suspended is not taken for a hang.
  let waited = 0;
  const ticker = setInterval(() => (++waited < seconds ? onWait?.() : stop()), 1000);
  signal.addEventListener('abort', stop);
  onWait?.();
  await new Promise<void>((resolve) => {
    child.on('error', (error) => resolve(void (failure = describeError(error))));
    child.on('close', (code, crash) => {
      if (code !== 0) failure ??= crash ? `it crashed (${crash})` : `exit code ${code}`;
      resolve();
    });
  });
  clearInterval(ticker);
  signal.removeEventListener('abort', stop);
  signal.throwIfAborted();
  return { output: output(), failure };
}

/** The lines of a program's output that say what went wrong, or else how it ended. */
export function complaintOf({ output, failure = '' }: Finished): string {
  const exited = failure.startsWith('exit code');
  const lines = output.match(COMPLAINTS) ?? (exited ? output.match(/\S.*/g) : undefined) ?? [];
  const said = lines.slice(0, MOST.complaints).join(' | ').slice(0, MOST.shownCharacters);
  return [exited && said ? '' : failure, said].filter(Boolean).join(': ');
}
