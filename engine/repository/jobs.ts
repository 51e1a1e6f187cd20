import { z } from 'zod';
import { inflaters } from '../../native/git.ts';
import { defineJob, type JobContext } from '../api/job.ts';
import { compareKernels, type ComparisonProgress } from './compare.ts';
import { settingsSchema } from './options-schema.ts';
import { installedGit, raceGit, type RaceProgress } from './race.ts';
import { type ServerProgress, verifyAll } from './server/verify-all.ts';
import { verify, type VerifyProgress } from './verify.ts';

const request = settingsSchema.extend({ path: z.string().min(1) });
const paths = z.array(z.string().min(1)).optional();

export const repositoryJobs = {
  'repository.reader': defineJob(z.object({}), async () => ({
    inflater: inflaters()[0],
    git: await installedGit(),
  })),
  'repository.verify': defineJob(
    request,
    ({ path, ...options }, { signal, progress }: JobContext<VerifyProgress>) =>
      verify(path, { ...options, signal, onProgress: progress }),
  ),
  'repository.verifyAll': defineJob(
    settingsSchema
      .extend({ folders: paths, paths })
      .refine(
        ({ folders = [], paths = [] }) => folders.length + paths.length > 0,
        'name a folder or a path',
      ),
    ({ folders, paths, ...options }, { signal, progress }: JobContext<ServerProgress>) =>
      verifyAll({ folders, paths }, { ...options, signal, onProgress: progress }),
  ),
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
