import { z } from 'zod';
import { create } from 'zustand';
import { attempt, call, createTask, isCopy, type JobResult, remembered } from '../api/index.ts';
import { describeProgress } from '../measurement/index.ts';

export const useOptions = remembered('repository', {
  contents: z.boolean().catch(false),
  /** The path that was last chosen. A dropped file's copy is not restored. */
  path: z
    .string()
    .refine((path) => !isCopy(path))
    .optional()
    .catch(undefined),
});

export const race = createTask('repository.race', {
  label: 'Racing',
  describe: ({ timing }) => ({ detail: timing }),
});

/** The row of the table of repositories whose report is shown. */
export const useOpened = create<{ path?: string | undefined }>(() => ({}));

export const verification = createTask('repository.verify', {
  label: 'Verifying',
  describe: describeProgress,
  onStart: ({ path }) => {
    useOptions.setState({ path });
    survey.reset();
    race.reset();
  },
});

/** The task that verifies many repositories at once. */
export const survey = createTask('repository.verifyAll', {
  label: 'Verifying',
  describe: describeProgress,
  onStart: ({ folders = [], paths = [] }) => {
    useOptions.setState({ path: folders.length + paths.length === 1 ? folders[0] : undefined });
    useOpened.setState({ path: undefined });
    verification.reset();
    race.reset();
  },
});

/** Verifies what was found. One repository gets a report, and several, or a folder of them, get a table. */
export async function verifyFound(found: JobResult<'shell.classify'>): Promise<void> {
  const { contents } = useOptions.getState();
  const pathsOf = (some: typeof found): string[] => [...new Set(some.map(({ path }) => path))];
  const searched = found.filter(({ repositories = 'none' }) => repositories !== 'none');
  const folders = pathsOf(searched);
  const paths = pathsOf(found).filter((path) => !folders.includes(path));
  if (folders.length > 0 || paths.length > 1) await survey.start({ folders, paths, contents });
  else if (paths[0] !== undefined) await verification.start({ path: paths[0], contents });
}

export const openRepositories = (paths: string[]): Promise<void> =>
  attempt(async () => verifyFound(await call('shell.classify', { paths })));

/** Verifies the last paths again, with the options as they are now. */
export function verifyAgain(): void {
  const { path, contents } = useOptions.getState();
  const { status, input } = survey.useState.getState();
  if (status !== 'idle') void survey.start({ ...input, contents });
  else if (path !== undefined) void openRepositories([path]);
}
