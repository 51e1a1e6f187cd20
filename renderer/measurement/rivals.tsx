/** The other SHA-1 libraries that sweeps and benchmarks time beside the kernels. */
import { FilePlus, FolderPlus, Swords } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { z } from 'zod';
import { remembered, useQuery } from '../api/index.ts';
import { baseName } from '../kit/format.ts';
import { Button, Checkbox, Dialog, DialogButton, Notice } from '../kit/index.ts';
import { pickPaths } from '../shell/index.ts';

export const useRivals = remembered('rivals', { paths: z.array(z.string()).catch([]) });

function RivalsDialog(props: { onClose: () => void; onChosen: () => void }): ReactElement {
  const { data: tools, error } = useQuery('measure.tools', {});
  const { paths } = useRivals.getState();
  /** Whether each library that was chosen before, or picked here, is ticked. */
  const [ticks, setTicks] = useState(new Map(paths.map((path) => [path, true])));
  const tick = (path: string, on: boolean): void => setTicks((all) => new Map(all).set(path, on));
  const installed = new Map(tools?.rivals.map(({ path, name }) => [path, name]));
  const listed = [...new Set([...installed.keys(), ...ticks.keys()])];
  const labelOf = (path: string): ReactElement => (
    <>
      {installed.get(path) ?? baseName(path)} <small className="mono column">{path}</small>
    </>
  );

  async function add(kind: 'file' | 'folder'): Promise<void> {
    const title = kind === 'file' ? 'Choose a shared library' : 'Choose the reference’s source';
    const [path] = await pickPaths({ title, kind });
    if (path !== undefined) tick(path, true);
  }

  function keep(): void {
    useRivals.setState({ paths: [...ticks.keys()].filter((path) => ticks.get(path)) });
    props.onClose();
  }

  return (
    <Dialog
      title="Race the library that you use today"
      onClose={props.onClose}
      onSubmit={() => {
        keep();
        props.onChosen();
      }}
      submit="Measure now"
      actions={<Button onClick={keep}>Keep for later</Button>}
    >
      <p>
        Each ticked library is checked for right digests and for flagging SHAttered, then timed in
        the same rounds as the kernels. It needs the interface of sha1collisiondetection (
        <code>SHA1DCInit</code>) or OpenSSL (<code>SHA1_Init</code>). Its code runs as you, so add
        only what you trust.
      </p>
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="stack tight">
        {listed.map((path) => (
          <Checkbox
            key={path}
            label={labelOf(path)}
            value={ticks.get(path) ?? false}
            onChange={(on) => tick(path, on)}
          />
        ))}
        {tools && listed.length === 0 && <p className="muted">None was found installed.</p>}
      </div>
      <div className="row">
        <Button icon={FilePlus} onClick={() => void add('file')}>
          Add a library…
        </Button>
        <Button icon={FolderPlus} onClick={() => void add('folder')}>
          Add a source folder…
        </Button>
      </div>
    </Dialog>
  );
}

/** `onChosen` starts the view's own measurement. */
export function RivalsButton({ onChosen }: { onChosen: () => void }): ReactElement {
  const count = useRivals(({ paths }) => paths.length);
  const dialog = (close: () => void) => <RivalsDialog onClose={close} onChosen={onChosen} />;
  return (
    <DialogButton icon={Swords} dialog={dialog}>
      Rivals{count > 0 && ` (${count})`}…
    </DialogButton>
  );
}
