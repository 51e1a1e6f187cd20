/** Sends dropped or opened paths to the view that is made for them. */
import { call } from '../api/call.ts';
import { openFiles } from '../collisions/index.tsx';
import { listDigests } from '../digests/index.tsx';
import { openRepository } from '../repository/index.tsx';
import { importRuns } from '../runs/index.tsx';
import { showView, useNavigation } from './navigation.ts';

export async function openPaths(paths: string[]): Promise<void> {
  const [first] = paths;
  if (first === undefined) return;
  const kinds = (await call('shell.classify', { paths })).map(({ kind }) => kind);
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
  const isRepository =
    kinds[0] === 'repository' || (view === 'repository' && kinds[0] === 'folder');
  if (paths.length === 1 && isRepository) {
    showView('repository');
    return openRepository(first);
  }
  showView('digests');
  return listDigests(paths);
}
