/** The prefix as a grid of groups and lanes, above the C that is compiled from it. */
import { type CSSProperties, type ReactElement, useDeferredValue } from 'react';
import { create } from 'zustand';
import { type KernelSpec, type Plan, widthOf } from '../../../solver/index.ts';
import { GLOSSARY, plural, Term } from '../../kit/index.ts';
import { select, useSettings } from '../settings.ts';
import { TERMS } from '../terms.ts';
import { KernelSource } from './kernel-source.tsx';

const usePicked = create<number>(() => 0);
const setPicked = (group: number): void => usePicked.setState(group);

/** Selects a kernel, and shows one group of its plan. */
export function openGroup(spec: KernelSpec, group: number): void {
  useSettings.setState({ mode: widthOf(spec.compress) > 1 ? 'many' : 'one', tab: 'plan' });
  select(spec);
  setPicked(group);
}

function GroupGrid(props: {
  plan: Plan;
  current: number;
  onPick: (group: number) => void;
}): ReactElement {
  return (
    <div
      className="tune-groups"
      data-lanes={props.plan.lanes}
      style={{ '--lanes': props.plan.lanes } as CSSProperties}
      role="radiogroup"
      aria-label="Groups"
    >
      {props.plan.groups.map((group, index) => (
        <label key={index} onPointerMove={() => props.onPick(index)}>
          <input
            type="radio"
            name="group"
            aria-label={`Group ${index}`}
            checked={index === props.current}
            onChange={() => props.onPick(index)}
          />
          {group.map((condition, lane) => (
            <i
              key={lane}
              data-empty={condition ? undefined : true}
              style={{ '--dvs': condition?.dvs.length } as CSSProperties}
            />
          ))}
        </label>
      ))}
    </div>
  );
}

export function PlanBrowser({ spec, plan }: { spec: KernelSpec; plan: Plan }): ReactElement {
  const picked = usePicked();
  const current = Math.min(picked, plan.groups.length - 1);
  const lanes = plan.groups.flat();
  const empty = lanes.filter((condition) => !condition).length;
  return (
    <>
      <p className="muted small">
        <Term meaning={TERMS.group}>{plural(plan.groups.length, 'group')}</Term> of{' '}
        {plural(plan.lanes, 'lane')} test {plural(lanes.length - empty, 'condition')}, with{' '}
        {plural(empty, 'lane')} empty. The <Term meaning={GLOSSARY.tail}>tail</Term> has{' '}
        {plan.tail.length} more. A stronger colour rules out more DVs. Point at a group to find its
        code.
      </p>
      {current >= 0 && <GroupGrid plan={plan} current={current} onPick={setPicked} />}
      <KernelSource spec={useDeferredValue(spec)} group={current} />
    </>
  );
}
