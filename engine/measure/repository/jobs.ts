import { z } from 'zod';
import { inflaters } from '../../../native/git.ts';
import { defineJob, type JobContext } from '../../api/job.ts';
import { race, type RaceProgress } from './race.ts';

export const raceJobs = {
  'repository.reader': defineJob(z.object({}), () => ({ inflater: inflaters()[0] })),
  'repository.race': defineJob(
    z.object({ path: z.string().min(1) }),
    ({ path }, { signal, progress }: JobContext<RaceProgress>) =>
      race(path, { signal, onProgress: progress }),
  ),
};
