/** Finds and runs the machine's compiler for a language, or the one that the user names. A plan or run file can never name one. */
import { sep } from 'node:path';
import { type Language, LANGUAGE_NAMES } from '../../../solver/kernel-id.ts';
import { UserError } from '../../errors.ts';
import { splitWords, withoutFolders } from '../../runs/command.ts';
import type { CompilerChoice } from '../options.ts';
import { complaintOf, runProgram, type Supervision } from './program.ts';

/** A compiler at work on the files of one temporary folder. */
export interface Builder extends Supervision {
  /** The program and its first arguments, as in "ccache gcc". */
  readonly command: readonly string[];
  readonly flags: readonly string[];
  /** Such as "clang 16.0 -O3". */
  readonly name: string;
  readonly folder: string;
  /** The object of each of the core's own files, which are compiled once for all libraries. */
  readonly coreObjects: Map<string, string>;
}

const INSTALL_BY_PLATFORM: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'run "xcode-select --install"',
  win32: 'install LLVM-MinGW or MSYS2, and put its gcc or clang on the PATH',
};
export const HOW_TO_INSTALL =
  INSTALL_BY_PLATFORM[process.platform] ?? 'install gcc or clang, as with "apt install gcc"';

/** The timeouts for a compiler. A kernel's file takes seconds, or a minute with many budgets on a slow machine. */
const PATIENCE_SECONDS = { identify: 20, build: 300 };

/** For each language, the programs to try, and the arguments with which one prints its name and version. */
const TOOLCHAINS = {
  c: {
    programs: ['cc', 'gcc', 'clang'],
    ask: ['-E', '-P', '-x', 'c', '-'],
    install: HOW_TO_INSTALL,
  },
  go: { programs: ['go'], ask: ['version'], install: 'install it from go.dev' },
  rust: { programs: ['rustc'], ask: ['--version'], install: 'install it from rust-lang.org' },
};
/** A C compiler is identified by its predefined macros, since `cc` may be anything and `--version` has no set form. */
const PROBE = `#if defined(__clang__)
clang __clang_major__ __clang_minor__
#elif defined(__GNUC__)
gcc __GNUC__ __GNUC_MINOR__
#endif
`;
const VERSION = /^(clang|gcc|go|rustc) (?:version \D*)?(\d+)[. ](\d+)/m;

/** Finds the named compiler, or else the first usual one that works, with $CC first for C. Throws if there is none. */
export async function findCompiler(lang: Language, choice: CompilerChoice, watch: Supervision) {
  const { programs, ask, install } = TOOLCHAINS[lang];
  const given = (text = ''): string[] => (splitWords(text)[0] ? [text.trim()] : []);
  const [named] = given(choice.command);
  const flags = splitWords(choice.flags ?? '');
  const candidates = named ? [named] : [...given(lang === 'c' ? process.env.CC : ''), ...programs];
  let cause = '';
  for (const command of candidates.map(splitWords)) {
    const options = { ...watch, input: PROBE, seconds: PATIENCE_SECONDS.identify };
    const answer = await runProgram([...command, ...ask], options);
    const [, family, major, minor] = VERSION.exec(answer.output) ?? [];
    cause = answer.failure ? complaintOf(answer) : `it is not ${programs[0]}`;
    if (answer.failure || (lang !== 'c' && family !== programs[0])) continue;
    const version = family ? [`${family} ${major}.${minor}`] : command.map(withoutFolders);
    const name = [...version, ...flags.map(withoutFolders)].join(' ').slice(0, 200);
    return { command, flags, name };
  }
  const needed = lang === 'c' ? 'a C compiler' : LANGUAGE_NAMES[lang];
  const lack = candidates[1] ? 'none was found' : `"${candidates[0]}" cannot be run: ${cause}`;
  throw new UserError(
    `this needs ${needed}, and ${lack}; ${named ? 'name another, or ' : ''}${install}`,
  );
}

/** Runs the compiler, and strips the folder's path from its errors. `what` names the thing being built. */
export async function build(builder: Builder, what: string, args: string[], variables = {}) {
  const options = { ...builder, variables, seconds: PATIENCE_SECONDS.build };
  const { output, failure } = await runProgram([...builder.command, ...args], options);
  if (!failure) return;
  const complaint = complaintOf({ output: output.replaceAll(builder.folder + sep, ''), failure });
  throw new UserError(`${builder.name} could not build ${what}: ${complaint}`);
}

/** The user's flags prevail over the -O2 of an export's Makefile, but not over what a shared library needs. */
export function compileC(builder: Builder, what: string, args: string[]): Promise<void> {
  return build(builder, what, ['-O2', ...args, ...builder.flags, '-fPIC', '-fvisibility=default']);
}

/** The library's calls to its own functions are bound to them, as they are in a program. */
export function linkC(builder: Builder, what: string, inputs: string[], library: string) {
  const direct = ['darwin', 'win32'].includes(process.platform) ? [] : ['-Wl,-Bsymbolic'];
  return compileC(builder, what, ['-shared', ...direct, ...inputs, '-o', library]);
}
