/** Finds and runs the machine's C compiler, or the one that the user names. A plan or run file can never name one. */
import { availableParallelism } from 'node:os';
import { sep } from 'node:path';
import { UserError } from '../../errors.ts';
import { splitWords, withoutFolders } from '../../runs/command.ts';
import type { CompilerChoice } from '../options.ts';
import { complaintOf, runProgram, type Supervision } from './program.ts';

export interface Compiler {
  /** The program and its first arguments, as in "ccache gcc". */
  readonly command: readonly string[];
  readonly flags: readonly string[];
  /** Such as "clang 16.0 -O3". */
  readonly name: string;
}

const INSTALL_BY_PLATFORM: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'run "xcode-select --install"',
  win32: 'install LLVM-MinGW or MSYS2, and put its gcc or clang on the PATH',
};
export const HOW_TO_INSTALL =
  INSTALL_BY_PLATFORM[process.platform] ?? 'install gcc or clang, as with "apt install gcc"';

/** The default optimization, as in an export's Makefile. The user's flags come after it, and so prevail. */
const OPTIMIZE = '-O2';
/** What a shared library needs, whatever the user's flags say. */
const LOADABLE = ['-fPIC', '-fvisibility=default'];
/** The timeouts for a compiler. A kernel's file takes seconds, or a minute with many budgets on a slow machine. */
export const PATIENCE_SECONDS = { identify: 20, build: 300 };

export function compilerNamed(version: string[], command: string[], flags: string[]): Compiler {
  return {
    command,
    flags,
    name: [...version, ...flags.map(withoutFolders)].join(' ').slice(0, 200),
  };
}

/** Identifies a compiler by its predefined macros, since `cc` may be anything and `--version` has no set form. */
async function identify(command: string[], flags: string[], watch: Supervision) {
  const input = `#if defined(__clang__)
is clang __clang_major__ __clang_minor__
#elif defined(__GNUC__)
is gcc __GNUC__ __GNUC_MINOR__
#endif
`;
  const answer = await runProgram([...command, '-E', '-P', '-x', 'c', '-'], {
    ...watch,
    input,
    seconds: PATIENCE_SECONDS.identify,
  });
  const [, family, major, minor] = /^is (\w+) (\d+) (\d+)/m.exec(answer.output) ?? [];
  const version = family ? [`${family} ${major}.${minor}`] : command.map(withoutFolders);
  return { answer, compiler: compilerNamed(version, command, flags) };
}

/** The first of $CC, cc, gcc and clang that works. */
export async function machineCompiler(
  watch: Supervision,
  flags: string[] = [],
): Promise<Compiler | undefined> {
  for (const command of [process.env.CC?.trim() ?? '', 'cc', 'gcc', 'clang'].filter(Boolean)) {
    const { answer, compiler } = await identify(splitWords(command), flags, watch);
    if (!answer.failure) return compiler;
  }
  return undefined;
}

export async function findCompiler(
  { command = '', flags = '' }: CompilerChoice,
  watch: Supervision,
): Promise<Compiler> {
  if (!splitWords(command)[0]) {
    const found = await machineCompiler(watch, splitWords(flags));
    if (!found)
      throw new UserError(`this needs a C compiler, and none was found; ${HOW_TO_INSTALL}`);
    return found;
  }
  const { answer, compiler } = await identify(splitWords(command), splitWords(flags), watch);
  if (!answer.failure) return compiler;
  throw new UserError(
    `cannot run the C compiler "${command}": ${complaintOf(answer)}; name another, or ${HOW_TO_INSTALL}`,
  );
}

/** Runs a compiler on files in one temporary folder, and strips that folder's path from its errors. */
export class Builder {
  readonly compiler: Compiler;
  readonly folder: string;
  readonly watch: Supervision;

  constructor(compiler: Compiler, folder: string, watch: Supervision) {
    this.compiler = compiler;
    this.folder = folder;
    this.watch = watch;
  }

  /** Runs a C compiler. `what` names the thing being built. */
  run(what: string, args: readonly string[]): Promise<void> {
    const { command, flags } = this.compiler;
    return this.runLine(what, [...command, OPTIMIZE, ...args, ...flags, ...LOADABLE]);
  }

  async runLine(what: string, line: string[], variables?: NodeJS.ProcessEnv): Promise<void> {
    const { output, failure } = await runProgram(line, {
      ...this.watch,
      variables,
      seconds: PATIENCE_SECONDS.build,
      folder: this.folder,
    });
    if (!failure) return;
    const complaint = complaintOf({ output: output.replaceAll(this.folder + sep, ''), failure });
    throw new UserError(`${this.compiler.name} could not build ${what}: ${complaint}`);
  }

  /** Runs these compilations, one on each core at a time. After an error it waits for those that have started. */
  async runAll(what: string, runs: readonly string[][]): Promise<void> {
    const queue = [...runs];
    const work = async (): Promise<void> => {
      try {
        for (let args; (args = queue.shift());) await this.run(what, args);
      } finally {
        queue.length = 0;
      }
    };
    const workers = Array.from({ length: availableParallelism() }, work);
    await Promise.allSettled(workers);
    await Promise.all(workers);
  }

  /** The library's calls to its own functions are bound to them, as they are in a program. */
  link(what: string, inputs: readonly string[], library: string): Promise<void> {
    const direct = ['darwin', 'win32'].includes(process.platform) ? [] : ['-Wl,-Bsymbolic'];
    return this.run(what, ['-shared', ...direct, ...inputs, '-o', library]);
  }
}
