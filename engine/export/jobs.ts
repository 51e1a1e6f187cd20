import { z } from 'zod';
import { defineJob } from '../api/job.ts';
import { exportLibrary } from './export.ts';

export const exportJobs = {
  'export.write': defineJob(
    z.object({
      kernel: z.string().optional(),
      plan: z.unknown().optional(),
      single: z.boolean().optional(),
      simulatedOn: z.string().max(200).optional(),
      directory: z.string(),
    }),
    exportLibrary,
  ),
};
