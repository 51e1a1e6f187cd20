import type { ReactElement } from 'react';
import { View } from '../kit/index.ts';

/** The shell calls this with dropped files and folders that no other view takes. */
export function listDigests(_paths: string[]): void {}

export function DigestsView(): ReactElement {
  return <View title="Digests">{null}</View>;
}
