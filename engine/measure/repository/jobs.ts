import { z } from 'zod';
import { inflaters } from '../../../native/git.ts';
import { defineJob, type JobContext } from '../../api/job.ts';
import { settingsSchema } from '../../repository/options-schema.ts';
import { compareKernels, type ComparisonProgress } from './compare.ts';
import { installedGit, raceGit, type RaceProgress } from './race.ts';

const request = settingsSchema.extend({ path: z.string().min(1) });

export const raceJobs = {
  'repository.reader': defineJob(z.object({}), async () => ({
    inflater: inflaters()[0],
    git: await installedGit(),
  })),
  'repository.raceGit': defineJob(
    request,
    ({ path, ...options }, { signal, progress }: JobContext<RaceProgress>) =>
      raceGit(path, { ...options, signal, onProgress: progress }),
  ),
  'repository.compareKernels': defineJob(
    request,
    ({ path, ...options }, { signal, progress }: JobContext<ComparisonProgress>) =>
      compareKernels(path, { ...options, signal, onProgress: progress }),
  ),
};
