import { z } from 'zod';
import { defineJob, type JobContext } from '../api/job.ts';
import { type DigestProgress, listDigests } from '../checksums/digest-list.ts';
import { blockJobs, paced } from './block-jobs.ts';
import { lessonPage } from './lesson.ts';

export const labJobs = {
  ...blockJobs,
  'lab.lesson': defineJob(z.object({}), lessonPage),
  'lab.digests': defineJob(
    z.object({ paths: z.array(z.string().min(1)).min(1), copies: z.boolean().optional() }),
    ({ paths, copies }, context: JobContext<DigestProgress>) =>
      listDigests(paths, paced(context), copies),
  ),
};
