import type { ReactElement } from 'react';
import { CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from 'recharts';
import type { BenchRun, Subject } from '../../engine/runs/schema.ts';
import {
  CHART_MARGIN,
  ChartFrame,
  formatBytes,
  formatNumber,
  GRID,
  lineProps,
  seriesStyle,
  Swatch,
  TOOLTIP,
  TooltipCard,
  xAxis,
  yAxis,
} from '../kit/index.ts';
import { labelOf, rowAt, SCALES, sizesOf } from './figures.ts';
import type { Scale } from './state.ts';

const PLAIN_STYLE = { colour: 'var(--ink)', dash: '5 3' };

/** Some of a benchmark's subjects by message size, with plain SHA-1 for reference. */
export function SizeChart(props: {
  title: string;
  fileName: string;
  run: BenchRun;
  families: readonly Subject['family'][];
  scale: Scale;
}): ReactElement {
  const { title, run } = props;
  const { axis, value, format } = SCALES[props.scale];
  const sizes = sizesOf(run);
  const series = run.subjects
    .filter(({ family, available }) => available && ['plain', ...props.families].includes(family))
    .map((subject, index) => ({
      label: labelOf(run, subject),
      style: subject.family === 'plain' ? PLAIN_STYLE : seriesStyle(index - 1),
      at: (size: number): number | undefined => {
        const row = rowAt(run, subject, size);
        return row && value(row);
      },
    }));
  const tooltip = (size: number): ReactElement => (
    <TooltipCard
      title={`${formatBytes(size)} messages: ${axis}`}
      rows={series.flatMap(({ label, style, at }) => {
        const figure = at(size);
        const name = (
          <>
            <Swatch series={style} /> {label}
          </>
        );
        return figure === undefined ? [] : [[name, format(figure)] as const];
      })}
    />
  );
  return (
    <ChartFrame
      title={title}
      fileName={props.fileName}
      legend={series.map(({ label, style }) => ({ label, ...style }))}
      csv={() => [
        ['Message size (bytes)', ...series.map(({ label }) => `${label}: ${axis}`)],
        ...sizes.map((size) => [size, ...series.map(({ at }) => at(size))]),
      ]}
    >
      <LineChart data={sizes.map((size) => ({ size }))} margin={CHART_MARGIN} aria-label={title}>
        <CartesianGrid {...GRID} />
        <XAxis
          {...xAxis('Message size (bytes, log scale)')}
          dataKey="size"
          type="number"
          scale="log"
          domain={['dataMin', 'dataMax']}
          ticks={sizes}
          tickFormatter={formatBytes}
          padding={{ left: 8, right: 8 }}
        />
        <YAxis {...yAxis(axis)} tickFormatter={formatNumber} />
        <Tooltip {...TOOLTIP} content={({ active, label }) => active && tooltip(Number(label))} />
        {series.map(({ label, style, at }, index) => (
          <Line
            key={index}
            {...lineProps(style)}
            name={label}
            dataKey={({ size }: { size: number }) => at(size)}
          />
        ))}
      </LineChart>
    </ChartFrame>
  );
}
