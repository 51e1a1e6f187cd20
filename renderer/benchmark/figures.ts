/** A benchmark's rows as the charts and the table both read them. */
import type { BenchRun, Row, Subject } from '../../engine/runs/schema.ts';
import { formatNumber, formatPercent } from '../kit/index.ts';
import type { Scale } from './state.ts';

export function sizesOf({ rows }: BenchRun): number[] {
  return [...new Set(rows.map((row) => row.size))].sort((a, b) => a - b);
}

export function rowAt({ rows }: BenchRun, { name }: Subject, size: number): Row | undefined {
  return rows.find((row) => row.name === name && row.size === size);
}

export function labelOf({ rows }: BenchRun, { name }: Subject): string {
  return rows.some((row) => row.name === name && row.callOverhead) ? `${name} †` : name;
}

interface ScaleOfRows {
  title: string;
  axis: string;
  value: (row: Row) => number;
  format: (value: number) => string;
}

export const SCALES: Record<Scale, ScaleOfRows> = {
  absolute: {
    title: 'MiB/s by message size',
    axis: 'Throughput (MiB/s)',
    value: (row) => row.mibPerSec,
    format: formatNumber,
  },
  relative: {
    title: 'Share of plain SHA-1 by message size',
    axis: 'Share of plain SHA-1 (%)',
    value: (row) => row.ofPlain * 100,
    format: (value) => formatPercent(value / 100),
  },
};
