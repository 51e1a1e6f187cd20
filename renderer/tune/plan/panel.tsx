/** The editor of a plan of the user's own. Until it is changed, it follows the selected kernel. */
import { Play, Undo2, X } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import { kernelId, shippedPlan } from '../../../solver/index.ts';
import { sentence, useQuery } from '../../api/index.ts';
import { counted, formatSpeed } from '../../kit/format.ts';
import { Badge, Button, GLOSSARY, IconButton, Segmented, Swatch, Term } from '../../kit/index.ts';
import { comparedWith, ownPoints, ratioOf, recommendedPoint } from '../../measurement/index.ts';
import { OWN_PLAN_STYLE, pairName } from '../../measurement/names.ts';
import { canRun } from '../kernels.ts';
import { useSettings } from '../settings.ts';
import { useSelected, useShown } from '../shown.ts';
import { measure } from '../sweep.ts';
import { formatSurvival, SURVIVAL, TERMS } from '../terms.ts';
import { FileButtons } from './files.tsx';
import { GroupsToAdd, GroupsToRemove } from './group-lists.tsx';
import * as plans from './store.ts';

function MeasureButton({ compress, plan }: plans.Draft): ReactElement {
  const { mode, busy } = useShown();
  const tools = useQuery('measure.tools', {}).data;
  const ownCompiler = useSettings(({ compiler }) => Boolean(compiler?.command));
  const { isa } = plan;
  if (!isa || !canRun({ compress, isa })) {
    return (
      <small>
        <Badge>
          <Term meaning={TERMS.modelOnly}>model only</Term>
        </Badge>{' '}
        {isa ? 'This CPU cannot run it.' : `No ISA has ${counted(plan.lanes, 'lane')}.`}
      </small>
    );
  }
  const missing = tools && !tools.compiler && !ownCompiler;
  const start = () => void measure({ plan: plans.namePlan(mode, compress, { ...plan, isa }) });
  return (
    <>
      <Button variant="primary" icon={Play} disabled={busy || missing} onClick={start}>
        {missing ? 'Needs a C compiler' : 'Measure this plan'}
      </Button>
      {missing && <small>{sentence(tools.install)}</small>}
    </>
  );
}

function describeSpeed(point: Point | undefined, run: Run | undefined): string {
  if (!point) return 'Not in this run.';
  const best = recommendedPoint(run);
  const ratio = best && ratioOf(point, best);
  if (!ratio) return `${formatSpeed(point.mibPerSec)}, from too few samples to compare.`;
  return `${formatSpeed(point.mibPerSec)}: ${comparedWith(ratio, 'the recommended kernel')}.`;
}

function MeasuredPlans(draft: plans.Draft): ReactElement | null {
  const { run, mode } = useShown();
  const { kept } = plans.useOwnPlans();
  const points = ownPoints(run);
  const names = [...new Set([...points, ...kept].flatMap(({ name }) => name ?? []))];
  if (names.length === 0) return null;
  const current = plans.pointOfDraft(run, draft);
  return (
    <ul className="tune-plans small" aria-label="Measured plans">
      {names.map((name) => {
        const point = points.find((each) => each.name === name);
        const others = kept.filter((each) => each.name !== name);
        const leaveOut = (): void => plans.keepPlans(mode, others);
        return (
          <li key={name} className="line" aria-current={name === current?.name || undefined}>
            <Button variant="quiet" disabled={!point} onClick={() => plans.editPoint(point!)}>
              <Swatch series={OWN_PLAN_STYLE} label={name} />
            </Button>
            <p className="grow">{describeSpeed(point, run)}</p>
            {others.length < kept.length && (
              <IconButton icon={X} label={`Leave ${name} out of later sweeps`} onClick={leaveOut} />
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function PlanPanel(): ReactElement {
  const { spec, model } = useSelected();
  const { draft: edited, canUndo } = plans.useOwnPlans();
  const draft = useMemo(() => {
    const { compress, isa, budget } = spec;
    return (
      edited ?? { origin: kernelId(spec), compress, plan: { isa, ...shippedPlan(isa, budget) } }
    );
  }, [edited, spec]);
  const { origin, compress, plan } = draft;
  const survival = useMemo(() => model.survivalOf(plan), [plan, model]);
  const [list, setList] = useState<'remove' | 'add'>('remove');
  const List = list === 'add' ? GroupsToAdd : GroupsToRemove;
  return (
    <>
      <div className="tune-plan-head wrap">
        <output aria-label="Your plan">
          <strong>{counted(plan.groups.length, 'group')}</strong>,{' '}
          <Term meaning={GLOSSARY.tailEntry}>{SURVIVAL.toLowerCase()}</Term>{' '}
          <strong>{formatSurvival(survival)}</strong>
          <small className="column">
            From {origin}
            {plan.isa && !origin.includes('@') && `, for ${pairName({ compress, isa: plan.isa })}`}
          </small>
        </output>
        <IconButton
          repeats
          icon={Undo2}
          label="Undo"
          disabled={!canUndo}
          onClick={plans.undoDraft}
        />
        {edited && (
          <Button variant="quiet" onClick={() => plans.setDraft(undefined)}>
            Discard
          </Button>
        )}
        <FileButtons {...draft} />
      </div>
      <MeasuredPlans {...draft} />
      <div className="row">
        <Segmented
          label="Remove or add groups"
          hideLabel
          choices={{ remove: 'Remove', add: 'Add' }}
          value={list}
          onChange={setList}
        />
        <span className="grow" />
        <MeasureButton {...draft} />
      </div>
      <List draft={draft} model={model} />
    </>
  );
}
