import { Check, Timer, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Run } from '../../../engine/runs/schema.ts';
import { kernelId, type KernelSpec, pairId } from '../../../solver/index.ts';
import {
  Badge,
  Button,
  formatNumber,
  formatPercent,
  formatRange,
  GLOSSARY,
  Stat,
  Stats,
  Term,
} from '../../kit/index.ts';
import { pointOf, SimulatedBadge, simulatedOn, specOf } from '../../measurement/index.ts';
import { activateKernel, useMachine } from '../../shell/index.ts';
import { ExportButton } from '../export-dialog.tsx';
import { canRun } from '../kernels.ts';
import { basisName, basisOf, predicted } from '../model.ts';
import { select, useMode } from '../settings.ts';
import { useMeasuring, useRun } from '../shown.ts';
import { measure, useBusy } from '../sweep.ts';
import { SURVIVAL, TERMS } from '../terms.ts';

const UNKNOWN = <span className="muted">–</span>;

function Standing({ spec, run }: { spec: KernelSpec; run: Run | undefined }): ReactElement | null {
  const id = kernelId(spec);
  const running = useMeasuring();
  const point = pointOf(run, spec);
  if (!point) {
    const modelOnly = <Term meaning={TERMS.modelOnly}>model only</Term>;
    return <Badge>{canRun(spec) ? 'not timed' : modelOnly}</Badge>;
  }
  if (running) return null;
  if (run?.machine.simulated) return <SimulatedBadge />;
  if (!point.interval) return <Badge tone="warning">too few samples</Badge>;
  if (!run?.recommended) return null;
  if (id === run.recommended.kernel) return <Badge tone="good">recommended</Badge>;
  return run.recommended.plateau.includes(id) ? (
    <Badge tone="good">
      <Term meaning={TERMS.plateau}>ties for fastest</Term>
    </Badge>
  ) : null;
}

function Actions({ spec, run }: { spec: KernelSpec; run: Run | undefined }): ReactElement {
  const id = kernelId(spec);
  const many = useMode() === 'many';
  const [measuring, busy] = [useMeasuring(), useBusy()];
  const list = useMachine((machine) => machine.list);
  const [active, builtIn] = many
    ? [list?.activeMany, list?.builtInMany]
    : [list?.active, list?.builtIn];
  const timed = Boolean(pointOf(run, spec)?.interval);
  const best = run?.recommended?.kernel;
  return (
    <div className="row">
      {run && !timed && canRun(spec) ? (
        <Button icon={Timer} disabled={busy} onClick={() => void measure({ kernel: spec })}>
          Time this kernel
        </Button>
      ) : (
        <Button
          icon={active === id ? Check : undefined}
          disabled={active === id || !timed || !canRun(spec)}
          onClick={() => void activateKernel(id, many)}
        >
          {active === id ? 'In use' : 'Use this kernel'}
        </Button>
      )}
      <ExportButton spec={spec} simulatedOn={simulatedOn(run, spec)} />
      {best && best !== id && !measuring && (
        <Button variant="quiet" onClick={() => select(specOf(best))}>
          Select the best
        </Button>
      )}
      {active !== builtIn && (
        <Button variant="quiet" icon={Undo2} onClick={() => void activateKernel(null, many)}>
          Use built-in
        </Button>
      )}
    </div>
  );
}

export function Summary({ spec }: { spec: KernelSpec }): ReactElement {
  const run = useRun();
  const point = pointOf(run, spec);
  const survival = `${GLOSSARY.tailEntry} This is the prediction for ${basisName(run)}.`;
  return (
    <div className="tune-summary">
      <h2 className="row">
        <code>{kernelId(spec)}</code>
        <Standing spec={spec} run={run} />
      </h2>
      {pairId(spec) === 'shani+avx2' && (
        <p className="muted small">
          It runs each 8-lane group as two 128-bit halves, since 256-bit code stalls SHA-NI.
        </p>
      )}
      <Stats>
        <Stat
          label={run?.machine.simulated ? 'Simulated' : 'Throughput'}
          value={point ? formatNumber(point.mibPerSec) : UNKNOWN}
          unit={point && 'MiB/s'}
        />
        {!run?.machine.simulated && (
          <Stat
            label={<Term meaning={TERMS.interval}>95% interval</Term>}
            value={point?.interval ? formatRange(point.interval) : UNKNOWN}
          />
        )}
        <Stat
          label={<Term meaning={GLOSSARY.plain}>Of plain</Term>}
          value={run && point ? formatPercent(point.mibPerSec / run.plain.mibPerSec) : UNKNOWN}
        />
        <Stat
          label={<Term meaning={survival}>{SURVIVAL}</Term>}
          value={formatPercent(predicted(spec, run).tailEntry, 2)}
          unit={run && !basisOf(run) && 'if random'}
        />
        <Stat
          label={<Term meaning={TERMS.counted}>Counted</Term>}
          value={point ? formatPercent(point.tailEntryCounted, 2) : UNKNOWN}
        />
        {point?.shipped && <Stat label="Built-in" value={formatNumber(point.shipped.mibPerSec)} />}
      </Stats>
      <Actions spec={spec} run={run} />
    </div>
  );
}
