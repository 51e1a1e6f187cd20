/** What the view does to saved runs. None of these rejects: a failure becomes a message. */
import { z } from 'zod';
import { attempt, call, type JobResult, remembered } from '../api/index.ts';
import { showBenchmark } from '../benchmark/state.ts';
import { fileNameOf, notify, plural, saveText } from '../kit/index.ts';
import { pickPaths, refreshRuns } from '../shell/index.ts';
import { showRun } from '../tune/shown.ts';

export type ListedRun = JobResult<'runs.list'>['runs'][number];

export const useOptions = remembered('runs', {
  /** The ids of the ticked runs, in the order they were ticked. The first with a result is the baseline for the others. */
  selected: z.array(z.string()).catch([]),
  pair: z.string().optional(),
});

export function select(ids: readonly string[], on: boolean): void {
  useOptions.setState(({ selected }) => ({
    selected: on ? [...new Set([...selected, ...ids])] : selected.filter((id) => !ids.includes(id)),
  }));
}

const OUTCOMES: Record<JobResult<'runs.import'>['outcome'], (count: number) => string> = {
  added: (count) => `Imported ${plural(count, 'run')}.`,
  repaired: (count) => `Replaced ${plural(count, 'damaged run')} with a sound copy.`,
  present: (count) => `${plural(count, 'run was', 'runs were')} here already.`,
};

/** Imports runs and selects them, since the user imports a run in order to compare it. */
export async function importRuns(paths: string[]): Promise<void> {
  const imported: Pick<JobResult<'runs.import'>, 'id' | 'outcome'>[] = [];
  for (const path of paths) {
    await attempt(async () => {
      const { id, outcome, notice } = await call('runs.import', { path });
      imported.push({ id, outcome });
      return { notice };
    });
  }
  if (imported.length === 0) return;
  select(
    imported.map(({ id }) => id),
    true,
  );
  refreshRuns();
  const sentences = Object.entries(OUTCOMES).flatMap(([outcome, describe]) => {
    const count = imported.filter((each) => each.outcome === outcome).length;
    return count > 0 ? describe(count) : [];
  });
  notify(
    sentences.join(' '),
    imported.every(({ outcome }) => outcome === 'present') ? 'info' : 'good',
  );
}

export async function chooseRunsToImport(): Promise<void> {
  await importRuns(await pickPaths({ title: 'Import runs', kind: 'files' }));
}

export async function deleteRun(id: string): Promise<void> {
  await attempt(async () => {
    await call('runs.delete', { id });
    select([id], false);
  });
  refreshRuns();
}

/** Saves a run as a file. The file's name includes the run's id, which has its time and kind and is unique. */
export async function exportRun({ id, name }: ListedRun): Promise<void> {
  const fileName = `${fileNameOf(name)}-${id}.json`;
  await attempt(async () => saveText(fileName, await call('runs.export', { id })));
}

export async function openRun(id: string): Promise<void> {
  await attempt(async () => {
    const run = await call('runs.load', { id });
    if (run.kind === 'bench') showBenchmark(id);
    else await showRun({ id, run });
  });
}
