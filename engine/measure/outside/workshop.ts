/** A workshop compiles kernels and prepares rivals for one measurement, in a temporary folder that lasts as long. */
import { join } from 'node:path';
import { needLibraries } from '../../../native/timing.ts';
import { codeOf, type CodeSpec } from '../../../solver/emit/code.ts';
import type { Language } from '../../../solver/index.ts';
import type { JobContext } from '../../api/job.ts';
import { cannot } from '../../errors.ts';
import { mkdtemp, rm } from '../../file-system.ts';
import { tmpdirForPrograms } from '../../paths.ts';
import type { CompilerChoice, MeasureProgress } from '../options.ts';
import { type Builder, findCompiler } from './compiler.ts';
import { buildInC, buildModule, type Built } from './kernels.ts';
import { prepareRivals, type ReadyRival } from './rivals.ts';

export interface Workshop {
  compilerName(): Promise<string>;
  /** Builds and tests a library of these kernels. `what` is how an error names them. */
  kernels(what: string, kernels: readonly CodeSpec[]): Promise<Built>;
  rivals(paths?: readonly string[]): Promise<ReadyRival[]>;
}

/**
 * Gives a measurement a workshop, and reports its compiling as progress at least once a second.
 * It looks for a compiler and makes a folder only if something has to be compiled.
 */
export async function inWorkshop<Result>(
  { lang = 'c', ...choice }: CompilerChoice,
  secondsLeft: number,
  { signal, progress }: JobContext<MeasureProgress<never>>,
  measure: (workshop: Workshop) => Promise<Result>,
): Promise<Result> {
  const builders: Partial<Record<Language, Builder>> = {};
  let folder: string | undefined;

  const builderOf = async (wanted: Language): Promise<Builder> => {
    if (builders[wanted]) return builders[wanted];
    needLibraries();
    const started = performance.now();
    const onWait = (): void => {
      const stepSeconds = Math.round((performance.now() - started) / 1000);
      progress({ fraction: 0, secondsLeft, step: 'Compiling', stepSeconds });
    };
    const compiler = await findCompiler(wanted, wanted === lang ? choice : {}, { signal, onWait });
    const parent = tmpdirForPrograms();
    const unwritable = cannot(`compile in ${parent}`, 'set TMPDIR to another folder');
    folder ??= await mkdtemp(join(parent, 'sha1scope-build-')).catch(unwritable);
    return (builders[wanted] = { ...compiler, signal, onWait, folder, coreObjects: new Map() });
  };

  try {
    return await measure({
      compilerName: async () => (await builderOf(lang)).name,
      kernels: async (what, kernels) =>
        lang === 'c'
          ? buildInC(await builderOf(lang), what, kernels.map(codeOf))
          : buildModule(await builderOf(lang), lang, kernels.map(codeOf)),
      rivals: (paths = []) => prepareRivals(paths, { builderOfC: () => builderOf('c'), signal }),
    });
  } finally {
    // A failure is ignored: Windows cannot delete a loaded library, and that must not lose the run.
    if (folder) await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }
}
