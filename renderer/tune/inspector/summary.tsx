import { Check, FolderOutput, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Run } from '../../../engine/runs/schema.ts';
import { kernelId, type KernelSpec, type Plan } from '../../../solver/index.ts';
import { call, errorText } from '../../api/index.ts';
import {
  Badge,
  Button,
  formatNumber,
  formatPercent,
  GLOSSARY,
  notify,
  plural,
  Stat,
  Stats,
  Term,
} from '../../kit/index.ts';
import { activateKernel, pickPaths, useMachine } from '../../shell/index.ts';
import { predictedTailEntry } from '../model.ts';
import { TERMS } from '../names.ts';
import { pointOf } from '../points.ts';
import { canRun } from '../selection.ts';
import { useMeasuring, useRun } from '../sweep.ts';

const UNKNOWN = <span className="muted">–</span>;

async function exportKernel(kernel: string): Promise<void> {
  const [directory] = await pickPaths({ title: `Export ${kernel} to a folder`, kind: 'folder' });
  if (!directory) return;
  try {
    const { files } = await call('export.write', { kernel, directory });
    notify(`Wrote ${plural(files.length, 'file')} to ${directory}. Run "make check" there.`);
  } catch (error) {
    notify(errorText(error), 'bad');
  }
}

function Standing({ spec, run }: { spec: KernelSpec; run: Run | undefined }): ReactElement | null {
  const id = kernelId(spec);
  const running = useMeasuring();
  if (!run || !pointOf(run, spec)) {
    const modelOnly = <Term meaning={TERMS.modelOnly}>model only</Term>;
    return <Badge>{canRun(spec) ? 'not timed' : modelOnly}</Badge>;
  }
  if (running) return null;
  if (id === run.recommended.kernel) return <Badge tone="good">recommended</Badge>;
  return run.recommended.plateau.includes(id) ? <Badge tone="good">within noise</Badge> : null;
}

function Actions({ spec, timed }: { spec: KernelSpec; timed: boolean }): ReactElement {
  const id = kernelId(spec);
  const list = useMachine((machine) => machine.list);
  const inUse = list?.active === id;
  return (
    <div className="row">
      <Button
        icon={inUse ? Check : undefined}
        disabled={inUse || !timed || !canRun(spec)}
        onClick={() => void activateKernel(id)}
      >
        {inUse ? 'In use' : 'Use this kernel'}
      </Button>
      <Button icon={FolderOutput} onClick={() => void exportKernel(id)}>
        Export C…
      </Button>
      {list && list.active !== list.builtIn && (
        <Button variant="quiet" icon={Undo2} onClick={() => void activateKernel(null)}>
          Use built-in
        </Button>
      )}
    </div>
  );
}

export function Summary({ spec, plan }: { spec: KernelSpec; plan: Plan }): ReactElement {
  const run = useRun();
  const point = pointOf(run, spec);
  return (
    <div className="tune-summary">
      <h2 className="row">
        <code>{kernelId(spec)}</code>
        <Standing spec={spec} run={run} />
      </h2>
      <Stats>
        <Stat
          label="Throughput"
          value={point ? formatNumber(point.mibPerSec) : UNKNOWN}
          unit={point && 'MiB/s'}
        />
        <Stat
          label={<Term meaning={TERMS.interval}>95% interval</Term>}
          value={point ? point.interval.map(formatNumber).join('–') : UNKNOWN}
        />
        <Stat
          label={<Term meaning={GLOSSARY.plain}>Of plain</Term>}
          value={run && point ? formatPercent(point.mibPerSec / run.plain.mibPerSec) : UNKNOWN}
        />
        <Stat
          label={<Term meaning={GLOSSARY.tailEntry}>Tail, predicted</Term>}
          value={formatPercent(predictedTailEntry(spec, run), 2)}
        />
        <Stat
          label="Tail, counted"
          value={point ? formatPercent(point.tailEntryCounted, 2) : UNKNOWN}
        />
        <Stat
          label={<Term meaning={TERMS.survivors}>Survivors</Term>}
          value={formatNumber(plan.expectedSurvivors)}
        />
      </Stats>
      <Actions spec={spec} timed={point !== undefined} />
    </div>
  );
}
