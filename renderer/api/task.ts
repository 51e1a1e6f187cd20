/**
 * Jobs that time something or fill the CPU. Only one runs at a time, since two would spoil each
 * other's figures. A task lives outside any component, so it goes on while another view is shown.
 */
import { create } from 'zustand';
import type { JobInput, JobName, JobProgress, JobResult } from '../../engine/api/index.ts';
import { call, errorText } from './call.ts';

interface TaskState<Name extends JobName> {
  /** A cancelled task has a result if its job had something to keep. */
  status: 'idle' | 'running' | 'done' | 'cancelled' | 'failed';
  input?: JobInput<Name>;
  progress?: JobProgress<Name>;
  result?: JobResult<Name>;
  error?: string;
}

/** What the status bar says of a running task. */
interface TaskProgress {
  fraction?: number;
  detail?: string;
}

interface TaskOptions<Name extends JobName> {
  /** Such as "Verifying". */
  label: string;
  describe?: (progress: JobProgress<Name>) => TaskProgress;
  /** Called when the job really starts, which the user may have declined. */
  onStart?: (input: JobInput<Name>) => void;
  /** Called with every progress update. The store keeps only the last one. */
  onProgress?: (progress: JobProgress<Name>) => void;
}

interface Running extends TaskProgress {
  label: string;
  stopping: boolean;
  controller: AbortController;
}

export const useRunningTask = create<{
  running?: Running;
  /** Whether dropped files are on their way to the server. */
  sending?: boolean;
  /** A task that waits for the user to say whether it may stop the running one. */
  waiting?: { label: string; answer: (stopTheOther: boolean) => void };
}>(() => ({}));

function updateRunning(change: Partial<Running>): void {
  useRunningTask.setState(({ running }) => ({ running: running && { ...running, ...change } }));
}

export function cancelRunningTask(): void {
  useRunningTask.getState().running?.controller.abort();
  updateRunning({ stopping: true });
}

/** Resolves once the CPU is free, or with false if the user keeps the running task. */
function waitForTurn(label: string): Promise<boolean> {
  useRunningTask.getState().waiting?.answer(false);
  return new Promise((resolve) => {
    const settle = (mayStart: boolean): void => {
      unsubscribe();
      useRunningTask.setState({ waiting: undefined });
      resolve(mayStart);
    };
    const unsubscribe = useRunningTask.subscribe(({ running }) => running ?? settle(true));
    const answer = (stop: boolean): void => (stop ? cancelRunningTask() : settle(false));
    useRunningTask.setState({ waiting: { label, answer } });
  });
}

export function createTask<Name extends JobName>(
  name: Name,
  { label, describe, onStart, onProgress }: TaskOptions<Name>,
) {
  const useState = create<TaskState<Name>>(() => ({ status: 'idle' }));

  function report(progress: JobProgress<Name>): void {
    useState.setState({ progress });
    onProgress?.(progress);
    if (describe) updateRunning(describe(progress));
  }

  /** Runs the job and never rejects. Undefined if it failed, was cancelled with no result, or was never started. */
  async function start(input: JobInput<Name>): Promise<JobResult<Name> | undefined> {
    // A second start with the same input, as from a double click or a held key, is ignored.
    const { status, input: current } = useState.getState();
    const goesOn = status === 'running' && !useRunningTask.getState().running?.stopping;
    if (goesOn && JSON.stringify(current) === JSON.stringify(input)) return undefined;
    while (useRunningTask.getState().running) {
      if (!(await waitForTurn(label))) return undefined;
      // The stopped task's caller deals with its result before the new task begins.
      await new Promise((resolve) => setTimeout(resolve));
    }
    const controller = new AbortController();
    const { signal } = controller;
    useRunningTask.setState({ running: { label, stopping: false, controller } });
    useState.setState({ status: 'running', input }, true);
    try {
      onStart?.(input);
      const result = await call(name, input, { signal, onProgress: report, exclusive: true });
      useState.setState({ status: signal.aborted ? 'cancelled' : 'done', result });
      return result;
    } catch (error) {
      if (signal.aborted) useState.setState({ status: 'cancelled' });
      else useState.setState({ status: 'failed', error: errorText(error) });
      return undefined;
    } finally {
      useRunningTask.setState({ running: undefined });
    }
  }

  function cancel(): void {
    if (useState.getState().status === 'running') cancelRunningTask();
  }

  /** Forgets the result or the error, unless the task is running. */
  function reset(): void {
    const { status, input } = useState.getState();
    if (status !== 'running') useState.setState({ status: 'idle', input }, true);
  }

  return { useState, start, cancel, reset };
}
