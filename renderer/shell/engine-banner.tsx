import { type ReactElement, useEffect } from 'react';
import { useEngineHealth } from '../api/call.ts';
import { Button, Notice } from '../kit/index.ts';
import { loadMachine } from './machine.ts';

/** Restarts the engine with a light request: any request starts a new engine, and any answer marks it alive. */
const revive = (): void => void loadMachine();

/** Says that the engine died, and restarts it: once by itself, and after that when asked. */
export function EngineBanner(): ReactElement | null {
  const { alive, death } = useEngineHealth();
  useEffect(() => {
    if (!alive) revive();
  }, [alive]);
  if (death === undefined) return null;
  const dismiss = (): void => useEngineHealth.setState({ death: undefined });
  const action = (
    <Button onClick={alive ? dismiss : revive}>{alive ? 'Dismiss' : 'Try again'}</Button>
  );
  return (
    <div className="engine-banner" role="alert">
      <Notice tone="warning" action={action}>
        <strong>The engine stopped</strong> ({death}).{' '}
        {alive
          ? 'It has been restarted. Saved runs are safe; a job that was running must be started again.'
          : 'Nothing can be measured or hashed until it is back.'}
      </Notice>
    </div>
  );
}
