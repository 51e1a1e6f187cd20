/** The raw timings in the order they were taken, where drift and outliers show. */
import { Timer } from 'lucide-react';
import { memo, type ReactElement, useDeferredValue } from 'react';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import { counted, formatNumber } from '../../kit/format.ts';
import { EmptyState, LinesChart } from '../../kit/index.ts';
import { aboutRun, pairStyle, PLAIN_STYLE, pointOf, specOf } from '../../measurement/index.ts';
import { countAxis, fitsAbove, speedAxis } from '../charts/scales.ts';
import { canRun } from '../kernels.ts';
import { useSelected } from '../shown.ts';

/** Past this many, marks would merge, and the samples are drawn as a line alone. */
const MOST_MARKS = 80;

const SamplesChart = memo(function SamplesChart({ point, run }: { point: Point; run: Run }) {
  const { kernel, samples, mibPerSec } = point;
  const { colour, shape } = pairStyle(specOf(kernel));
  const style = { colour, shape: samples.length > MOST_MARKS ? undefined : shape };
  const levels = [
    { label: 'Median', value: mibPerSec, style: { colour: 'var(--ink)' } },
    { label: 'Plain', value: run.plain.mibPerSec, style: PLAIN_STYLE },
  ].filter(({ value }) => fitsAbove(mibPerSec, value));
  const values = samples.map((_, at) => at + 1);
  const x = countAxis('Sample number', 0, samples.length, 4);
  return (
    <LinesChart
      title="Samples in run order"
      fileName={`samples-${kernel}`}
      caption={counted(samples.length, 'sample')}
      about={{ Kernel: kernel, ...aboutRun(run) }}
      series={[{ label: 'MiB/s', style, at: (sample) => samples[sample - 1] }]}
      levels={levels}
      x={{ ...x, values, name: 'sample', title: (sample) => `Sample ${sample}` }}
      y={{ ...speedAxis([...samples, ...levels.map(({ value }) => value)]), format: formatNumber }}
      markSize={2.25}
    />
  );
});

export function Samples(): ReactElement {
  const { run, spec } = useSelected();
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
