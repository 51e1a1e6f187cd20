import { z } from 'zod';
import { LANGUAGES } from '../../solver/index.ts';
import { defineJob } from '../api/job.ts';
import { exportLibrary } from './export.ts';

export const exportJobs = {
  'export.write': defineJob(
    z.object({
      lang: z.enum(LANGUAGES).optional(),
      kernel: z.string().optional(),
      plan: z.unknown().optional(),
      single: z.boolean().optional(),
      simulatedOn: z.string().max(200).optional(),
      directory: z.string(),
    }),
    exportLibrary,
  ),
};
