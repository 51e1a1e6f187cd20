/** Sends dropped or opened paths to the view that is made for them. */
import { call } from '../api/call.ts';
import { openFiles } from '../collisions/index.tsx';
import { listDigests } from '../digests/index.tsx';
import { counted } from '../kit/format.ts';
import { dismissWarnings, notify } from '../kit/toasts.tsx';
import { verifyFound } from '../repository/index.tsx';
import { importRuns } from '../runs/index.tsx';
import { showView, useNavigation } from './navigation.ts';
import { exactPaths } from './path-picker.tsx';

export async function openPaths(given: string[]): Promise<void> {
  dismissWarnings();
  const paths = await exactPaths(given);
  if (paths.length === 0) return;
  const found = await call('shell.classify', { paths });
  const kinds = found.map(({ kind }) => kind);
  const onlyFiles = kinds.every((kind) => kind === 'file' || kind === 'run');
  const { view } = useNavigation.getState();

  // A view that is about files takes whatever is dropped on it, even a damaged run.
  if (view === 'digests') return listDigests(paths);
  if (view === 'collisions' && onlyFiles) return openFiles(paths);
  if (view === 'runs' ? onlyFiles : kinds.every((kind) => kind === 'run')) {
    showView('runs');
    return importRuns(paths);
  }
  // A folder dropped on Repository may lie anywhere inside a working tree.
  const verifiable = found.filter(
    ({ kind, repositories }) =>
      kind === 'repository' ||
      repositories === 'some' ||
      (view === 'repository' && kind === 'folder'),
  );
  if (verifiable.length > 0) {
    const left = paths.length - verifiable.length;
    if (left > 0)
      notify(`Left out, as not git's: ${counted(left, 'item')}. Digests hashes any file.`);
    showView('repository');
    return verifyFound(verifiable);
  }
  showView('digests');
  return listDigests(paths);
}
