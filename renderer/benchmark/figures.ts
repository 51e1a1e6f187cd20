/** A benchmark's rows as the charts and the table both read them. */
import type { BenchRun, Subject } from '../../engine/runs/schema.ts';
import { parseKernelId } from '../../solver/index.ts';
import { formatNumber, formatPercent } from '../kit/format.ts';
import { type SeriesStyle, seriesStyle } from '../kit/index.ts';
import { pairStyle, PLAIN_STYLE, rivalLabel, rivalStyle } from '../measurement/index.ts';

export function labelOf(subject: Subject): string {
  return subject.family === 'runtime' ? `${subject.name} †` : rivalLabel(subject);
}

const OTHER_COLOURS = 9;
const NO_FILTER_STYLE: SeriesStyle = { colour: 'var(--line-strong)', shape: 'circle' };

/** Kernels and rivals look as they do in Tune. Other hash functions have colours of their own. */
export function styleOf({ subjects }: BenchRun, subject: Subject): SeriesStyle {
  const { family, name } = subject;
  const index = subjects.filter((each) => each.family === family).indexOf(subject);
  const pair = family === 'kernel' && parseKernelId(name);
  if (pair) return pairStyle(pair);
  if (family === 'plain') return PLAIN_STYLE;
  if (family === 'rival') return rivalStyle(index);
  if (family !== 'runtime') return NO_FILTER_STYLE;
  return { ...seriesStyle(index), colour: `var(--other-${(index % OTHER_COLOURS) + 1})` };
}

export const SCALES = {
  absolute: {
    title: 'MiB/s by message size',
    label: 'Throughput (MiB/s)',
    value: 'mibPerSec',
    format: formatNumber,
    tickFormatter: formatNumber,
  },
  relative: {
    title: 'Share of plain SHA-1 by message size',
    label: 'Share of plain SHA-1',
    value: 'ofPlain',
    format: formatPercent,
    tickFormatter: (share: number) => formatPercent(share, 0),
  },
} as const;
