/** The editor of a plan of the user's own. Until it is changed, it follows the selected kernel. */
import { FolderOpen, Play, Save, Undo2, X } from 'lucide-react';
import { type ReactElement, useCallback, useMemo, useState } from 'react';
import type { Point, Run } from '../../../engine/runs/schema.ts';
import { type OwnPlan, predictPlan } from '../../../solver/index.ts';
import { sentence, useQuery } from '../../api/index.ts';
import {
  Badge,
  Button,
  formatPercent,
  formatSpeed,
  GLOSSARY,
  IconButton,
  plural,
  Segmented,
  Swatch,
  Term,
} from '../../kit/index.ts';
import {
  comparedWith,
  OWN_PLAN_STYLE,
  ownPoints,
  pairName,
  ratioOf,
  recommendedPoint,
} from '../../measurement/index.ts';
import { ExportButton } from '../export-dialog.tsx';
import { canRun } from '../kernels.ts';
import { useBasis } from '../model.ts';
import { useMode, useSettings } from '../settings.ts';
import { useRun } from '../shown.ts';
import { measure, useBusy } from '../sweep.ts';
import { SURVIVAL, TERMS } from '../terms.ts';
import { openPlan, savePlan } from './actions.ts';
import { GroupsToAdd, GroupsToRemove } from './group-lists.tsx';
import {
  type Draft,
  editPoint,
  keepPlans,
  namePlan,
  pointOfDraft,
  setDraft,
  undoDraft,
  useDraft,
  useEarlier,
  useEditedDraft,
  usePlans,
} from './store.ts';

function MeasureButton({ draft: { compress, plan } }: { draft: Draft }): ReactElement {
  const mode = useMode();
  const busy = useBusy();
  const tools = useQuery('measure.tools', {}).data;
  const ownCompiler = useSettings(({ compiler }) => Boolean(compiler?.command));
  const { isa } = plan;
  if (!isa || !canRun({ compress, isa })) {
    return (
      <p className="muted small">
        <Badge>
          <Term meaning={TERMS.modelOnly}>model only</Term>
        </Badge>{' '}
        {isa ? 'This CPU cannot run it.' : `No ISA has ${plural(plan.lanes, 'lane')}.`}
      </p>
    );
  }
  const missing = tools && !tools.compiler && !ownCompiler;
  return (
    <>
      <Button
        variant="primary"
        icon={Play}
        disabled={busy || missing}
        onClick={() => void measure({ plan: namePlan(mode, compress, { ...plan, isa }) })}
      >
        {missing ? 'Needs a C compiler' : 'Measure this plan'}
      </Button>
      {missing && <p className="muted small">{sentence(tools.install)}</p>}
    </>
  );
}

function FileButtons({ draft: { compress, plan } }: { draft: Draft }): ReactElement {
  const { isa } = plan;
  // A plan for lanes that no ISA has can be neither saved nor exported.
  return (
    <div className="tune-plan-files">
      <Button variant="quiet" icon={FolderOpen} onClick={() => void openPlan(compress)}>
        Open…
      </Button>
      {isa && (
        <>
          <Button variant="quiet" icon={Save} onClick={() => savePlan(compress, { ...plan, isa })}>
            Save…
          </Button>
          <ExportButton spec={{ compress, isa, budget: plan.budget }} plan={plan} />
        </>
      )}
    </div>
  );
}

function describeSpeed(point: Point, run: Run): string {
  const best = recommendedPoint(run);
  const ratio = best && ratioOf(point, best);
  if (!ratio) return `${formatSpeed(point.mibPerSec)}, from too few samples to compare.`;
  return `${formatSpeed(point.mibPerSec)}: ${comparedWith(ratio, 'the recommended kernel')}.`;
}

function MeasuredPlans({ draft }: { draft: Draft }): ReactElement | null {
  const run = useRun();
  const mode = useMode();
  const kept = usePlans((plans) => plans[mode].kept);
  const points = ownPoints(run);
  const names = [...new Set([...points, ...kept].flatMap(({ name }) => name ?? []))];
  if (names.length === 0) return null;
  const current = pointOfDraft(run, draft);
  return (
    <ul className="tune-plans" aria-label="Measured plans">
      {names.map((name) => {
        const point = points.find((each) => each.name === name);
        const others = kept.filter((each) => each.name !== name);
        return (
          <li key={name} aria-current={(point && point === current) || undefined}>
            <Button variant="quiet" disabled={!point} onClick={() => point && editPoint(point)}>
              <Swatch series={OWN_PLAN_STYLE} /> {name}
            </Button>
            <p>{run && point ? describeSpeed(point, run) : 'Not in this run.'}</p>
            {others.length < kept.length && (
              <IconButton
                icon={X}

                label={`Leave ${name} out of later sweeps`}
                onClick={() => keepPlans(mode, others)}
              />
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function PlanPanel(): ReactElement {
  const draft = useDraft();
  const edited = useEditedDraft() !== undefined;
  const canUndo = useEarlier()[useMode()].length > 0;
  const { origin, compress, plan } = draft;
  const basis = useBasis(useRun());
  const [list, setList] = useState<'remove' | 'add'>('remove');
  const survival = useMemo(() => predictPlan(plan, basis).tailEntry, [plan, basis]);
  const change = useCallback(
    (changed: OwnPlan) => setDraft({ origin, compress, plan: changed }),
    [origin, compress],
  );
  const List = list === 'add' ? GroupsToAdd : GroupsToRemove;
  return (
    <>
      <div className="tune-plan-head">
        <output aria-label="Your plan">
          <strong>{plural(plan.groups.length, 'group')}</strong>,{' '}
          <Term meaning={GLOSSARY.tailEntry}>{SURVIVAL.toLowerCase()}</Term>{' '}
          <strong>{formatPercent(survival, 2)}</strong>
          <span className="muted small">
            From {origin}
            {plan.isa && !origin.includes('@') && `, for ${pairName({ compress, isa: plan.isa })}`}
          </span>
        </output>
        <IconButton
          repeats
          icon={Undo2}

          label="Undo"
          disabled={!canUndo}
          onClick={undoDraft}
        />
        {edited && (
          <Button variant="quiet" onClick={() => setDraft(undefined)}>
            Discard
          </Button>
        )}
        <FileButtons draft={draft} />
      </div>
      <MeasuredPlans draft={draft} />
      <div className="row tune-plan-controls">
        <Segmented
          label="Remove or add groups"
          hideLabel
          choices={{ remove: 'Remove', add: 'Add' }}
          value={list}
          onChange={setList}
        />
        <MeasureButton draft={draft} />
      </div>
      <List plan={plan} basis={basis} onChange={change} />
    </>
  );
}
