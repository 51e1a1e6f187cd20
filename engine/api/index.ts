/** The one typed API that the desktop app and `serve` both expose. */
import type { z } from 'zod';
import { exportJobs } from '../export/jobs.ts';
import { labJobs } from '../lab/jobs.ts';
import { measureJobs } from '../measure/jobs.ts';
import { repositoryJobs } from '../repository/jobs.ts';
import { shellJobs } from '../shell/jobs.ts';
import type { JobContext } from './job.ts';

export const jobs = {
  ...shellJobs,
  ...measureJobs,
  ...repositoryJobs,
  ...labJobs,
  ...exportJobs,
};

type Jobs = typeof jobs;
export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = z.input<Jobs[Name]['input']>;
export type JobResult<Name extends JobName> = Awaited<ReturnType<Jobs[Name]['run']>>;
export type JobProgress<Name extends JobName> =
  Parameters<Jobs[Name]['run']>[1] extends JobContext<infer Progress> ? Progress : never;
