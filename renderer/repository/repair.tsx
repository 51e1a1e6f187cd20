import { Wrench } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, Panel, saveText } from '../kit/index.ts';

/** The cause of a repository's problems, and the one thing to do about them. */
export function Repair(props: { diagnosis: string; script: string | undefined }): ReactElement {
  const { diagnosis, script } = props;
  const save = script && (
    <Button variant="primary" icon={Wrench} onClick={() => saveText('repair.sh', script)}>
      Save repair script
    </Button>
  );
  return (
    <Panel title="Cause and remedy" className="repository-repair" actions={save}>
      <p>{diagnosis}.</p>
      <p className="muted">
        Save the script and run <code>sh repair.sh CLONE</code>, where CLONE is a sound clone. It
        moves damaged files aside, salvages what only this copy has, and says what no clone could
        supply.
      </p>
    </Panel>
  );
}
