/** Everything that one measurement needs from outside the app, for as long as it runs. */
import { join } from 'node:path';
import { needLibraries } from '../../../native/timing.ts';
import type { KernelRecipe } from '../../../solver/index.ts';
import { describeError, UserError } from '../../errors.ts';
import { mkdtemp, rm } from '../../file-system.ts';
import { tmpdirForPrograms } from '../../paths.ts';
import type { CompilerChoice } from '../options.ts';
import { Builder, findCompiler } from './compiler.ts';
import { type Built, kernelBuilder } from './kernels.ts';
import { prepareRival, type ReadyRival } from './rivals.ts';

interface Tools {
  readonly builder: Builder;
  readonly folder: string;
  readonly buildKernels: ReturnType<typeof kernelBuilder>;
}

/** It looks for a compiler and makes a folder only if something has to be compiled. */
export class Workshop {
  readonly #choice: CompilerChoice;
  readonly #signal: AbortSignal;
  readonly #onCompiling: (seconds: number) => void;
  #tools: Tools | undefined;

  /** `onCompiling` hears how long that has taken, at least once a second. */
  constructor(choice: CompilerChoice, signal: AbortSignal, onCompiling: (seconds: number) => void) {
    this.#choice = choice;
    this.#signal = signal;
    this.#onCompiling = onCompiling;
  }

  async compilerName(): Promise<string> {
    return (await this.#open()).builder.compiler.name;
  }

  /** `what` is how an error names them. */
  async kernels(what: string, kernels: readonly KernelRecipe[]): Promise<Built> {
    return (await this.#open()).buildKernels(what, kernels);
  }

  /** Two of one base name are told apart by a number. */
  async rivals(paths: readonly string[] = []): Promise<ReadyRival[]> {
    const ready: ReadyRival[] = [];
    const seen: string[] = [];
    for (const path of new Set(paths)) {
      const rival = await prepareRival(path, () => this.#open(), this.#signal);
      if (ready.some(({ library }) => library === rival.library)) continue;
      seen.push(rival.name);
      const count = seen.filter((name) => name === rival.name).length;
      ready.push(count === 1 ? rival : { ...rival, name: `${rival.name} (${count})` });
    }
    return ready;
  }

  /** Never throws: Windows cannot delete a loaded library, and that must not cost the run. */
  async close(): Promise<void> {
    if (!this.#tools) return;
    await rm(this.#tools.folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
  }

  async #open(): Promise<Tools> {
    if (this.#tools) return this.#tools;
    needLibraries();
    const started = performance.now();
    const onWait = (): void => this.#onCompiling(Math.round((performance.now() - started) / 1000));
    const watch = { signal: this.#signal, onWait };
    const compiler = await findCompiler(this.#choice, watch);
    const parent = tmpdirForPrograms();
    const folder = await mkdtemp(join(parent, 'sha1scope-build-')).catch((error: unknown) => {
      const cause = describeError(error);
      throw new UserError(`cannot compile in ${parent}: ${cause}; set TMPDIR to another folder`);
    });
    const builder = new Builder(compiler, folder, watch);
    const buildKernels = kernelBuilder(builder, folder, watch);
    return (this.#tools = { builder, folder, buildKernels });
  }
}
