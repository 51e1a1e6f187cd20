import { Cpu, TriangleAlert } from 'lucide-react';
import type { ReactElement } from 'react';
import type { KernelList } from '../../engine/measure/machine.ts';
import { cancelRunningTask, useRunningTask } from '../api/task.ts';
import { Button, ProgressBar } from '../kit/controls.tsx';
import { formatPercent } from '../kit/format.ts';
import { GLOSSARY, Term } from '../kit/term.tsx';
import { useMachine } from './machine.ts';
import { useShortcuts } from './shortcuts.ts';

function NoiseLevel(): ReactElement {
  const noise = useMachine((state) => state.noise);
  if (!noise || noise.level === 'unknown') return <span>not measured</span>;
  return (
    <strong data-level={noise.level}>
      {noise.level === 'high' && <TriangleAlert aria-hidden />}
      {noise.level} (±{formatPercent(noise.spread)})
    </strong>
  );
}

function CoreName({ list }: { list: KernelList }): ReactElement {
  if (list.core === 'native')
    return <Term meaning="The core was compiled for this machine.">Native</Term>;
  return (
    <strong data-level="high">
      <TriangleAlert aria-hidden />
      <Term
        meaning={`It is slower than the native core, and cannot read repositories. It runs because ${list.coreNotice}.`}
      >
        WebAssembly
      </Term>
    </strong>
  );
}

function RunningJob(): ReactElement {
  const { running, sending } = useRunningTask();
  const idle = sending ? <strong>Sending the dropped files</strong> : 'Idle';
  useShortcuts(running ? { Escape: cancelRunningTask } : {});
  return (
    <div className="status-job">
      <output>
        {running ? <strong>{running.stopping ? 'Stopping' : running.label}</strong> : idle}
      </output>
      {running?.fraction !== undefined && (
        <ProgressBar label={running.label} fraction={running.fraction} />
      )}
      {running?.detail && <span className="truncate">{running.detail}</span>}
      {running && (
        <Button variant="quiet" aria-label="Stop the running job" onClick={cancelRunningTask}>
          <kbd>Esc</kbd> Stop
        </Button>
      )}
    </div>
  );
}

export function StatusBar(): ReactElement {
  const machine = useMachine((state) => state.list);
  return (
    <footer className="status-bar">
      <div className="status-cpu">
        <Cpu aria-hidden />
        <span className="truncate">{machine?.cpu}</span>
      </div>
      <div>{machine && <CoreName list={machine} />}</div>
      <div>
        <Term meaning={`The kernel that hashes a lone message here. ${GLOSSARY.kernel}`}>One</Term>
        <code>{machine?.active}</code>
      </div>
      <div>
        <Term meaning="The kernel that hashes many messages here: a repository’s objects, or a folder’s files.">
          Many
        </Term>
        <code>{machine?.activeMany}</code>
      </div>
      <div>
        <Term meaning={GLOSSARY.noise}>Noise</Term>
        <NoiseLevel />
      </div>
      <RunningJob />
    </footer>
  );
}
