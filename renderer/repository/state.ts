import { z } from 'zod';
import { createTask, isCopy, remembered } from '../api/index.ts';
import { formatTimeLeft } from '../kit/index.ts';

const options = z.object({
  contents: z.boolean(),
  /** The last one that was chosen. A dropped file's copy is not restored. */
  path: z
    .string()
    .refine((path) => !isCopy(path))
    .optional()
    .catch(undefined),
});

export const useOptions = remembered('repository', options, { contents: false });

const describe = ({ fraction, secondsLeft }: { fraction: number; secondsLeft?: number }) => ({
  fraction,
  detail: secondsLeft === undefined ? undefined : formatTimeLeft(secondsLeft),
});

export const comparison = createTask('repository.compareKernels', {
  label: 'Comparing kernels',
  describe,
});

export const race = createTask('repository.raceGit', {
  label: 'Racing git',
  describe: ({ step }) => ({ detail: step }),
});

/** Timings belong to the repository whose report is shown. */
export function clearTimings(): void {
  comparison.useState.setState({ status: 'idle' }, true);
  race.useState.setState({ status: 'idle' }, true);
}

export const verification = createTask('repository.verify', {
  label: 'Verifying',
  describe,
  onStart: ({ path }) => {
    useOptions.setState({ path });
    clearTimings();
  },
});

export function verifyPath(path: string): void {
  void verification.start({ path, contents: useOptions.getState().contents });
}
