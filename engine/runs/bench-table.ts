/** A benchmark as text: for the terminal, for a Markdown page and for a spreadsheet. */
import { stringify } from 'csv-stringify/sync';
import { markdownText } from '../text-table.ts';
import { figure, formatBytes, formatPercent } from './meaning/figures.ts';
import { caveatsOf, cpuOf, rivalLabel, rowAt, sizesOf } from './meaning/index.ts';
import type { BenchRun, Row } from './schema.ts';

const MANY_NOTE =
  '‡ Many messages at once, of ragged lengths from half the size to one and a half times it.';
const CALL_OVERHEAD_NOTE =
  "† From the runtime's crypto: each message also pays for a call from JavaScript, which weighs most on small ones.";

function table(run: BenchRun, title: string, format: (row: Row) => string) {
  const sizes = sizesOf(run);
  const rows = run.subjects.map((subject) => {
    const own = sizes.map((size) => rowAt(run, subject, size));
    const mark = own.some((row) => row?.callOverhead) ? ' †' : subject.many ? ' ‡' : '';
    const label = rivalLabel(subject) + (subject.available ? mark : ' (unavailable)');
    return [label, ...own.map((row) => (row ? format(row) : '-')), subject.resistsLengthExtension];
  });
  return { title, header: ['Hash', ...sizes.map(formatBytes), 'Resists length extension'], rows };
}

export function benchTables(run: BenchRun) {
  return [
    table(run, 'MiB/s by message size', (row) => figure(row.mibPerSec)),
    table(run, "Share of plain SHA-1's speed", (row) => formatPercent(row.ofPlain)),
  ];
}

/** What the tables need beside them to stand alone. */
export function benchNotes(run: BenchRun): string[] {
  const { compiler, runtime } = run.machine;
  return [
    ...(run.subjects.some(({ many }) => many) ? [MANY_NOTE] : []),
    CALL_OVERHEAD_NOTE,
    `Medians on random data, measured by sha1scope ${run.productVersion} on ${cpuOf(run.machine)}, with ${compiler} and ${runtime}${run.cancelled ? ', and stopped early' : ''}.`,
  ];
}

export function benchMarkdown(run: BenchRun): string {
  const line = (cells: string[]): string => `| ${cells.map(markdownText).join(' | ')} |`;
  const tables = benchTables(run).flatMap(({ title, header, rows }) => {
    const alignment = header.map((_, column) => (column === 0 ? '---' : '--:'));
    return [`### ${title}`, [header, alignment, ...rows].map(line).join('\n')];
  });
  const notes = [...benchNotes(run), ...caveatsOf(run)].map(markdownText);
  return `${[...tables, ...notes].join('\n\n')}\n`;
}

/** Each row carries its source, so that rows of several machines can go into one sheet. */
export function benchCsv(run: BenchRun): string {
  const cpu = cpuOf(run.machine);
  const { compiler } = run.machine;
  const source = { workload: 'random data', cpu, compiler, stoppedEarly: run.cancelled };
  const records = run.subjects.flatMap((subject): object[] => {
    const detects = /kernel|no-filter/.test(subject.family);
    const facts = { many: false, detects, ...subject, ...source };
    if (!subject.available) return [facts];
    return run.rows
      .filter((row) => row.name === subject.name)
      .map((row) => ({ ...facts, ...row, low: row.interval?.[0], high: row.interval?.[1] }));
  });
  const figures = ['size', 'mibPerSec', 'low', 'high', 'ofPlain'];
  const traits = ['callOverhead', 'available', 'resistsLengthExtension', 'many'];
  const asInTable = (value: number, { column }: { column?: string | number }): string =>
    column === 'ofPlain' ? value.toFixed(3) : figure(value);
  return stringify(records, {
    header: true,
    columns: ['name', ...figures, ...traits, ...Object.keys(source), 'detects'],
    cast: { boolean: String, number: asInTable },
    escape_formulas: true,
  });
}
