import type { ReactElement } from 'react';
import { pairId } from '../../solver/kernel-id.ts';
import { formatPercent } from '../kit/format.ts';
import { choicesOf, LinesChart, Select, seriesStyle } from '../kit/index.ts';
import { cpuOf, specOf } from '../measurement/index.ts';
import { useOptions } from './actions.ts';
import type { Compared } from './verdicts.tsx';

/** One pair's curve from every run. */
export function OverlayChart({ curves, runs, labels }: Compared): ReactElement {
  const kernels = [...new Set(curves.flatMap(Object.keys))].map(specOf);
  const pairs = [...new Set(kernels.map(pairId))].sort();
  const wanted = useOptions((options) => options.pair);
  const usual = runs[0]?.recommended?.split('@')[0] ?? pairs[0] ?? '';
  const pair = pairs.find((each) => each === wanted) ?? usual;
  const budgets = kernels.flatMap((kernel) => (pairId(kernel) === pair ? kernel.budget : []));
  const all = curves.map((curve, index) => ({
    label: labels[index]!,
    style: seriesStyle(index),
    at: (budget: number): number | undefined => curve[`${pair}@${budget}`],
  }));
  const series = all.filter(({ at }) => budgets.some(at));
  const absent = all.flatMap((each) => (series.includes(each) ? [] : each.label)).join('; ');
  const about = runs.map((run, index) => {
    const source = `${run.workload}, ${cpuOf(run)}, ${run.compiler}`;
    return [`Run ${index + 1}`, run.cancelled ? `${source}, stopped early` : source] as const;
  });
  return (
    <LinesChart
      title="Share of each machine’s plain SHA-1"
      fileName="runs"
      className="runs-overlay"
      caption={absent && `Not drawn, since ${pair} was not timed there: ${absent}`}
      about={Object.fromEntries(about)}
      series={series}
      x={{
        label: `Budget of ${pair} (groups)`,
        values: budgets.sort((a, b) => a - b),
        name: `Budget of ${pair}`,
        title: (budget) => `${pair}@${budget}`,
        tickCount: 9,
        allowDecimals: false,
      }}
      y={{
        label: 'Share of plain SHA-1 (%)',
        format: formatPercent,
        domain: ['auto', 'auto'],
        tickFormatter: (share: number) => formatPercent(share, 0),
      }}
      actions={
        <Select
          label="Compression and ISA"
          hideLabel
          value={pair}
          choices={choicesOf(pairs)}
          onChange={(pair) => useOptions.setState({ pair })}
        />
      }
    />
  );
}
