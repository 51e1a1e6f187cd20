import { FolderOutput } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import {
  existsIn,
  kernelId,
  type KernelSpec,
  LANGUAGE_NAMES,
  pairId,
  type Plan,
} from '../../solver/index.ts';
import { attempt, call } from '../api/index.ts';
import { counted } from '../kit/format.ts';
import { Dialog, DialogButton, Notice, notify, Segmented } from '../kit/index.ts';
import { simulatedOn } from '../measurement/index.ts';
import { pickPaths } from '../shell/index.ts';
import { useShown } from './shown.ts';

/** `plan` is the user's own, to export in place of the shipped one. */
type Props = { spec: KernelSpec; plan?: Plan };

function ExportDialog({ spec, plan, onClose }: Props & { onClose: () => void }): ReactElement {
  const { run } = useShown();
  const [lang, setLang] = useState(run?.lang ?? 'c');
  const kernel = kernelId(spec);
  const what = plan ? 'your plan' : kernel;
  const write = async (): Promise<void> => {
    onClose();
    const [directory] = await pickPaths({ title: `Export ${what} to a folder`, kind: 'folder' });
    if (directory === undefined) return;
    // The export's README says so if the kernel was chosen from a simulation.
    const choice = plan ? { plan } : { simulatedOn: simulatedOn(run, spec) };
    const { files } = await call('export.write', { ...choice, kernel, lang, directory });
    notify(`Wrote ${counted(files.length, 'file')} to ${directory}. Start with its README.md.`);
  };
  return (
    <Dialog
      title={`Export ${what}`}
      onClose={onClose}
      onSubmit={() => void attempt(write)}
      submit="Choose a folder…"
      disabled={!existsIn(lang, spec)}
    >
      <p>An export is a C library, a Go module or a Rust crate, with its own tests.</p>
      <Segmented label="Language" choices={LANGUAGE_NAMES} value={lang} onChange={setLang} />
      {!existsIn(lang, spec) && <Notice tone="warning">{pairId(spec)} exists only in C.</Notice>}
    </Dialog>
  );
}

export function ExportButton(props: Props): ReactElement {
  const dialog = (close: () => void) => <ExportDialog {...props} onClose={close} />;
  return (
    <DialogButton icon={FolderOutput} variant={props.plan && 'quiet'} dialog={dialog}>
      Export{props.plan && ' plan'}…
    </DialogButton>
  );
}
