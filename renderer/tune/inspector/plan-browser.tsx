/** The prefix as a grid of groups and lanes, above the C that is compiled from it. */
import { type CSSProperties, type ReactElement, useDeferredValue, useMemo } from 'react';
import { create } from 'zustand';
import { type KernelSpec, shippedPlan, widthOf } from '../../../solver/index.ts';
import { counted } from '../../kit/format.ts';
import { GLOSSARY, Term } from '../../kit/index.ts';
import { select, useSettings } from '../settings.ts';
import { useSelection } from '../shown.ts';
import { TERMS } from '../terms.ts';
import { KernelSource } from './kernel-source.tsx';

const usePicked = create<number>(() => 0);

/** Selects a kernel, and shows one group of its plan. */
export function openGroup(spec: KernelSpec, group: number): void {
  useSettings.setState({ mode: widthOf(spec.compress) > 1 ? 'many' : 'one', tab: 'plan' });
  select(spec);
  usePicked.setState(group);
}

export function PlanBrowser(): ReactElement {
  const spec = useSelection();
  const plan = useMemo(() => shippedPlan(spec.isa, spec.budget), [spec]);
  const current = Math.min(usePicked(), plan.groups.length - 1);
  const lanes = plan.groups.flat();
  const empty = lanes.filter((condition) => !condition).length;
  return (
    <>
      <p className="muted small">
        <Term meaning={TERMS.group}>{counted(plan.groups.length, 'group')}</Term> of{' '}
        {counted(plan.lanes, 'lane')} test {counted(lanes.length - empty, 'condition')}, with{' '}
        {counted(empty, 'lane')} empty. The <Term meaning={GLOSSARY.tail}>tail</Term> has{' '}
        {plan.tail.length} more. A stronger colour rules out more DVs. Point at a group to find its
        code.
      </p>
      <fieldset className="tune-groups" data-lanes={plan.lanes} aria-label="Groups">
        {plan.groups.map((group, index) => (
          <label key={index} onPointerMove={() => usePicked.setState(index)}>
            <input
              type="radio"
              name="group"
              aria-label={`Group ${index}`}
              checked={index === current}
              onChange={() => usePicked.setState(index)}
            />
            {group.map((condition, lane) => {
              const style = { '--dvs': condition?.dvs.length, '--lanes': plan.lanes };
              return <i key={lane} data-empty={!condition} style={style as CSSProperties} />;
            })}
          </label>
        ))}
      </fieldset>
      <KernelSource spec={useDeferredValue(spec)} group={current} />
    </>
  );
}
