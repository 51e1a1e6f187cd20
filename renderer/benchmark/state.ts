import { z } from 'zod';
import { attempt, call, createTask, remembered, sentence } from '../api/index.ts';
import { notify, saveText } from '../kit/index.ts';
import { describeProgress, resultOf, useRivals } from '../measurement/index.ts';
import { refreshRuns, reportNoise, showView } from '../shell/index.ts';

export const useOptions = remembered('benchmark', {
  effort: z.enum(['quick', 'thorough']).catch('quick'),
  scale: z.enum(['absolute', 'relative']).catch('absolute'),
  /** The saved benchmark to show. If it is gone, the newest with a result is shown. */
  id: z.string().optional(),
});

export const benchmark = createTask('measure.bench', {
  label: 'Benchmarking',
  describe: describeProgress,
});

// Choosing another run clears the last benchmark's error, which would otherwise be shown above it.
useOptions.subscribe((now, before) => now.id !== before.id && benchmark.reset());

export async function runBenchmark(): Promise<void> {
  const { effort } = useOptions.getState();
  const saved = await benchmark.start({ effort, rivals: useRivals.getState().paths });
  if (!saved) return;
  const { id, run } = saved;
  if (resultOf(run)) useOptions.setState({ id });
  else notify('Stopped too early for a result, so any earlier one stays on show.', 'info');
  refreshRuns();
  reportNoise(run.noise);
  if (saved.notice) notify(sentence(saved.notice), 'warning');
}

export function showBenchmark(id: string): void {
  useOptions.setState({ id });
  showView('benchmark');
}

export function exportBenchmark(id: string, format: 'markdown' | 'csv'): Promise<void> {
  const fileName = `benchmark.${format === 'csv' ? 'csv' : 'md'}`;
  return attempt(async () => saveText(fileName, await call('measure.benchText', { id, format })));
}
