import type { ReactElement } from 'react';
import { View } from '../kit/index.ts';

/** The shell calls this with a dropped repository, pack or bundle. */
export function openRepository(_path: string): void {}

export function RepositoryView(): ReactElement {
  return <View title="Repository">{null}</View>;
}
