import { Pencil } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { attempt, call } from '../api/index.ts';
import { Dialog, DialogButton, TextInput } from '../kit/index.ts';
import { refreshRuns } from '../shell/index.ts';

export const MOST_NAME_LETTERS = 120;

type Named = { id: string; name: string };

function RenameDialog({ id, onClose, ...run }: Named & { onClose: () => void }): ReactElement {
  const [name, setName] = useState(run.name);
  async function rename(): Promise<void> {
    await attempt(() => call('runs.rename', { id, name }));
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

export function RenameButton({ label, ...run }: Named & { label: string }): ReactElement {
  const dialog = (close: () => void) => <RenameDialog {...run} onClose={close} />;
  return <DialogButton icon={Pencil} aria-label={label} dialog={dialog} />;
}
