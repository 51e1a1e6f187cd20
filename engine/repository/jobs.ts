import { z } from 'zod';
import { defineJob, type JobContext } from '../api/job.ts';
import { settingsSchema } from './options-schema.ts';
import { repair } from './repair/repair.ts';
import { type ServerProgress, verify, verifyAll, type VerifyProgress } from './verify.ts';

const request = settingsSchema.extend({ path: z.string().min(1) });
const paths = z.array(z.string().min(1)).optional();
const requestForMany = settingsSchema
  .extend({ folders: paths, paths })
  .refine((given) => given.folders?.length || given.paths?.length, 'name a folder or a path');

export const repositoryJobs = {
  'repository.verify': defineJob(
    request,
    ({ path, ...options }, { signal, progress }: JobContext<VerifyProgress>) =>
      verify(path, { ...options, signal, onProgress: progress }),
  ),
  'repository.verifyAll': defineJob(
    requestForMany,
    ({ folders, paths, ...options }, { signal, progress }: JobContext<ServerProgress>) =>
      verifyAll({ folders, paths }, { ...options, signal, onProgress: progress }),
  ),
  'repository.repair': defineJob(
    z.object({
      paths: paths.unwrap().min(1),
      from: paths,
      dryRun: z.boolean(),
      giveUp: z.boolean().optional(),
      takeRefs: z.boolean().optional(),
    }),
    ({ paths, ...options }, { signal, progress }: JobContext<ServerProgress>) =>
      repair(paths, { ...options, signal, onProgress: progress }),
  ),
};
