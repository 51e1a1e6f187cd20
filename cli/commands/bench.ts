import { type Command, Option } from 'commander';
import { BENCH_SECONDS } from '../../engine/measure/bench.ts';
import { measureJobs } from '../../engine/measure/jobs.ts';
import { benchCsv, benchMarkdown, benchNotes, benchTables } from '../../engine/runs/bench-table.ts';
import type { BenchRun } from '../../engine/runs/schema.ts';
import { addFlags, type CommonFlags, measureAndReport } from '../measurement.ts';
import { printable } from '../output.ts';
import { formatTable } from '../table.ts';

function benchText(run: BenchRun): string {
  const tables = benchTables(run).map(
    ({ title, header, rows }) => `${title}\n${formatTable(header, rows)}`,
  );
  return [...tables, ...benchNotes(run).map(printable), `Noise: ${run.noise.level}.\n`].join('\n');
}

const FORMATS = { text: benchText, markdown: benchMarkdown, csv: benchCsv };

export const EXAMPLES = [
  'sha1scope bench --quick',
  'sha1scope bench --rival libcrypto.so.3 --format markdown > bench.md',
];

export function define(command: Command): void {
  addFlags(command, BENCH_SECONDS.quick)
    .description('time the best kernels, plain SHA-1, SHA-2 and SHA-3 by message size')
    .addOption(
      new Option('--format <FORMAT>', 'how to print the table')
        .choices(Object.keys(FORMATS))
        .default('text')
        .conflicts('json'),
    )
    .action((flags: CommonFlags & { format: keyof typeof FORMATS }) =>
      measureAndReport(flags, measureJobs['measure.bench'].run, FORMATS[flags.format]),
    );
}
