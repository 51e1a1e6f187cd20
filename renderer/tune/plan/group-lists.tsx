/** The groups that a plan could lose, and those that it could gain. */
import { Minus, Plus } from 'lucide-react';
import { memo, type ReactElement, useEffect, useMemo, useState } from 'react';
import {
  type Basis,
  formatCondition,
  type OwnPlan,
  predictPlan,
  rankAdditions,
  withGroup,
  withoutGroup,
} from '../../../solver/index.ts';
import { formatPercent, IconButton, numeric, plural, Table, Term } from '../../kit/index.ts';
import { SURVIVAL, TERMS } from '../terms.ts';

type Group = OwnPlan['groups'][number];

interface ListProps {
  plan: OwnPlan;
  basis: Basis | undefined;
  onChange: (plan: OwnPlan) => void;
}

const conditionsOf = (group: Group) => group.filter((condition) => condition !== null);

function Conditions({ group }: { group: Group }): ReactElement {
  const conditions = conditionsOf(group);
  const [first, ...others] = conditions.map(formatCondition);
  return (
    <span title={conditions.map(formatCondition).join('\n')}>
      <code>{first}</code>
      {others.length > 0 && <span className="muted"> (of {conditions.length})</span>}
    </span>
  );
}

/** The survival without each group. One takes milliseconds, so they fill in between frames. */
function useSurvivalsWithout({ plan, basis }: ListProps): number[] {
  const [found, setFound] = useState({ plan, basis, rates: [] as number[] });
  const current = found.plan === plan && found.basis === basis;
  useEffect(() => {
    const rates = current ? found.rates : [];
    if (rates.length === plan.groups.length) return;
    const timer = setTimeout(() => {
      const { tailEntry } = predictPlan(withoutGroup(plan, rates.length), basis);
      setFound({ plan, basis, rates: [...rates, tailEntry] });
    });
    return () => clearTimeout(timer);
  }, [plan, basis, found, current]);
  return current ? found.rates : [];
}

export const GroupsToRemove = memo(function GroupsToRemove(props: ListProps): ReactElement {
  const { plan, onChange } = props;
  const without = useSurvivalsWithout(props);
  return (
    <Table<[number, Group]>
      label="Groups of the plan"
      className="tune-group-list"
      rows={[...plan.groups.entries()]}
      columns={[
        numeric(<Term meaning={TERMS.group}>Group</Term>, ([index]) => index),
        { header: 'First condition', cell: ([, group]) => <Conditions group={group} /> },
        numeric(
          <Term meaning={`${SURVIVAL} if this group were removed.`}>Without it</Term>,
          ([index]) => (without[index] === undefined ? '…' : formatPercent(without[index], 2)),
        ),
        {
          header: <span className="visually-hidden">Remove</span>,
          numeric: true,
          cell: ([index]) => (
            <IconButton
              repeats

              icon={Minus}

              label={`Remove group ${index}`}
              onClick={() => onChange(withoutGroup(plan, index))}
            />
          ),
        },
      ]}
    />
  );
});

const MOST_OFFERED = 8;

export const GroupsToAdd = memo(function GroupsToAdd(props: ListProps): ReactElement {
  const { plan, basis, onChange } = props;
  const offers = useMemo(() => {
    const grown = rankAdditions(plan, MOST_OFFERED).map(({ group, dvs }) => {
      const larger = withGroup(plan, group);
      return { group, dvs, larger, survival: predictPlan(larger, basis).tailEntry };
    });
    return grown.sort((one, other) => one.survival - other.survival);
  }, [plan, basis]);
  if (offers.length === 0) return <p className="muted">The prefix holds every condition.</p>;
  return (
    <Table<[number, (typeof offers)[number]]>
      label="Groups to add, the best first"
      className="tune-group-list"
      rows={[...offers.entries()]}
      columns={[
        { header: 'First condition', cell: ([, { group }]) => <Conditions group={group} /> },
        numeric('DVs', ([, { dvs }]) => (
          <span title={`${plural(dvs.length, 'DV')}: ${dvs.join(' ')}`}>{dvs.length}</span>
        )),
        numeric(
          <Term meaning={`${SURVIVAL} if this group were added.`}>With it</Term>,
          ([, { survival }]) => formatPercent(survival, 2),
        ),
        {
          header: <span className="visually-hidden">Add</span>,
          numeric: true,
          cell: ([index, { larger }]) => (
            <IconButton
              repeats

              icon={Plus}

              label={`Add the group ranked ${index + 1}`}
              onClick={() => onChange(larger)}
            />
          ),
        },
      ]}
    />
  );
});
