/** A benchmark as text: for the terminal, for a Markdown page and for a spreadsheet. */
import { stringify } from 'csv-stringify/sync';
import type { BenchRun, Row } from '../runs/schema.ts';
import { describeSize } from './messages.ts';

export interface BenchTable {
  readonly title: string;
  readonly header: string[];
  readonly rows: string[][];
}

export const CALL_OVERHEAD_NOTE =
  "† From the runtime's crypto: each message also pays for a call from JavaScript, which weighs most on small ones.";

function table(run: BenchRun, title: string, format: (row: Row) => string): BenchTable {
  const sizes = [...new Set(run.rows.map((row) => row.size))].sort((a, b) => a - b);
  const rows = run.subjects.map(({ name, available, resistsLengthExtension }) => {
    const own = run.rows.filter((row) => row.name === name);
    const cells = sizes.map((size) => {
      const row = own.find((each) => each.size === size);
      return row ? format(row) : '-';
    });
    const mark = own.some((row) => row.callOverhead) ? ' †' : '';
    return [name + (available ? mark : ' (unavailable)'), ...cells, resistsLengthExtension];
  });
  return { title, header: ['Hash', ...sizes.map(describeSize), 'Resists length extension'], rows };
}

export function benchTables(run: BenchRun): BenchTable[] {
  return [
    table(run, 'MiB/s by message size', (row) => row.mibPerSec.toFixed(row.mibPerSec < 10 ? 1 : 0)),
    table(run, "Share of plain SHA-1's speed", (row) => row.ofPlain.toFixed(2)),
  ];
}

export function benchMarkdown(run: BenchRun): string {
  // An imported run's text is anyone's, and Markdown renders HTML.
  const literal = (text: string): string =>
    text.replaceAll(/[\\`*_[\]<>|&#]/g, '\\$&').replaceAll(/\s+/g, ' ');
  const line = (cells: string[]): string => `| ${cells.map(literal).join(' | ')} |`;
  const tables = benchTables(run).flatMap(({ title, header, rows }) => {
    const alignment = header.map((_, column) => (column === 0 ? '---' : '--:'));
    return [`### ${title}`, [header, alignment, ...rows].map(line).join('\n')];
  });
  const { cpu, compiler, runtime } = run.machine;
  const source = `Medians measured by sha1scope ${run.productVersion} on ${cpu}, with ${compiler} and ${runtime}.`;
  const notes = [CALL_OVERHEAD_NOTE, source, ...run.warnings].map(literal);
  return `${[...tables, ...notes].join('\n\n')}\n`;
}

export function benchCsv({ subjects, rows }: BenchRun): string {
  const records = subjects.flatMap(({ name, available, resistsLengthExtension }): object[] => {
    const subject = { name, available, resistsLengthExtension };
    if (!available) return [subject];
    return rows
      .filter((row) => row.name === name)
      .map((row) => ({ ...subject, ...row, low: row.interval[0], high: row.interval[1] }));
  });
  const figures = ['size', 'mibPerSec', 'low', 'high', 'ofPlain'];
  return stringify(records, {
    header: true,
    columns: ['name', ...figures, 'callOverhead', 'available', 'resistsLengthExtension'],
    cast: { boolean: String },
    escape_formulas: true,
  });
}
