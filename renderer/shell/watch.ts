/** Keeps every view in step with the data folder, which the command line changes too. */
import { call, onRevival } from '../api/call.ts';
import { refresh } from '../api/query.ts';
import { loadMachine } from './machine.ts';

function watch(): void {
  const onProgress = (change: 'runs' | 'kernels'): void =>
    change === 'runs' ? refreshRuns() : void loadMachine();
  // The watch job fails only when the engine dies, which the banner reports.
  call('runs.watch', {}, { onProgress }).catch(() => undefined);
}

export function refreshRuns(): void {
  for (const job of ['runs.list', 'runs.load', 'runs.compare'] as const) refresh(job);
}

export function watchDataFolder(): void {
  watch();
  onRevival(watch);
}
