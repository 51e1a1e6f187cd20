/** Everything that one measurement needs from outside the app, for as long as it runs. */
import { join } from 'node:path';
import { needLibraries } from '../../../native/timing.ts';
import type { CodeSpec } from '../../../solver/emit/code.ts';
import type { Language } from '../../../solver/index.ts';
import type { JobContext } from '../../api/job.ts';
import { describeError, UserError } from '../../errors.ts';
import { mkdtemp, rm } from '../../file-system.ts';
import { tmpdirForPrograms } from '../../paths.ts';
import type { CompilerChoice, MeasureProgress } from '../options.ts';
import { Builder, findCompiler } from './compiler.ts';
import { type Built, kernelBuilder } from './kernels.ts';
import { buildModule, findToolchain } from './modules.ts';
import { prepareRival, type ReadyRival } from './rivals.ts';

/** Builds kernels and rivals. It looks for a compiler and makes a folder only if something has to be compiled. */
export class Workshop {
  readonly #choice: CompilerChoice;
  readonly #signal: AbortSignal;
  readonly #onCompiling: (seconds: number) => void;
  readonly #lang: Language;
  readonly #builders = new Map<Language, Builder>();
  #buildInC: ReturnType<typeof kernelBuilder> | undefined;
  #folder: string | undefined;

  /** `onCompiling` is called at least once a second with the time spent compiling. */
  constructor(choice: CompilerChoice, signal: AbortSignal, onCompiling: (seconds: number) => void) {
    this.#choice = choice;
    this.#lang = choice.lang ?? 'c';
    this.#signal = signal;
    this.#onCompiling = onCompiling;
  }

  async compilerName(): Promise<string> {
    return (await this.#builder(this.#lang)).compiler.name;
  }

  /** `what` is how an error names them. */
  async kernels(what: string, kernels: readonly CodeSpec[]): Promise<Built> {
    const builder = await this.#builder(this.#lang);
    if (this.#lang !== 'c') return buildModule(this.#lang, kernels, builder);
    return (this.#buildInC ??= kernelBuilder(builder))(what, kernels);
  }

  /** Prepares the rivals. Two with the same base name are told apart by a number. */
  async rivals(paths: readonly string[] = []): Promise<ReadyRival[]> {
    const ready: ReadyRival[] = [];
    const seen: string[] = [];
    for (const path of new Set(paths)) {
      const rival = await prepareRival(path, () => this.#builder('c'), this.#signal);
      if (ready.some(({ library }) => library === rival.library)) continue;
      seen.push(rival.name);
      const count = seen.filter((name) => name === rival.name).length;
      ready.push(count === 1 ? rival : { ...rival, name: `${rival.name} (${count})` });
    }
    return ready;
  }

  /** Removes the folder, and ignores a failure: Windows cannot delete a loaded library, and that must not lose the run. */
  async close(): Promise<void> {
    if (!this.#folder) return;
    await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }

  async #builder(lang: Language): Promise<Builder> {
    if (this.#builders.has(lang)) return this.#builders.get(lang)!;
    needLibraries();
    const started = performance.now();
    const onWait = (): void => this.#onCompiling(Math.round((performance.now() - started) / 1000));
    const watch = { signal: this.#signal, onWait };
    const choice = lang === this.#lang ? this.#choice : {};
    const compiler = await (lang === 'c'
      ? findCompiler(choice, watch)
      : findToolchain(lang, choice, watch));
    const parent = tmpdirForPrograms();
    this.#folder ??= await mkdtemp(join(parent, 'sha1scope-build-')).catch((error: unknown) => {
      const cause = describeError(error);
      throw new UserError(`cannot compile in ${parent}: ${cause}; set TMPDIR to another folder`);
    });
    const builder = new Builder(compiler, this.#folder, watch);
    this.#builders.set(lang, builder);
    return builder;
  }
}

/** Gives a measurement a workshop, reports its compiling as progress, and closes it afterwards. */
export function inWorkshop<Result>(
  choice: CompilerChoice,
  secondsLeft: number,
  { signal, progress }: JobContext<MeasureProgress<never>>,
  measure: (workshop: Workshop) => Promise<Result>,
): Promise<Result> {
  const workshop = new Workshop(choice, signal, (stepSeconds) =>
    progress({ fraction: 0, secondsLeft, step: 'Compiling', stepSeconds }),
  );
  return measure(workshop).finally(() => workshop.close());
}
