import { Cpu, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { cancelRunningTask, useRunningTask } from '../api/task.ts';
import { formatPercent } from '../kit/format.ts';
import { Button, GLOSSARY, ProgressBar, Term } from '../kit/index.ts';
import { useMachine } from './machine.ts';
import { useShortcuts } from './shortcuts.ts';

const ONE = `The kernel that hashes a lone message here. ${GLOSSARY.kernel}`;
const MANY =
  'The kernel that hashes many messages here: a repository’s objects, or a folder’s files.';

function Warning({ children }: { children: ReactNode }): ReactElement {
  return (
    <strong className="line" data-tone="warning">
      <TriangleAlert aria-hidden />
      {children}
    </strong>
  );
}

function NoiseLevel(): ReactNode {
  const { noise } = useMachine();
  if (!noise || noise.level === 'unknown') return 'not measured';
  const text = `${noise.level} (±${formatPercent(noise.spread)})`;
  return noise.level === 'high' ? <Warning>{text}</Warning> : <strong>{text}</strong>;
}

function RunningJob(): ReactElement {
  const { running, sending } = useRunningTask();
  const idle = sending ? <strong>Sending the dropped files</strong> : 'Idle';
  useShortcuts(running ? { Escape: cancelRunningTask } : {});
  return (
    <div className="line">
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
  const { list } = useMachine();
  const fallback = `It is slower than the native core, and cannot read repositories. It runs because ${list?.coreNotice}.`;
  return (
    <footer className="status-bar line small muted figures nowrap">
      <div className="line">
        <Cpu aria-hidden />
        <span className="truncate">{list?.cpu}</span>
      </div>
      {list?.core === 'native' && (
        <Term meaning="The core was compiled for this machine.">Native</Term>
      )}
      {list && list.core !== 'native' && (
        <Warning>
          <Term meaning={fallback}>WebAssembly</Term>
        </Warning>
      )}
      <div>
        <Term meaning={ONE}>One</Term> <code>{list?.active}</code>
      </div>
      <div>
        <Term meaning={MANY}>Many</Term> <code>{list?.activeMany}</code>
      </div>
      <div className="line">
        <Term meaning={GLOSSARY.noise}>Noise</Term> <NoiseLevel />
      </div>
      <RunningJob />
    </footer>
  );
}
