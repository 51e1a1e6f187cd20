import type { ReactElement } from 'react';
import { pairId } from '../../solver/kernel-id.ts';
import {
  choicesOf,
  formatPercent,
  LinesChart,
  Select,
  seriesStyle,
  xAxis,
  yAxis,
} from '../kit/index.ts';
import { cpuOf, specOf } from '../measurement/index.ts';
import { useOptions } from './actions.ts';
import type { Compared } from './verdicts.tsx';

/** One pair's curve from every run. */
export function OverlayChart(props: Compared): ReactElement {
  const { curves, runs } = props.comparison;
  const kernels = [...new Set(curves.flatMap(Object.keys))].map(specOf);
  const pairs = [...new Set(kernels.map(pairId))].sort();
  const wanted = useOptions((options) => options.pair);
  const pair =
    pairs.find((each) => each === wanted) ?? runs[0]?.recommended?.split('@')[0] ?? pairs[0] ?? '';
  const budgets = kernels
    .filter((kernel) => pairId(kernel) === pair)
    .map((kernel) => kernel.budget)
    .sort((a, b) => a - b);
  const all = curves.map((curve, index) => ({
    label: props.labels[index]!,
    style: seriesStyle(index),
    at: (budget: number): number | undefined => curve[`${pair}@${budget}`],
  }));
  const series = all.filter(({ at }) => budgets.some(at));
  const absent = all.filter((each) => !series.includes(each)).map(({ label }) => label);
  const about = Object.fromEntries(
    runs.map((run, index) => [
      `Run ${index + 1}`,
      [run.workload, cpuOf(run), run.compiler, ...(run.cancelled ? ['stopped early'] : [])].join(
        ', ',
      ),
    ]),
  );
  return (
    <LinesChart
      title="Share of each machine’s plain SHA-1"
      fileName="runs"
      className="runs-overlay"
      caption={
        absent.length > 0
          ? `Not drawn, since ${pair} was not timed there: ${absent.join('; ')}`
          : undefined
      }
      about={about}
      series={series}
      x={{
        values: budgets,
        name: `Budget of ${pair}`,
        title: (budget) => `${pair}@${budget}`,
        axis: { ...xAxis(`Budget of ${pair} (groups)`), tickCount: 9, allowDecimals: false },
      }}
      y={{
        format: formatPercent,
        axis: {
          ...yAxis('Share of plain SHA-1 (%)'),
          domain: ['auto', 'auto'],
          tickFormatter: (share: number) => formatPercent(share, 0),
        },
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
