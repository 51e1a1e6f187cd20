/** The two answers that a comparison gives: whether runs differ, and what a fleet should run. */
import { CircleHelp, Equal, EqualNot } from 'lucide-react';
import type { ReactElement } from 'react';
import type { JobResult } from '../api/index.ts';
import {
  Badge,
  formatChange,
  formatPercent,
  GLOSSARY,
  Headline,
  numeric,
  Panel,
  Table,
  Term,
} from '../kit/index.ts';
import { describeFleet, FLEET_TIE_RULE, SimulatedBadge } from '../measurement/index.ts';

type Comparison = JobResult<'runs.compare'>;
/** `labels` names the runs. */
export type Compared = { comparison: Comparison; labels: string[] };

const VERDICTS = {
  reference: <span className="muted">the reference</span>,
  real: (
    <Badge tone="info" icon={EqualNot}>
      real
    </Badge>
  ),
  noise: <Badge icon={Equal}>within noise</Badge>,
  simulated: <SimulatedBadge />,
  unknown: (
    <Badge tone="warning" icon={CircleHelp}>
      too few samples
    </Badge>
  ),
};

const REAL =
  'Each run’s recommended kernel as a share of its own plain SHA-1, in percentage points. A difference is real when the two 95% intervals are further apart than either machine’s noise.';
const OVERALL = 'The worst loss against each machine’s own best kernel of any ISA.';
const LOSS =
  'The speed that a machine gives up by running this kernel in place of its own best one of the same ISA.';

const percent = (share: number | null | undefined): string =>
  typeof share === 'number' ? formatPercent(share) : '–';

export function Differences({ comparison, labels }: Compared): ReactElement {
  const { runs, differences } = comparison;
  const against = (index: number) => differences.find(({ run }) => run === index);
  const points = (index: number): string => {
    const { change = null, against: reference = 0 } = against(index) ?? {};
    if (change === null) return '';
    return `${formatChange(change)} on run ${reference + 1}`;
  };
  return (
    <Panel title="Is the difference real?">
      <Table<number>
        label="Differences"
        rows={[...runs.keys()]}
        columns={[
          { header: 'Run', className: 'runs-name', cell: (index) => labels[index] },
          numeric('Of plain', (index) => percent(runs[index]!.ofPlain)),
          numeric(<Term meaning={REAL}>Change</Term>, points),
          { header: 'Verdict', cell: (index) => VERDICTS[against(index)?.verdict ?? 'reference'] },
        ]}
      />
    </Panel>
  );
}

type Choice = Comparison['best'][number];

/** Sorts kernel choices: those for one message first, then those timed in the most runs, then by the smallest worst loss. */
function rankChoices({ best }: Comparison): Choice[] {
  const says = ({ losses }: Choice): number => losses.filter((loss) => loss !== null).length;
  return best.toSorted(
    (a, b) =>
      Number(a.many) - Number(b.many) ||
      says(b) - says(a) ||
      a.worstLossOverall - b.worstLossOverall,
  );
}

export function FleetHeadline({ comparison }: Pick<Compared, 'comparison'>): ReactElement {
  const [first, ...others] = comparison.advice.map(({ kernel, simulated }, at) => (
    <>
      Use <code>{kernel}</code> {describeFleet(comparison, at)} {simulated && <SimulatedBadge />}
    </>
  ));
  if (!first) return <Headline title="No one kernel was timed in all of these runs" />;
  return (
    <Headline title={first}>
      {others.map((advice, at) => (
        <p key={at}>{advice}</p>
      ))}
    </Headline>
  );
}

export function Fleet({ comparison, labels }: Compared): ReactElement {
  return (
    <Panel title="One kernel for the whole fleet">
      <p className="muted small">
        For each <Term meaning={GLOSSARY.isa}>ISA</Term>, the kernel whose worst{' '}
        <Term meaning={LOSS}>loss</Term> on any of these machines is smallest. {FLEET_TIE_RULE}
      </p>
      <Table<Choice>
        label="Fleet"
        rows={rankChoices(comparison)}
        isCurrent={({ kernel, many }) =>
          comparison.advice.some((each) => each.kernel === kernel && each.many === many)
        }
        columns={[
          {
            header: 'Kernel',
            className: 'runs-kernel',
            cell: ({ kernel, many }) => (
              <>
                <code>{kernel}</code> {many && <Badge>many</Badge>}
              </>
            ),
          },
          numeric(<Term meaning={OVERALL}>Overall</Term>, (choice) =>
            percent(choice.worstLossOverall),
          ),
          numeric('Worst loss', (choice) => percent(choice.worstLoss)),
          ...labels.map((label, index) => ({
            header: (
              <span title={label}>
                Run {index + 1}
                {comparison.runs[index]!.simulated && <div className="small">simulated</div>}
              </span>
            ),
            numeric: true,
            cell: ({ losses }: Choice) => percent(losses[index]),
          })),
        ]}
      />
    </Panel>
  );
}
