import type { JobResult } from '../api/index.ts';

export type ListedRun = JobResult<'runs.list'>['runs'][number];
export type Comparison = JobResult<'runs.compare'>;
