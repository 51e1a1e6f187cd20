import { type ReactElement, useState } from 'react';
import { attempt, call } from '../api/index.ts';
import { Dialog, TextInput } from '../kit/index.ts';
import { refreshRuns } from '../shell/index.ts';

export const MOST_NAME_LETTERS = 120;

export function RenameDialog(props: {
  run: { id: string; name: string };
  onClose: () => void;
}): ReactElement {
  const { run, onClose } = props;
  const [name, setName] = useState(run.name);
  async function rename(): Promise<void> {
    await attempt(() => call('runs.rename', { id: run.id, name }));
    refreshRuns();
    onClose();
  }
  return (
    <Dialog
      title="Rename run"
      onClose={onClose}
      onSubmit={() => void rename()}
      submit="Rename"
      disabled={name.trim() === ''}
    >
      <TextInput
        label="Name"
        value={name}
        maxLength={MOST_NAME_LETTERS}
        onChange={setName}
        onFocus={({ target }) => target.select()}
      />
    </Dialog>
  );
}
