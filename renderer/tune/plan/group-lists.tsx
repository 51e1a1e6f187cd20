/** The groups that a plan could lose, and those that it could gain. */
import { Minus, Plus } from 'lucide-react';
import { memo, type ReactElement, useEffect, useState } from 'react';
import {
  formatCondition,
  type OwnPlan,
  rankAdditions,
  withGroup,
  withoutGroup,
} from '../../../solver/index.ts';
import { counted } from '../../kit/format.ts';
import { IconButton, numeric, Table, Term } from '../../kit/index.ts';
import type { Model } from '../model.ts';
import { formatSurvival, SURVIVAL, TERMS } from '../terms.ts';
import { type Draft, setDraft } from './store.ts';

const MOST_OFFERED = 8;
const NONE: string[] = [];

type Group = OwnPlan['groups'][number];
type Props = { draft: Draft; model: Model };

const CONDITIONS = {
  header: 'First condition',
  cell({ group }: { group: Group }): ReactElement {
    const conditions = group.filter((condition) => condition !== null).map(formatCondition);
    return (
      <span title={conditions.join('\n')}>
        <code>{conditions[0]}</code>
        {conditions.length > 1 && <span className="muted"> (of {conditions.length})</span>}
      </span>
    );
  },
};

/** The survival without each group. One takes milliseconds to predict, so they fill in between frames. */
function useSurvivalsWithout(plan: OwnPlan, model: Model): string[] {
  const [found, setFound] = useState({ plan, model, rates: NONE });
  const rates = found.plan === plan && found.model === model ? found.rates : NONE;
  useEffect(() => {
    if (rates.length === plan.groups.length) return;
    const next = (): string => formatSurvival(model.survivalOf(withoutGroup(plan, rates.length)));
    const timer = setTimeout(() => setFound({ plan, model, rates: [...rates, next()] }));
    return () => clearTimeout(timer);
  }, [plan, model, rates]);
  return rates;
}

export const GroupsToRemove = memo(function GroupsToRemove({ draft, model }: Props): ReactElement {
  const without = useSurvivalsWithout(draft.plan, model);
  const remove = (index: number) => setDraft({ ...draft, plan: withoutGroup(draft.plan, index) });
  return (
    <Table<{ group: Group; index: number }>
      label="Groups of the plan"
      className="tune-group-list small nowrap"
      rows={draft.plan.groups.map((group, index) => ({ group, index }))}
      columns={[
        numeric(<Term meaning={TERMS.group}>Group</Term>, ({ index }) => index),
        CONDITIONS,
        numeric(
          <Term meaning={`${SURVIVAL} if this group were removed.`}>Without it</Term>,
          ({ index }) => without[index] ?? '…',
        ),
        numeric(<span className="visually-hidden">Remove</span>, ({ index }) => (
          <IconButton
            repeats
            icon={Minus}
            label={`Remove group ${index}`}
            onClick={() => remove(index)}
          />
        )),
      ]}
    />
  );
});

export const GroupsToAdd = memo(function GroupsToAdd({ draft, model }: Props): ReactElement {
  const offers = rankAdditions(draft.plan, MOST_OFFERED).map(({ group, dvs }) => {
    const plan = withGroup(draft.plan, group);
    const add = (): void => setDraft({ ...draft, plan });
    return { group, dvs, add, survival: model.survivalOf(plan) };
  });
  if (offers.length === 0) return <p className="muted">The prefix holds every condition.</p>;
  return (
    <Table<(typeof offers)[number]>
      label="Groups to add, the best first"
      className="tune-group-list small nowrap"
      rows={offers.sort((one, other) => one.survival - other.survival)}
      columns={[
        CONDITIONS,
        numeric('DVs', ({ dvs }) => (
          <span title={`${counted(dvs.length, 'DV')}: ${dvs.join(' ')}`}>{dvs.length}</span>
        )),
        numeric(<Term meaning={`${SURVIVAL} if this group were added.`}>With it</Term>, (offer) =>
          formatSurvival(offer.survival),
        ),
        numeric(<span className="visually-hidden">Add</span>, (offer) => {
          const label = `Add the group ranked ${offers.indexOf(offer) + 1}`;
          return <IconButton repeats icon={Plus} label={label} onClick={offer.add} />;
        }),
      ]}
    />
  );
});
