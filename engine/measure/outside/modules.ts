/** Kernels in Go or Rust: an export, with the files of native/export/timing, built as a shared library. */
import { join } from 'node:path';
import { LibraryFault } from '../../../native/timing.ts';
import { type CodeSpec, idOf } from '../../../solver/emit/code.ts';
import { defaultKernelsIn } from '../../../solver/emit/library.ts';
import { LANGUAGE_NAMES } from '../../../solver/index.ts';
import { UserError } from '../../errors.ts';
import { type ModuleLanguage, moduleSources } from '../../export/module-files.ts';
import { filesIn, readPackageFile } from '../../export/templates.ts';
import { splitWords } from '../../runs/command.ts';
import type { CompilerChoice } from '../options.ts';
import {
  type Builder,
  type Compiler,
  compilerNamed,
  findCompiler,
  PATIENCE_SECONDS,
} from './compiler.ts';
import { type Built, layOut } from './kernels.ts';
import { complaintOf, runProgram, type Supervision } from './program.ts';
import { detectsShattered } from './rivals.ts';

/** The Go and Rust compilers, each with the argument that prints its version and the site that offers it. */
const TOOLCHAINS = {
  go: { program: 'go', version: 'version', site: 'go.dev' },
  rust: { program: 'rustc', version: '--version', site: 'rust-lang.org' },
};

export async function findToolchain(
  lang: ModuleLanguage,
  choice: CompilerChoice,
  watch: Supervision,
): Promise<Compiler> {
  const { program, version, site } = TOOLCHAINS[lang];
  const given = choice.command?.trim() || program;
  const command = splitWords(given);
  const seconds = PATIENCE_SECONDS.identify;
  const answer = await runProgram([...command, version], { ...watch, seconds });
  const number = /^(?:go version \D*|rustc )(\d+\.\d+)/m.exec(answer.output)?.[1];
  if (!answer.failure && number)
    return compilerNamed([`${program} ${number}`], command, splitWords(choice.flags ?? ''));
  const cause = answer.failure ? complaintOf(answer) : `it is not ${program}`;
  throw new UserError(
    `this needs ${LANGUAGE_NAMES[lang]}, and "${given}" cannot be run: ${cause}; install it from ${site}`,
  );
}

/** Builds all the kernels into one library, since a process can load only one Go runtime. */
export async function buildModule(
  lang: ModuleLanguage,
  kernels: readonly CodeSpec[],
  builder: Builder,
): Promise<Built> {
  const { compiler, folder, watch } = builder;
  // An export always ends in a kernel that runs anywhere.
  const lastResort = { ...defaultKernelsIn(lang).at(-1)!, copy: 0 };
  const files = moduleSources(lang, [...kernels, lastResort]);
  const harness = `native/export/timing/${lang}`;
  for (const path of filesIn(harness)) files.set(path, readPackageFile(harness, path));
  if (lang === 'rust') files.set('src/lib.rs', `${files.get('src/lib.rs')}mod timing;\n`);
  const root = await layOut(folder, files);

  const library = join(root, 'kernels.so');
  const { command, flags } = compiler;
  if (lang === 'go') {
    const CC = (await findCompiler({}, watch)).command.map((word) => `"${word}"`).join(' ');
    const options = ['-buildmode=c-shared', '-buildvcs=false', '-trimpath', ...flags];
    const line = [...command, 'build', '-C', root, ...options, '-o', library, './library'];
    await builder.runLine('the kernels', line, { CGO_ENABLED: '1', CC, GOWORK: 'off' });
  } else {
    const options = [
      '--edition=2021',
      '--crate-type=cdylib',
      '--cfg=feature="std"',
      '-Copt-level=3',
    ];
    const line = [...command, ...options, ...flags, '-o', library, join(root, 'src/lib.rs')];
    await builder.runLine('the kernels', line);
  }

  try {
    const ids = kernels.map(idOf);
    if (await detectsShattered(library, watch.signal, ids)) return { library };
    return { fault: 'it misses SHAttered' };
  } catch (error) {
    if (error instanceof LibraryFault) return { fault: error.message };
    throw error;
  }
}
