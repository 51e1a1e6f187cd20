/** Asks for paths: with the native dialog in Electron, and among the server's files under `serve`. */
import { CornerLeftUp, File, Folder } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { create } from 'zustand';
import type { PickOptions } from '../../engine/api/desktop.ts';
import { call, errorText, useQuery } from '../api/index.ts';
import { desktop } from '../api/transport.ts';
import { counted } from '../kit/format.ts';
import { Button, Checkbox, Dialog, Notice, TextInput } from '../kit/index.ts';
import { dismissWarnings, notify } from '../kit/toasts.tsx';

type Question = PickOptions & { answer: (paths: string[]) => void };

const usePicker = create<{ question?: Question; folder: string }>(() => ({ folder: '.' }));

/** Electron spoils a name that is not UTF-8, so the engine looks for the file that is meant. */
export async function exactPaths(paths: string[]): Promise<string[]> {
  if (!desktop || !paths.some((path) => path.includes('\ufffd'))) return paths;
  return call('shell.recover', { paths }).catch((error: unknown) => {
    notify(errorText(error), 'bad');
    return [];
  });
}

/** Resolves with no paths if the user cancels. A folder to write into need not exist yet. */
export function pickPaths(options: PickOptions): Promise<string[]> {
  dismissWarnings();
  if (desktop) return desktop.call('pick', options).then(exactPaths);
  return new Promise((resolve) => {
    const answer = (paths: string[]): void => {
      usePicker.setState({ question: undefined });
      resolve(paths);
    };
    usePicker.setState({ question: { ...options, answer } });
  });
}

function ServerPicker({ title, kind, answer }: Question): ReactElement {
  const folder = usePicker((state) => state.folder);
  const listing = useQuery('shell.listFolder', { path: folder });
  const [typed, setTyped] = useState<string>();
  const [ticked, setTicked] = useState<string[]>([]);
  const [problem, setProblem] = useState<string>();
  const { entries = [], omitted = 0, parent, path: here = folder } = listing.data ?? {};

  function enter(path: string): void {
    usePicker.setState({ folder: path });
    setTyped(undefined);
    setProblem(undefined);
  }

  async function submit(): Promise<void> {
    if (ticked.length > 0 && !typed) return answer(ticked);
    const found = await call('shell.locate', { path: typed ?? here });
    const isFile = found.kind === 'file';
    if (kind === 'folder' ? !isFile : isFile) answer([...new Set([...ticked, found.path])]);
    else if (found.kind === 'folder') enter(found.path);
    else setProblem(isFile ? 'That is a file, not a folder.' : 'There is no such file.');
  }

  function control({ name, path, isFolder }: (typeof entries)[number]): ReactElement {
    const tick = (on: boolean): void =>
      setTicked(on ? [...ticked, path] : ticked.filter((other) => other !== path));
    if (kind === 'files' && !isFolder)
      return <Checkbox label={name} value={ticked.includes(path)} onChange={tick} />;
    const [icon, open] = isFolder ? [Folder, () => enter(path)] : [File, () => answer([path])];
    return (
      <Button variant="quiet" icon={icon} disabled={kind === 'folder' && !isFolder} onClick={open}>
        {name}
      </Button>
    );
  }

  const goUp = (): void => enter(parent ?? `${here}/..`);
  return (
    <Dialog
      title={title}
      onClose={() => answer([])}
      onSubmit={() => void submit().catch((error: unknown) => setProblem(errorText(error)))}
      submit={ticked.length > 0 && !typed ? `Choose ${counted(ticked.length, 'file')}` : 'Choose'}
    >
      <TextInput label="Path on the server" value={typed ?? here} onChange={setTyped} />
      {(problem ?? listing.error) && <Notice tone="bad">{problem ?? listing.error}</Notice>}
      <ul className="picker-list panel" aria-label="Files and folders" aria-busy={listing.loading}>
        {parent !== here && (
          <li>
            <Button variant="quiet" repeats icon={CornerLeftUp} onClick={goUp}>
              Parent folder
            </Button>
          </li>
        )}
        {entries.map((entry) => (
          <li key={entry.path}>{control(entry)}</li>
        ))}
        {omitted > 0 && <li className="muted">And {omitted} more: type the path of one.</li>}
      </ul>
    </Dialog>
  );
}

export function PathPicker(): ReactElement | undefined {
  const question = usePicker((state) => state.question);
  return question && <ServerPicker {...question} />;
}
