/** "Repair…": a dialog that shows the dry run, takes clones, and then repairs. */
import { FolderPlus, Wrench } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { create } from 'zustand';
import type { Entry } from '../../engine/repository/repair/repair.ts';
import { createTask, sentence, useQuery } from '../api/index.ts';
import { counted } from '../kit/format.ts';
import { Button, Checkbox, Dialog, Notice, ScrollBox } from '../kit/index.ts';
import { pickPaths } from '../shell/index.ts';
import { verifyAgain } from './state.ts';

const repairing = createTask('repository.repair', {
  label: 'Repairing',
  describe: ({ label }) => ({ detail: label }),
});

/** The repositories that the open dialog is about. */
const useDialog = create<{ paths?: string[] }>(() => ({}));

function RepairDialog({ paths }: { paths: string[] }): ReactElement {
  const [choices, setChoices] = useState({ from: [] as string[], giveUp: false, takeRefs: false });
  const choose = (change: Partial<typeof choices>): void => setChoices({ ...choices, ...change });
  const { status, result, error } = repairing.useState();
  const isIdle = status === 'idle';
  const isRunning = status === 'running';
  const request = { paths, ...choices, dryRun: true };
  const dryRun = useQuery('repository.repair', isIdle ? request : undefined);
  const shown = result ?? (dryRun.loading ? undefined : dryRun.data);
  const isDone = !isIdle && !isRunning;
  const failure = error ?? dryRun.error;
  const isMended = result?.report.verdict === 'verified' && result.left.length === 0;

  async function addClone(): Promise<void> {
    const picked = await pickPaths({ title: 'Choose a clone', kind: 'folder' });
    choose({ from: [...new Set([...choices.from, ...picked])] });
  }

  function close(): void {
    if (isRunning) return repairing.cancel();
    useDialog.setState({}, true);
    repairing.reset();
    if (isDone) verifyAgain();
  }

  const option = (name: 'takeRefs' | 'giveUp', label: string): ReactElement => (
    <Checkbox label={label} value={choices[name]} onChange={(on) => choose({ [name]: on })} />
  );

  const list = (title: string, entries: Entry[] = []): ReactElement | false =>
    entries.length > 0 && (
      <section aria-label={title}>
        <h3>{title}</h3>
        <ol>
          {entries.map(({ repository, message, command }) => (
            <li key={repository + message}>
              {sentence(paths.length > 1 ? `in ${repository}, ${message}` : message)}
              {command && <code>{command}</code>}
            </li>
          ))}
        </ol>
      </section>
    );

  return (
    <Dialog
      title={paths.length > 1 ? `Repair ${paths.length} repositories` : 'Repair the repository'}
      onClose={close}
      submit={isDone ? 'Close' : 'Repair'}
      disabled={!isDone && !(isIdle && shown?.steps.length)}
      onSubmit={isDone ? close : () => void repairing.start({ ...request, dryRun: false })}
    >
      {isIdle && (
        <>
          <p>
            Nothing is written until you press Repair. Lost objects come from clones, which are only
            read. Each file that is replaced is kept.
          </p>
          <div className="stack tight">
            {choices.from.map((path) => (
              <Checkbox
                key={path}
                label={<span className="mono small">{path}</span>}
                value
                onChange={() => choose({ from: choices.from.filter((other) => other !== path) })}
              />
            ))}
            <div className="row">
              <Button icon={FolderPlus} onClick={() => void addClone()}>
                Add a clone…
              </Button>
            </div>
            {option('takeRefs', 'Make the refs that a clone has and the repository has lost')}
            {option(
              'giveUp',
              'Give up the stashes, staged files and commits whose objects are lost',
            )}
          </div>
        </>
      )}
      {failure && <Notice tone="bad">{failure}</Notice>}
      {result && (
        <Notice tone={isMended ? 'good' : 'warning'}>
          After {counted(result.steps.length, 'step')}, the verdict is “{result.report.verdict}”.
        </Notice>
      )}
      <ScrollBox label="Steps" className="repository-steps stack" aria-live="polite">
        {(isRunning || dryRun.loading) && (
          <p className="muted">{isRunning ? 'Repairing…' : 'Looking…'}</p>
        )}
        {list(result ? 'Done' : 'It would', shown?.steps)}
        {list('Left to you', shown?.left)}
        {isIdle && shown?.steps.length === 0 && shown.left.length === 0 && (
          <p>A repair can do nothing about these problems.</p>
        )}
      </ScrollBox>
    </Dialog>
  );
}

/** The repair dialog. It is rendered outside the report, because the report is unmounted while a task runs. */
export function Repairing(): ReactElement | undefined {
  const paths = useDialog((state) => state.paths);
  return paths && <RepairDialog paths={paths} />;
}

export function RepairButton({ paths }: { paths: string[] }): ReactElement {
  return (
    <Button variant="primary" icon={Wrench} onClick={() => useDialog.setState({ paths })}>
      {paths.length > 1 ? 'Repair all…' : 'Repair…'}
    </Button>
  );
}
