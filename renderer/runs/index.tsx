import type { ReactElement } from 'react';
import { View } from '../kit/index.ts';

/** The shell calls this with dropped runs. */
export function importRuns(_paths: string[]): void {}

export function RunsView(): ReactElement {
  return <View title="Runs">{null}</View>;
}
