import { z } from 'zod';
import type { BenchRun } from '../../engine/runs/schema.ts';
import { createTask, remembered } from '../api/index.ts';
import { notify } from '../kit/index.ts';
import { announceRun, describeProgress, resultOf, useRivals } from '../measurement/index.ts';
import { showView } from '../shell/index.ts';

/** `id` is missing while the run is still being measured. */
export type Shown = { run: BenchRun; id: string | undefined };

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
  if (resultOf(saved.run)) useOptions.setState({ id: saved.id });
  else notify('Stopped too early for a result, so any earlier one stays on show.', 'info');
  announceRun(saved);
}

export function showBenchmark(id: string): void {
  useOptions.setState({ id });
  showView('benchmark');
}
