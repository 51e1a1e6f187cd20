/** The sweep, and the run that the view shows: a live one, or a saved one. */
import { create } from 'zustand';
import type { Run } from '../../engine/runs/schema.ts';
import { call, createTask, type JobInput, refresh, sentence } from '../api/index.ts';
import { formatTimeLeft, notify } from '../kit/index.ts';
import { reportNoise, showView } from '../shell/index.ts';
import { specOf } from './points.ts';
import { select } from './selection.ts';
import { type Settings, useSettings } from './settings.ts';

const useFinished = create<{ run?: Run; restored: boolean }>(() => ({ restored: false }));

let selectionAtStart: Settings['selection'];

export const sweep = createTask('measure.tune', {
  label: 'Measuring',
  describe: ({ fraction, secondsLeft }) => ({ fraction, detail: formatTimeLeft(secondsLeft) }),
  onStart: () => (selectionAtStart = useSettings.getState().selection),
  onProgress: ({ run }) => reportNoise(run.noise),
});

/** The points of a running sweep, or else the last finished run. */
export function useRun(): Run | undefined {
  const live = sweep.useState(({ status, progress }) => status === 'running' && progress?.run);
  const finished = useFinished((state) => state.run);
  return live || finished;
}

/** False for the moment it takes to look for a saved run. */
export function useRestored(): boolean {
  return useFinished((state) => state.restored);
}

function keep(run: Run): void {
  useFinished.setState({ run, restored: true });
  useSettings.setState({ shownRun: run.createdAt });
}

export function sweepInput(
  settings: Pick<Settings, 'workload' | 'messageBytes' | 'path' | 'effort'>,
): JobInput<'measure.tune'> {
  const { workload: kind, messageBytes, path, effort } = settings;
  if (kind === 'path') return { effort, workload: { kind, path } };
  return { effort, workload: kind === 'random' ? { kind, messageBytes } : { kind } };
}

export async function measure(): Promise<void> {
  const result = await sweep.start(sweepInput(useSettings.getState()));
  if (!result) return;
  const { run, notice } = result;
  keep(run);
  refresh('runs.list');
  reportNoise(run.noise);
  // Someone who moved the slider meanwhile is looking at that kernel; it is not taken from them.
  if (useSettings.getState().selection === selectionAtStart) select(specOf(run.recommended.kernel));
  if (notice) notify(sentence(notice), 'warning');
}

/** Shows Tune and sweeps on this file or repository. */
export function tuneOn(path: string): void {
  useSettings.setState({ workload: 'path', path });
  showView('tune');
  void measure();
}

/** Shows a saved run in Tune. */
export function showRun(run: Run): void {
  keep(run);
  select(specOf(run.recommended.kernel));
  showView('tune');
}

async function findLastRun(): Promise<Run | undefined> {
  const { runs } = await call('runs.list', {});
  const last =
    runs.find(({ createdAt }) => createdAt === useSettings.getState().shownRun) ??
    runs.find(({ kind, thisMachine }) => kind === 'tune' && thisMachine);
  return last && call('runs.load', { id: last.id });
}

/** Brings back the run that was on show when the app closed, or this machine's newest. */
export async function restoreRun(): Promise<void> {
  if (useFinished.getState().restored) return;
  // The Runs view is the one that names a file that cannot be read.
  const saved = await findLastRun().catch(() => undefined);
  useFinished.setState(({ run }) => ({ run: run ?? saved, restored: true }));
}
