import type { ReactElement } from 'react';
import { View } from '../kit/index.ts';

export function BenchmarkView(): ReactElement {
  return <View title="Benchmark">{null}</View>;
}
