import { Check, Timer, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { kernelId, pairId } from '../../../solver/index.ts';
import { formatNumber, formatPercent, formatRange } from '../../kit/format.ts';
import { Badge, Button, GLOSSARY, Stat, Stats, Term } from '../../kit/index.ts';
import { SIMULATED_BADGE, specOf } from '../../measurement/index.ts';
import { activateKernel, useMachine } from '../../shell/index.ts';
import { ExportButton } from '../export-dialog.tsx';
import { canRun } from '../kernels.ts';
import { select } from '../settings.ts';
import { useSelected } from '../shown.ts';
import { measure } from '../sweep.ts';
import { formatSurvival, SURVIVAL, TERMS } from '../terms.ts';

const UNKNOWN = <span className="muted">–</span>;

function Standing(): ReactElement | null {
  const { run, spec, point, measuring } = useSelected();
  const modelOnly = <Term meaning={TERMS.modelOnly}>model only</Term>;
  const ties = <Term meaning={TERMS.plateau}>ties for fastest</Term>;
  if (!run || !point) return <Badge>{canRun(spec) ? 'not timed' : modelOnly}</Badge>;
  if (measuring) return null;
  if (run.machine.simulated) return SIMULATED_BADGE;
  if (!point.interval) return <Badge tone="warning">too few samples</Badge>;
  if (point.kernel === run.recommended?.kernel) return <Badge tone="good">recommended</Badge>;
  return run.recommended?.plateau.includes(point.kernel) ? <Badge tone="good">{ties}</Badge> : null;
}

function Actions(): ReactElement {
  const { run, spec, point, mode, measuring, busy } = useSelected();
  const id = kernelId(spec);
  const many = mode === 'many';
  const list = useMachine((machine) => machine.list);
  const [active, builtIn] = many
    ? [list?.activeMany, list?.builtInMany]
    : [list?.active, list?.builtIn];
  const best = run?.recommended?.kernel;
  return (
    <div className="row">
      {run && !point?.interval && canRun(spec) ? (
        <Button icon={Timer} disabled={busy} onClick={() => void measure({ kernel: spec })}>
          Time this kernel
        </Button>
      ) : (
        <Button
          icon={active === id ? Check : undefined}
          disabled={active === id || !point?.interval || !canRun(spec)}
          onClick={() => void activateKernel(id, many)}
        >
          {active === id ? 'In use' : 'Use this kernel'}
        </Button>
      )}
      <ExportButton spec={spec} />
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

export function Summary(): ReactElement {
  const { run, spec, point, model } = useSelected();
  const simulated = run?.machine.simulated;
  const survival = `${GLOSSARY.tailEntry} This is the prediction for ${model.name}.`;
  return (
    <div className="tune-summary">
      <h2 className="row large">
        <code>{kernelId(spec)}</code>
        <Standing />
      </h2>
      {pairId(spec) === 'shani+avx2' && (
        <small>
          It runs each 8-lane group as two 128-bit halves, since 256-bit code stalls SHA-NI.
        </small>
      )}
      <Stats>
        <Stat
          label={simulated ? 'Simulated' : 'Throughput'}
          value={point ? formatNumber(point.mibPerSec) : UNKNOWN}
          unit={point && 'MiB/s'}
        />
        {!simulated && (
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
          value={formatSurvival(model.shipped(spec).tailEntry)}
          unit={run && !model.basis && 'if random'}
        />
        <Stat
          label={<Term meaning={TERMS.counted}>Counted</Term>}
          value={point ? formatSurvival(point.tailEntryCounted) : UNKNOWN}
        />
        {point?.shipped && <Stat label="Built-in" value={formatNumber(point.shipped.mibPerSec)} />}
      </Stats>
      <Actions />
    </div>
  );
}
