/** The raw timings in the order they were taken, where drift and outliers show. */
import { Timer } from 'lucide-react';
import { memo, type ReactElement, useDeferredValue } from 'react';
import { CartesianGrid, Line, LineChart, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import type { KernelSpec } from '../../../solver/index.ts';
import {
  CHART_MARGIN,
  ChartFrame,
  EmptyState,
  formatSpeed,
  GRID,
  lineProps,
  plural,
  shownNumber,
  TOOLTIP,
  TooltipCard,
} from '../../kit/index.ts';
import { aboutRun, pairStyle, PLAIN_STYLE, specOf } from '../../measurement/index.ts';
import { countAxis, fitsAbove, speedAxis } from '../charts/scales.ts';
import { pointOf } from '../points.ts';
import { canRun } from '../selection.ts';
import { useRun } from '../shown.ts';

const TITLE = 'Samples in run order';

/** Past this many, marks would merge, and the samples are drawn as a thin line. */
const MOST_MARKS = 80;

const SamplesChart = memo(function SamplesChart(props: { point: Point; run: Run }): ReactElement {
  const { point, run } = props;
  const rows = point.samples.map((speed, index) => ({ sample: index + 1, speed }));
  const { colour, shape } = pairStyle(specOf(point.kernel));
  const style = { colour, shape: rows.length > MOST_MARKS ? undefined : shape };
  const medians = [
    { label: 'Median', value: point.mibPerSec, colour, dash: undefined },
    { label: 'Plain SHA-1’s median', value: run.plain.mibPerSec, ...PLAIN_STYLE },
  ].filter(({ value }) => fitsAbove(point.mibPerSec, value));
  return (
    <ChartFrame
      title={TITLE}
      fileName={`samples-${point.kernel}`}
      about={{ Kernel: point.kernel, ...aboutRun(run) }}
      csv={() => [
        ['sample', 'mib_per_sec'],
        ...rows.map(({ sample, speed }) => [sample, shownNumber(speed)]),
      ]}
      legend={[{ label: plural(rows.length, 'sample'), ...style }, ...medians]}
    >
      <LineChart data={rows} margin={CHART_MARGIN} aria-label={TITLE}>
        <CartesianGrid {...GRID} />
        <XAxis {...countAxis('Sample number', rows.length, 5)} dataKey="sample" />
        <YAxis {...speedAxis([...point.samples, ...medians.map(({ value }) => value)])} />
        <Tooltip
          {...TOOLTIP}
          content={({ label, payload: [item] }) => (
            <TooltipCard
              title={`Sample ${label}`}
              rows={[['Throughput', formatSpeed(Number(item?.value))]]}
            />
          )}
        />
        <Line {...lineProps(style, 2.25)} strokeWidth={0.75} dataKey="speed" />
        {medians.map(({ label, value, colour: stroke, dash }) => (
          <ReferenceLine key={label} y={value} stroke={stroke} strokeDasharray={dash} />
        ))}
      </LineChart>
    </ChartFrame>
  );
});

export function Samples({ spec }: { spec: KernelSpec }): ReactElement {
  const run = useRun();
  const point = pointOf(run, useDeferredValue(spec));
  if (run?.machine.simulated) {
    return (
      <EmptyState icon={Timer} title="A simulated run has no samples">
        It gives the same figure every time.
      </EmptyState>
    );
  }
  if (run && point) return <SamplesChart point={point} run={run} />;
  const remedy = run
    ? 'This run did not time it. “Time this kernel” adds it.'
    : 'Measure this CPU first.';
  return (
    <EmptyState icon={Timer} title="No samples of this kernel">
      {canRun(spec) ? remedy : 'This CPU cannot run it.'}
    </EmptyState>
  );
}
