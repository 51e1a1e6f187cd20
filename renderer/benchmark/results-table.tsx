import type { ReactElement, ReactNode } from 'react';
import type { BenchRun, Subject } from '../../engine/runs/schema.ts';
import {
  Badge,
  type Column,
  formatBytes,
  GLOSSARY,
  numeric,
  Panel,
  Swatch,
  Table,
  Term,
} from '../kit/index.ts';
import { cpuOf, intervalText } from '../measurement/index.ts';
import { labelOf, rowAt, SCALES, sizesOf, styleOf } from './figures.ts';
import { useOptions } from './state.ts';

const LENGTH_EXTENSION =
  'Given only the digest of a secret message, working out the digest of that message with more appended. It works where the digest is the hash’s whole state. SHA-224 holds back just 32 bits of it.';

const MEANINGS: Partial<Record<Subject['family'], string>> = {
  plain: GLOSSARY.plain,
  'no-filter':
    'Detection with the filter switched off, so that every block is recompressed for all 32 DVs. It shows what the filter saves.',
};

export function ResultsTable(props: { run: BenchRun; actions: ReactNode }): ReactElement {
  const { run } = props;
  const { title, value, format } = SCALES[useOptions(({ scale }) => scale)];
  const name = (subject: Subject): ReactNode => {
    const meaning = MEANINGS[subject.family];
    if (meaning) return <Term meaning={meaning}>{subject.name}</Term>;
    return subject.available ? labelOf(subject) : `${subject.name} (unavailable)`;
  };
  const figure = (subject: Subject, size: number): ReactNode => {
    const row = rowAt(run, subject, size);
    if (!row) return <span className="muted">–</span>;
    const interval = `95% interval: ${intervalText(row)}${row.interval ? ' MiB/s' : ''}`;
    return (
      <span title={interval} className={row.interval ? undefined : 'benchmark-unsure'}>
        {format(value(row))}
      </span>
    );
  };
  const columns: Column<Subject>[] = [
    {
      header: 'Hash',
      className: 'benchmark-name',
      cell: (subject) => (
        <>
          <Swatch series={styleOf(run, subject)} />
          {name(subject)}
          {subject.many && <Badge>many</Badge>}
          {subject.family === 'rival' && <Badge>rival</Badge>}
        </>
      ),
    },
    ...sizesOf(run).map((size) => ({
      header: formatBytes(size),
      cell: (subject: Subject) => figure(subject, size),
      numeric: true,
    })),
    numeric(
      <Term meaning={LENGTH_EXTENSION}>Resists length extension</Term>,
      (subject) => subject.resistsLengthExtension,
    ),
  ];
  return (
    <Panel title={title} actions={props.actions}>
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
