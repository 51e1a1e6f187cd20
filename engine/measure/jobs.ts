import { z } from 'zod';
import { inflaters } from '../../native/git.ts';
import { defineJob, type JobContext } from '../api/job.ts';
import { UserError } from '../errors.ts';
import { chooseKernel } from '../kernels.ts';
import { readPlan } from '../plan.ts';
import { benchCsv, benchMarkdown } from '../runs/bench-table.ts';
import { runsJobs } from '../runs/jobs.ts';
import type { Run } from '../runs/schema.ts';
import { loadRun, type SavedRun, saveRun } from '../runs/store.ts';
import { bench, BENCH_SECONDS } from './bench.ts';
import { listKernels } from './machine.ts';
import { benchOptions, type MeasureProgress, sweepOptions } from './options.ts';
import { findCompiler, HOW_TO_INSTALL } from './outside/compiler.ts';
import { installedRivals } from './outside/rivals.ts';
import { race, type RaceProgress } from './repository/race.ts';
import { alone } from './rounds.ts';
import { sweep, SWEEP_SECONDS } from './sweep.ts';

/** Wraps a measurement so that no other runs beside it, and so that its run is saved even if it is cancelled. */
function saved<Options, Result extends Run>(
  measure: (options: Options, context: JobContext<MeasureProgress<Result>>) => Promise<Result>,
) {
  return (...call: Parameters<typeof measure>): Promise<SavedRun<Result>> =>
    alone(async () => saveRun(await measure(...call)));
}

/** Finds this machine's C compiler, if it has one, and the rivals that are installed. */
async function findTools(_: object, { signal }: JobContext<never>) {
  const found = await findCompiler('c', {}, { signal }).catch(() => signal.throwIfAborted());
  return {
    compiler: found ? { command: found.command.join(' '), name: found.name } : null,
    install: HOW_TO_INSTALL,
    rivals: await installedRivals(),
  };
}

export const measureJobs = {
  'measure.kernels': defineJob(z.object({}), listKernels),
  'measure.useKernel': defineJob(
    z.object({ kernel: z.string().nullable(), many: z.boolean().optional() }),
    ({ kernel, many }) => {
      const notice = chooseKernel(kernel, many ? 'many' : 'one');
      return { ...listKernels(), notice };
    },
  ),
  'measure.tools': defineJob(z.object({}), findTools),
  'measure.seconds': defineJob(z.object({}), () => ({ tune: SWEEP_SECONDS, bench: BENCH_SECONDS })),
  'measure.tune': defineJob(sweepOptions, saved(sweep)),
  'measure.bench': defineJob(benchOptions, saved(bench)),
  'measure.benchText': defineJob(
    z.object({ id: z.string(), format: z.enum(['markdown', 'csv']) }),
    async ({ id, format }) => {
      const run = await loadRun(id);
      if (run.kind !== 'bench') throw new UserError(`${id} is a sweep; choose a benchmark`);
      return format === 'csv' ? benchCsv(run) : benchMarkdown(run);
    },
  ),
  'plan.read': defineJob(z.object({ path: z.string() }), ({ path }) => readPlan(path)),
  'repository.reader': defineJob(z.object({}), () => ({ inflater: inflaters()[0] })),
  'repository.race': defineJob(
    z.object({ path: z.string().min(1) }),
    ({ path }, { signal, progress }: JobContext<RaceProgress>) =>
      race(path, { signal, onProgress: progress }),
  ),
  ...runsJobs,
};
