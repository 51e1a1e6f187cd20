import type { Run } from '../../engine/runs/schema.ts';
import { showView } from '../shell/index.ts';

export async function measure(): Promise<void> {}

/** Shows Tune and sweeps on this file or repository. */
export function tuneOn(_path: string): void {
  showView('tune');
}

/** Shows a saved run in Tune. */
export function showRun(_run: Run): void {
  showView('tune');
}
