export type { JobInput, JobResult } from '../../engine/api/index.ts';
export { attempt } from './attempt.ts';
export { call, errorText, sentence } from './call.ts';
export { asDropped, isCopy } from './copies.ts';
export { onRefresh, refresh, useQuery } from './query.ts';
export { remembered } from './remembered.ts';
export { createTask, useRunningTask } from './task.ts';
