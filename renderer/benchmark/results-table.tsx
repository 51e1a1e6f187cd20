import { Download } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import type { Subject } from '../../engine/runs/schema.ts';
import { attempt, call } from '../api/index.ts';
import { formatBytes } from '../kit/format.ts';
import {
  Badge,
  Button,
  GLOSSARY,
  numeric,
  Panel,
  saveText,
  Swatch,
  Table,
  Term,
} from '../kit/index.ts';
import { cpuOf, intervalText, rowAt, sizesOf } from '../measurement/index.ts';
import { labelOf, SCALES, styleOf } from './figures.ts';
import { type Shown, useOptions } from './state.ts';

const LENGTH_EXTENSION =
  'Given only the digest of a secret message, working out the digest of that message with more appended. It works where the digest is the hash’s whole state. SHA-224 holds back just 32 bits of it.';

const MEANINGS: Partial<Record<Subject['family'], string>> = {
  plain: GLOSSARY.plain,
  'no-filter':
    'Detection with the filter switched off, so that every block is recompressed for all 32 DVs. It shows what the filter saves.',
};

const EXPORTS = [
  { format: 'markdown', label: 'Markdown', file: 'benchmark.md' },
  { format: 'csv', label: 'CSV', file: 'benchmark.csv' },
] as const;

function nameOf(subject: Subject): ReactNode {
  const meaning = MEANINGS[subject.family];
  if (meaning) return <Term meaning={meaning}>{subject.name}</Term>;
  return subject.available ? labelOf(subject) : `${subject.name} (unavailable)`;
}

export function ResultsTable({ id, run }: Shown): ReactElement {
  const { title, value, format } = SCALES[useOptions(({ scale }) => scale)];
  const hash = (subject: Subject): ReactNode => (
    <>
      <Swatch series={styleOf(run, subject)} label={nameOf(subject)} />
      {subject.many && <Badge>many</Badge>}
      {subject.family === 'rival' && <Badge>rival</Badge>}
    </>
  );
  const figureAt = (size: number) => (subject: Subject) => {
    const row = rowAt(run, subject, size);
    if (!row) return <span className="muted">–</span>;
    const interval = `95% interval: ${intervalText(row)}${row.interval ? ' MiB/s' : ''}`;
    const figure = format(row[value]);
    return (
      <span title={interval}>{row.interval ? figure : <i className="muted">{figure}</i>}</span>
    );
  };
  const resists = <Term meaning={LENGTH_EXTENSION}>Resists length extension</Term>;
  const columns = [
    { header: 'Hash', className: 'benchmark-name nowrap', cell: hash },
    ...sizesOf(run).map((size) => numeric(formatBytes(size), figureAt(size))),
    numeric(resists, (subject: Subject) => subject.resistsLengthExtension),
  ];
  const exports = EXPORTS.map(({ format, label, file }) => {
    const save = async () => saveText(file, await call('measure.benchText', { id: id!, format }));
    return (
      <Button
        key={format}
        variant="quiet"
        icon={Download}
        disabled={!id}
        onClick={() => void attempt(save)}
      >
        Export {label}
      </Button>
    );
  });
  return (
    <Panel title={title} actions={exports}>
      <Table label="Benchmark results" columns={columns} rows={run.subjects} />
      <p className="muted small">
        Each <Term meaning={GLOSSARY.kernel}>kernel</Term> has the budget that measured best on{' '}
        {cpuOf(run.machine)}, for {run.workload.description}. † From the crypto of{' '}
        {run.machine.runtime}: each message also pays for a call from JavaScript, which weighs most
        on small ones.
        {run.rows.some(({ interval }) => !interval) &&
          ' Figures in italics have too few samples for an interval.'}
        {run.subjects.some((subject) => !subject.available) &&
          ' That runtime lacks the unavailable functions; “sha1scope bench” under Node has them.'}
      </p>
    </Panel>
  );
}
