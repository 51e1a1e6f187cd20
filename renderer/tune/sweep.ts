/** The sweep, and the run that the view shows: a live one, or a saved one. */
import { create } from 'zustand';
import type { Run } from '../../engine/runs/schema.ts';
import { call, createTask, type JobInput, refresh, sentence } from '../api/index.ts';
import { formatTimeLeft, notify } from '../kit/index.ts';
import { reportNoise, showView } from '../shell/index.ts';
import { specOf } from './points.ts';
import { select } from './selection.ts';
import { type Settings, useSettings } from './settings.ts';

/**
 * After each round the parts of the view are drawn one after another, and not while a control is
 * being moved. Otherwise they would hold up the slider.
 */
const PARTS = ['text', 'survival', 'throughput', 'tail'] as const;
type Part = (typeof PARTS)[number];
const PAUSE_MS = 60;
const AT_REST_MS = 250;

const useRuns = create<{ finished?: Run; live: Partial<Record<Part, Run>>; restored: boolean }>(
  () => ({ live: {}, restored: false }),
);

let selectionAtStart: Settings['selection'];
let drawing = false;
let touchedAt = 0;
useSettings.subscribe(() => (touchedAt = performance.now()));

function pause(): Promise<void> {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve, PAUSE_MS)));
}

async function drawProgress(): Promise<void> {
  if (drawing) return;
  drawing = true;
  for (const part of PARTS) {
    while (performance.now() - touchedAt < AT_REST_MS) await pause();
    const { status, progress } = sweep.useState.getState();
    if (status !== 'running') break;
    useRuns.setState(({ live }) => ({ live: { ...live, [part]: progress?.run } }));
    await pause();
  }
  drawing = false;
}

export const sweep = createTask('measure.tune', {
  label: 'Measuring',
  describe: ({ fraction, secondsLeft }) => ({ fraction, detail: formatTimeLeft(secondsLeft) }),
  onStart: () => (selectionAtStart = useSettings.getState().selection),
  onProgress({ run }) {
    reportNoise(run.noise);
    void drawProgress();
  },
});

/** The points of a running sweep, or else the last finished run. */
export function useRun(part: Part = 'text'): Run | undefined {
  return useRuns(({ live, finished }) => live[part] ?? finished);
}

export function useMeasuring(): boolean {
  return sweep.useState(({ status }) => status === 'running');
}

/** False for the moment it takes to look for a saved run. */
export function useRestored(): boolean {
  return useRuns((state) => state.restored);
}

function keep(run: Run): void {
  useRuns.setState({ finished: run, restored: true });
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
  if (sweep.useState.getState().status !== 'running') useRuns.setState({ live: {} });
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
  if (useRuns.getState().restored) return;
  // The Runs view is the one that names a file that cannot be read.
  const saved = await findLastRun().catch(() => undefined);
  useRuns.setState(({ finished }) => ({ finished: finished ?? saved, restored: true }));
}
