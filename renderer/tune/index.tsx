import type { ReactElement } from 'react';
import { View } from '../kit/index.ts';

export function TuneView(): ReactElement {
  return <View title="Tune">{null}</View>;
}
