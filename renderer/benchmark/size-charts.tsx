/** A benchmark's subjects by message size, in charts that each have plain SHA-1 for reference. */
import type { ReactElement } from 'react';
import type { BenchRun, Subject } from '../../engine/runs/schema.ts';
import { formatBytes } from '../kit/format.ts';
import { LinesChart } from '../kit/index.ts';
import { aboutRun, rowAt, sizesOf } from '../measurement/index.ts';
import { labelOf, SCALES, styleOf } from './figures.ts';
import { useOptions } from './state.ts';

const ONE = {
  title: 'One message at a time',
  caption: 'As in hashing a file. All but plain SHA-1 detect attacks, unless marked.',
  fileName: 'detection-by-size',
  shows: ({ family, many }: Subject) => family !== 'runtime' && !many,
};
const MANY = {
  title: 'Many messages at once',
  caption: 'On ragged lengths. Plain SHA-1 and rivals take them in turn.',
  fileName: 'many-by-size',
  shows: ({ family, many }: Subject) => family === 'rival' || many,
};
const OTHERS = {
  title: 'Hash functions that could replace it',
  caption: '† From the runtime’s crypto, with a call from JavaScript for each message.',
  fileName: 'replacements-by-size',
  shows: ({ family }: Subject) => family === 'runtime',
};

export function SizeCharts({ run }: { run: BenchRun }): ReactElement[] {
  const { label, value, format, tickFormatter } = SCALES[useOptions(({ scale }) => scale)];
  const sizes = sizesOf(run);
  const seriesOf = (subject: Subject) => ({
    label: labelOf(subject),
    style: styleOf(run, subject),
    at: (size: number) => rowAt(run, subject, size)?.[value],
  });
  const available = run.subjects.filter((subject) => subject.available);
  const charts = available.some(({ many }) => many) ? [ONE, MANY, OTHERS] : [ONE, OTHERS];
  return charts.map(({ shows, ...chart }) => (
    <LinesChart
      key={chart.title}
      {...chart}
      about={{ Figures: label, ...aboutRun(run), Workload: 'random data' }}
      series={available.filter((each) => each.family === 'plain' || shows(each)).map(seriesOf)}
      x={{
        label: 'Message size (log scale)',
        values: sizes,
        name: 'Message size (bytes)',
        title: (size) => `${formatBytes(size)} messages: ${label}`,
        scale: 'log',
        ticks: sizes,
        tickFormatter: formatBytes,
        padding: { left: 8, right: 8 },
      }}
      y={{ label, format, tickFormatter, tickCount: 6, niceTicks: 'snap125' }}
    />
  ));
}
