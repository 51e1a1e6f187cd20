import type { ReactElement } from 'react';
import { useRunningTask } from '../api/task.ts';
import { Dialog } from '../kit/dialog.tsx';

/** Asks what to do when a task is started while another one runs. */
export function BusyDialog(): ReactElement | null {
  const { running, waiting } = useRunningTask();
  if (!running || !waiting) return null;
  return (
    <Dialog
      title="Another job is running"
      onClose={() => waiting.answer(false)}
      onSubmit={() => waiting.answer(true)}
      submit="Stop it and start now"
      disabled={running.stopping}
    >
      <p>
        Two jobs at once would spoil each other’s timings. <strong>{waiting.label}</strong> will
        start when <strong>{running.label}</strong> ends{running.detail && ` (${running.detail})`}.
        A job that you stop keeps what it has measured.
      </p>
    </Dialog>
  );
}
