/** What the view does to saved runs. None of these rejects: a failure becomes a message. */
import { z } from 'zod';
import { call, errorText, refresh, remembered, sentence } from '../api/index.ts';
import { showBenchmark } from '../benchmark/state.ts';
import { notify, plural, saveText } from '../kit/index.ts';
import { pickPaths } from '../shell/index.ts';
import { showRun } from '../tune/sweep.ts';

export const useOptions = remembered(
  'runs',
  z.object({
    /** Ids, in the order they were ticked. The first is what the others are judged against. */
    selected: z.array(z.string()),
    pair: z.string().optional(),
  }),
  { selected: [] },
);

export function select(ids: readonly string[], on: boolean): void {
  useOptions.setState(({ selected }) => ({
    selected: on ? [...new Set([...selected, ...ids])] : selected.filter((id) => !ids.includes(id)),
  }));
}

async function attempt(action: () => Promise<{ notice?: string } | void>): Promise<void> {
  try {
    const notice = (await action())?.notice;
    if (notice) notify(sentence(notice), 'warning');
  } catch (error) {
    notify(errorText(error), 'bad');
  }
}

/** Selects what it imports, since that is what the user came to compare. */
export async function importRuns(paths: string[]): Promise<void> {
  const ids = new Set<string>();
  for (const path of paths) {
    await attempt(async () => {
      const saved = await call('runs.import', { path });
      ids.add(saved.id);
      return saved;
    });
  }
  if (ids.size === 0) return;
  select([...ids], true);
  refresh('runs.list');
  notify(`Imported ${plural(ids.size, 'run')}.`, 'good');
}

export async function chooseRunsToImport(): Promise<void> {
  await importRuns(await pickPaths({ title: 'Import runs', kind: 'files' }));
}

export async function renameRun(id: string, name: string): Promise<void> {
  await attempt(() => call('runs.rename', { id, name }));
  refresh('runs.compare');
  refresh('runs.list');
}

export async function deleteRun(id: string): Promise<void> {
  await attempt(async () => {
    await call('runs.delete', { id });
    select([id], false);
  });
  refresh('runs.list');
}

export async function exportRun(id: string): Promise<void> {
  await attempt(async () => saveText(`${id}.json`, await call('runs.export', { id })));
}

export async function openRun(id: string): Promise<void> {
  await attempt(async () => {
    const run = await call('runs.load', { id });
    if (run.kind === 'bench') showBenchmark(id);
    else showRun(run);
  });
}
