/** The two answers that a comparison gives: whether runs differ, and what a fleet should run. */
import { CircleHelp, Equal, EqualNot } from 'lucide-react';
import type { ReactElement } from 'react';
import { Badge, formatPercent, GLOSSARY, Panel, Table, Term } from '../kit/index.ts';
import type { Comparison } from './types.ts';

interface Props {
  comparison: Comparison;
  labels: string[];
}

const VERDICTS = {
  reference: <span className="muted">the reference</span>,
  real: (
    <Badge tone="info" icon={EqualNot}>
      real
    </Badge>
  ),
  noise: <Badge icon={Equal}>within noise</Badge>,
  unknown: (
    <Badge tone="warning" icon={CircleHelp}>
      too few rounds
    </Badge>
  ),
};

const REAL =
  'Each run’s recommended kernel as a share of its own plain SHA-1, in percentage points. A difference is real when the two 95% intervals are further apart than either machine’s noise.';
const LOSS =
  'The speed that a machine gives up by running this kernel in place of its own best one of the same ISA.';

export function Differences({ comparison, labels }: Props): ReactElement {
  const { runs, differences } = comparison;
  const against = (index: number) => differences.find(({ run }) => run === index);
  const points = (index: number): string => {
    const change = against(index)?.change;
    return change === undefined
      ? ''
      : `${change < 0 ? '−' : '+'}${Math.abs(change * 100).toFixed(1)}`;
  };
  return (
    <Panel title="Is the difference real?">
      <Table
        label="Differences"
        rows={[...runs.keys()]}
        columns={[
          { header: 'Run', className: 'runs-name', cell: (index) => labels[index] },
          {
            header: 'Of plain',
            numeric: true,
            cell: (index) => formatPercent(runs[index]!.ofPlain),
          },
          { header: <Term meaning={REAL}>Against run 1</Term>, numeric: true, cell: points },
          { header: 'Verdict', cell: (index) => VERDICTS[against(index)?.verdict ?? 'reference'] },
        ]}
      />
    </Panel>
  );
}

export function Fleet({ comparison, labels }: Props): ReactElement {
  type Choice = Comparison['best'][number];
  const rows: [ReactElement | string, (choice: Choice) => number | null | undefined][] = [
    ...labels.map((label, index): (typeof rows)[number] => [label, ({ losses }) => losses[index]]),
    [<strong key="worst">Worst loss</strong>, (choice) => choice.worstLoss],
    ['Worst against any ISA', (choice) => choice.worstLossOverall],
  ];
  return (
    <Panel title="One kernel for the whole fleet">
      <p className="muted">
        For each <Term meaning={GLOSSARY.isa}>ISA</Term>, the kernel whose worst{' '}
        <Term meaning={LOSS}>loss</Term> on any of these machines is smallest.
      </p>
      <Table
        label="Fleet"
        rows={rows}
        columns={[
          { header: 'Run', className: 'runs-name', cell: ([label]) => label },
          ...comparison.best.map((choice) => ({
            header: <span className="mono runs-kernel">{choice.kernel}</span>,
            numeric: true,
            cell: ([, lossOf]: (typeof rows)[number]) => {
              const loss = lossOf(choice);
              return typeof loss === 'number' ? formatPercent(loss) : `no ${choice.isa}`;
            },
          })),
        ]}
      />
    </Panel>
  );
}
