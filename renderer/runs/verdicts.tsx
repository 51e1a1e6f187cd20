/** The two answers that a comparison gives: whether runs differ, and what a fleet should run. */
import { CircleHelp, Equal, EqualNot } from 'lucide-react';
import type { ReactElement } from 'react';
import type { JobResult } from '../api/index.ts';
import { formatChange, formatPercent } from '../kit/format.ts';
import { Badge, GLOSSARY, Headline, numeric, Panel, Table, Term } from '../kit/index.ts';
import { describeFleet, FLEET_TIE_RULE, SIMULATED_BADGE, TIE } from '../measurement/index.ts';

/** `labels` names the runs. */
export type Compared = JobResult<'runs.compare'> & { labels: string[] };
type Choice = Compared['best'][number];

const VERDICTS = {
  reference: <span className="muted">the reference</span>,
  real: (
    <Badge tone="info" icon={EqualNot}>
      real
    </Badge>
  ),
  noise: <Badge icon={Equal}>within noise</Badge>,
  simulated: SIMULATED_BADGE,
  unknown: (
    <Badge tone="warning" icon={CircleHelp}>
      too few samples
    </Badge>
  ),
};

const REAL = `Each run’s recommended kernel as a share of its own plain SHA-1, in percentage points. A difference is real when the two 95% intervals are further apart than both ${formatPercent(TIE)} and each run’s noise.`;
const OVERALL = 'The worst loss against each machine’s own best kernel of any ISA.';
const LOSS =
  'The speed that a machine gives up by running this kernel in place of its own best one of the same ISA.';

export const percent = (share: number | null | undefined): string =>
  typeof share === 'number' ? formatPercent(share) : '–';

export function Differences({ runs, differences, labels }: Compared): ReactElement {
  const rows = runs.map(({ ofPlain }, index) => {
    return { label: labels[index], ofPlain, ...differences.find(({ run }) => run === index) };
  });
  return (
    <Panel title="Is the difference real?">
      <Table<(typeof rows)[number]>
        label="Differences"
        rows={rows}
        columns={[
          { header: 'Run', className: 'runs-name wrap', cell: ({ label }) => label },
          numeric('Of plain', ({ ofPlain }) => percent(ofPlain)),
          numeric(<Term meaning={REAL}>Change</Term>, ({ change = null, against = 0 }) =>
            change === null ? '' : `${formatChange(change)} on run ${against + 1}`,
          ),
          { header: 'Verdict', cell: ({ verdict }) => VERDICTS[verdict ?? 'reference'] },
        ]}
      />
    </Panel>
  );
}

export function FleetHeadline({ advice }: Compared): ReactElement {
  const [first, ...others] = advice.map((each) => (
    <>
      Use <code>{each.kernel}</code> {describeFleet(each, advice)}{' '}
      {each.simulated && SIMULATED_BADGE}
    </>
  ));
  return (
    <Headline title={first ?? 'No one kernel was timed in all of these runs'}>
      {others.map((answer, at) => (
        <p key={at}>{answer}</p>
      ))}
    </Headline>
  );
}

const voters = ({ losses }: Choice): number => losses.filter((loss) => loss !== null).length;

/** Choices for one message come first, then those timed in the most runs, then the smallest worst loss. */
const byRank = (a: Choice, b: Choice): number =>
  Number(a.many) - Number(b.many) ||
  voters(b) - voters(a) ||
  a.worstLossOverall - b.worstLossOverall;

const kernelOf = ({ kernel, many }: Choice): ReactElement => (
  <>
    <code>{kernel}</code> {many && <Badge>many</Badge>}
  </>
);

export function Fleet({ runs, best, advice, labels }: Compared): ReactElement {
  const headers = runs.map(({ simulated }, index) => (
    <span key={index} title={labels[index]}>
      Run {index + 1}
      {simulated && <div>simulated</div>}
    </span>
  ));
  return (
    <Panel title="One kernel for the whole fleet">
      <p className="muted small">
        For each <Term meaning={GLOSSARY.isa}>ISA</Term>, the kernel whose worst{' '}
        <Term meaning={LOSS}>loss</Term> on any of these machines is smallest. {FLEET_TIE_RULE}
      </p>
      <Table<Choice>
        label="Fleet"
        className="nowrap"
        rows={best.toSorted(byRank)}
        isCurrent={(row) => advice.some((it) => it.kernel === row.kernel && it.many === row.many)}
        columns={[
          { header: 'Kernel', cell: kernelOf },
          numeric(<Term meaning={OVERALL}>Overall</Term>, (row) => percent(row.worstLossOverall)),
          numeric('Worst loss', (row) => percent(row.worstLoss)),
          ...headers.map((header, at) => numeric<Choice>(header, (row) => percent(row.losses[at]))),
        ]}
      />
    </Panel>
  );
}
