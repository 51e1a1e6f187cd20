/** What the view does to saved runs. None of these rejects: a failure becomes a message. */
import { z } from 'zod';
import { attempt, call, type JobResult, remembered } from '../api/index.ts';
import { showBenchmark } from '../benchmark/state.ts';
import { counted, fileNameOf } from '../kit/format.ts';
import { notify, saveText } from '../kit/index.ts';
import { pickPaths, refreshRuns } from '../shell/index.ts';
import { showRun } from '../tune/shown.ts';

export type ListedRun = JobResult<'runs.list'>['runs'][number];

export const useOptions = remembered('runs', {
  /** The ids of the ticked runs, in the order they were ticked. The first with a result is the baseline for the others. */
  selected: z.array(z.string()).catch([]),
  pair: z.string().optional(),
});

export function select(runs: { id: string }[], on: boolean): void {
  const ids = runs.map(({ id }) => id);
  useOptions.setState(({ selected }) => ({
    selected: on ? [...new Set([...selected, ...ids])] : selected.filter((id) => !ids.includes(id)),
  }));
}

const OUTCOMES: Record<JobResult<'runs.import'>['outcome'], (count: number) => string> = {
  added: (count) => `Imported ${counted(count, 'run')}.`,
  repaired: (count) => `Replaced ${counted(count, 'damaged run')} with a sound copy.`,
  present: (count) => `${counted(count, 'run was', 'runs were')} here already.`,
};

/** Imports runs and selects them, since the user imports a run in order to compare it. */
export async function importRuns(paths: string[]): Promise<void> {
  const imported: JobResult<'runs.import'>[] = [];
  for (const path of paths) {
    await attempt(async () => {
      imported.push(await call('runs.import', { path }));
      return imported.at(-1);
    });
  }
  if (imported.length === 0) return;
  select(imported, true);
  refreshRuns();
  const sentences = Object.entries(OUTCOMES).flatMap(([outcome, describe]) => {
    const count = imported.filter((each) => each.outcome === outcome).length;
    return count > 0 ? describe(count) : [];
  });
  const changed = imported.some(({ outcome }) => outcome !== 'present');
  notify(sentences.join(' '), changed ? 'good' : 'info');
}

export async function chooseRunsToImport(): Promise<void> {
  await importRuns(await pickPaths({ title: 'Import runs', kind: 'files' }));
}

export async function deleteRun(id: string): Promise<void> {
  await attempt(async () => {
    await call('runs.delete', { id });
    select([{ id }], false);
  });
  refreshRuns();
}

/** Saves a run as a file. The file's name includes the run's id, which has its time and kind and is unique. */
export function exportRun(id: string, name: string): void {
  const fileName = `${fileNameOf(name)}-${id}.json`;
  void attempt(async () => saveText(fileName, await call('runs.export', { id })));
}

export function openRun(id: string): void {
  void attempt(async () => {
    const run = await call('runs.load', { id });
    if (run.kind === 'bench') showBenchmark(id);
    else await showRun({ id, run });
  });
}
