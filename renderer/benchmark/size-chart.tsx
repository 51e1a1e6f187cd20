import type { ReactElement } from 'react';
import type { BenchRun, Subject } from '../../engine/runs/schema.ts';
import { formatBytes, LinesChart, xAxis, yAxis } from '../kit/index.ts';
import { aboutRun } from '../measurement/index.ts';
import { labelOf, rowAt, SCALES, sizesOf, styleOf } from './figures.ts';
import { useOptions } from './state.ts';

/** Some of a benchmark's subjects by message size, with plain SHA-1 for reference. */
export function SizeChart(props: {
  title: string;
  fileName: string;
  run: BenchRun;
  caption: string;
  shows: (subject: Subject) => boolean;
}): ReactElement {
  const { title, run } = props;
  const { axis, value, format, tick } = SCALES[useOptions(({ scale }) => scale)];
  const sizes = sizesOf(run);
  const series = run.subjects
    .filter((subject) => subject.available && (subject.family === 'plain' || props.shows(subject)))
    .map((subject) => ({
      label: labelOf(subject),
      style: styleOf(run, subject),
      at: (size: number): number | undefined => {
        const row = rowAt(run, subject, size);
        return row && value(row);
      },
    }));
  return (
    <LinesChart
      title={title}
      fileName={props.fileName}
      caption={props.caption}
      about={{ Figures: axis, ...aboutRun(run), Workload: 'random data' }}
      series={series}
      x={{
        values: sizes,
        name: 'Message size (bytes)',
        title: (size) => `${formatBytes(size)} messages: ${axis}`,
        axis: {
          ...xAxis('Message size (log scale)'),
          scale: 'log',
          ticks: sizes,
          tickFormatter: formatBytes,
          padding: { left: 8, right: 8 },
        },
      }}
      y={{
        format,
        axis: { ...yAxis(axis), tickFormatter: tick, tickCount: 6, niceTicks: 'snap125' },
      }}
    />
  );
}
