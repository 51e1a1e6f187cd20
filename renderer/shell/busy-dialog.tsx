import type { ReactElement } from 'react';
import { useRunningTask } from '../api/task.ts';
import { Button } from '../kit/controls.tsx';
import { Dialog } from '../kit/dialog.tsx';

/** Asks what to do when a task is started while another one runs. */
export function BusyDialog(): ReactElement | null {
  const { running, waiting } = useRunningTask();
  if (!running || !waiting) return null;
  return (
    <Dialog
      title="Another job is running"
      onClose={() => waiting.answer(false)}
      actions={
        <>
          <Button onClick={() => waiting.answer(false)}>Never mind</Button>
          <Button
            variant="primary"
            disabled={running.stopping}
            onClick={() => waiting.answer(true)}
          >
            Stop it and start now
          </Button>
        </>
      }
    >
      <p>
        Two jobs at once would spoil each other’s timings. <strong>{waiting.label}</strong> will
        start when <strong>{running.label}</strong> ends{running.detail && ` (${running.detail})`}.
        A job that you stop keeps what it has measured.
      </p>
    </Dialog>
  );
}
