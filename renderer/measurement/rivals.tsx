/** The other SHA-1 libraries that sweeps and benchmarks time beside the kernels. */
import { FilePlus, FolderPlus, Swords } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { z } from 'zod';
import { remembered, useQuery } from '../api/index.ts';
import { baseName, Button, Checkbox, Dialog, Notice } from '../kit/index.ts';
import { pickPaths } from '../shell/index.ts';

export const useRivals = remembered('rivals', { paths: z.array(z.string()).catch([]) });

function RivalsDialog(props: { onClose: () => void; onChosen: () => void }): ReactElement {
  const { data: tools, error } = useQuery('measure.tools', {});
  const [ticked, setTicked] = useState(useRivals.getState().paths);
  const [picked, setPicked] = useState(ticked);
  const installed = tools?.rivals ?? [];
  const others = picked.filter((path) => !installed.some((rival) => rival.path === path));
  const rivals = [...installed, ...others.map((path) => ({ name: baseName(path), path }))];

  function tick(path: string, on: boolean): void {
    setTicked((paths) => [...paths.filter((other) => other !== path), ...(on ? [path] : [])]);
  }

  async function add(kind: 'file' | 'folder'): Promise<void> {
    const title = kind === 'file' ? 'Choose a shared library' : 'Choose the reference’s source';
    const [path] = await pickPaths({ title, kind });
    if (path === undefined) return;
    setPicked((paths) => [...new Set([...paths, path])]);
    tick(path, true);
  }

  function keep(): void {
    useRivals.setState({ paths: ticked });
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
      <div className="choice-list">
        {rivals.map(({ name, path }) => (
          <Checkbox
            key={path}
            label={
              <>
                {name} <span className="mono muted small">{path}</span>
              </>
            }
            value={ticked.includes(path)}
            onChange={(on) => tick(path, on)}
          />
        ))}
        {tools && rivals.length === 0 && <p className="muted">None was found installed.</p>}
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
  const [open, setOpen] = useState(false);
  const count = useRivals(({ paths }) => paths.length);
  return (
    <>
      <Button variant="quiet" icon={Swords} onClick={() => setOpen(true)}>
        Rivals{count > 0 && ` (${count})`}…
      </Button>
      {open && <RivalsDialog onClose={() => setOpen(false)} onChosen={onChosen} />}
    </>
  );
}
