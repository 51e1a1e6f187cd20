import { defineJob } from '../api/job.ts';
import { exportLibrary, exportOptions } from './export.ts';

export const exportJobs = { 'export.write': defineJob(exportOptions, exportLibrary) };
