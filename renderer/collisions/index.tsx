import type { ReactElement } from 'react';
import { View } from '../kit/index.ts';

/** The shell calls this with the files dropped on this view. */
export function openFiles(_paths: string[]): void {}

export function CollisionsView(): ReactElement {
  return <View title="Collisions">{null}</View>;
}
