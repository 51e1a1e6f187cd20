import { z } from 'zod';
import { call, createTask, errorText, refresh, remembered, sentence } from '../api/index.ts';
import { formatTimeLeft, notify, saveText } from '../kit/index.ts';
import { reportNoise, showView } from '../shell/index.ts';

const options = z.object({
  effort: z.enum(['quick', 'thorough']),
  scale: z.enum(['absolute', 'relative']),
  /** The saved benchmark to show. If it is gone, the newest is shown. */
  id: z.string().optional(),
});

export type Scale = z.output<typeof options>['scale'];

export const useOptions = remembered('benchmark', options, { effort: 'quick', scale: 'absolute' });

export const benchmark = createTask('measure.bench', {
  label: 'Benchmarking',
  describe: ({ fraction, secondsLeft }) => ({ fraction, detail: formatTimeLeft(secondsLeft) }),
});

export async function runBenchmark(): Promise<void> {
  const saved = await benchmark.start({ effort: useOptions.getState().effort });
  if (!saved) return;
  useOptions.setState({ id: saved.id });
  refresh('runs.list');
  reportNoise(saved.run.noise);
  if (saved.notice) notify(sentence(saved.notice), 'warning');
}

export function showBenchmark(id: string): void {
  useOptions.setState({ id });
  showView('benchmark');
}

export function exportBenchmark(id: string, format: 'markdown' | 'csv'): void {
  call('measure.benchText', { id, format }).then(
    (text) => saveText(`benchmark.${format === 'csv' ? 'csv' : 'md'}`, text),
    (error: unknown) => notify(errorText(error), 'bad'),
  );
}
