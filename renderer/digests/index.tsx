/** The digests of dropped files and folders, with any attack at the top. */
import { Download, FileDigit, Files, FolderOpen, X } from 'lucide-react';
import type { ReactElement } from 'react';
import type { DigestList } from '../../engine/checksums/digest-list.ts';
import { createTask, isCopy, useQuery } from '../api/index.ts';
import { baseName, counted, formatBytes, formatCount } from '../kit/format.ts';
import {
  Button,
  EmptyState,
  latin1Bytes,
  Notice,
  ProgressBar,
  saveCsv,
  saveText,
  View,
} from '../kit/index.ts';
import { openRepositories } from '../repository/index.tsx';
import { pickPaths, showView } from '../shell/index.ts';
import { gitAmong } from './git-objects.ts';
import { DigestTable } from './table.tsx';
import './digests.css';

const listing = createTask('lab.digests', {
  label: 'Hashing',
  describe: ({ files, fraction }) => ({ fraction, detail: `${counted(files, 'file')} done` }),
});

export async function listDigests(paths: string[]): Promise<void> {
  if (paths.length > 0) await listing.start({ paths, copies: paths.every(isCopy) });
}

/** The buttons that add files or a folder to the list. A list of uploaded copies is replaced, as it lies in another folder. */
function Choosers(): ReactElement {
  const { input, status, result } = listing.useState();
  const asked = status !== 'idle' && !input?.copies ? (input?.paths ?? []) : [];
  const listed = asked.filter((path) => !result?.absent.includes(path));
  const verb = listed.length > 0 ? 'Add' : 'Choose';
  async function choose(kind: 'files' | 'folder'): Promise<void> {
    const title = kind === 'files' ? 'Hash files' : 'Hash a folder';
    const chosen = await pickPaths({ title, kind });
    if (chosen.length > 0) await listDigests([...listed, ...chosen]);
  }
  return (
    <div className="row">
      <Button icon={Files} onClick={() => void choose('files')}>
        {verb} files…
      </Button>
      <Button icon={FolderOpen} onClick={() => void choose('folder')}>
        {verb} a folder…
      </Button>
      {status !== 'idle' && (
        <Button variant="quiet" icon={X} disabled={status === 'running'} onClick={listing.reset}>
          Clear
        </Button>
      )}
    </div>
  );
}

function Exports({ list: { rows } }: { list: DigestList }): ReactElement {
  const saveList = (): void => {
    const lines = rows.map((row) => ('line' in row ? row.line : '')).join('');
    saveText('SHA1SUMS', latin1Bytes(lines));
  };
  const saveTable = (): void =>
    saveCsv('digests.csv', [
      ['name', 'status', 'sha1', 'bytes', 'reason'],
      ...rows.map((row) =>
        'sha1' in row
          ? [row.name, row.status, row.sha1, row.bytes, '']
          : [row.name, row.status, '', '', row.reason],
      ),
    ]);
  return (
    <div className="row">
      <Button icon={Download} onClick={saveList}>
        Save checksum list
      </Button>
      <Button icon={Download} onClick={saveTable}>
        Save as CSV
      </Button>
    </div>
  );
}

const STOPPED = {
  cancelled: 'Cancelled: the rest were not checked.',
  limit: 'The list stops here, and the rest were not checked; “sha1scope hash -r” has no limit.',
};

function Summary({ list: { folder, rows, absent, stopped } }: { list: DigestList }): ReactElement {
  const hashed = rows.filter((row) => 'sha1' in row);
  const attacks = hashed.filter(({ status }) => status === 'attack').length;
  const left = rows.length - hashed.length;
  const bytes = hashed.reduce((sum, row) => sum + row.bytes, 0);
  const complete = hashed.length > 0 && left + absent.length === 0 && !stopped;
  const partial = hashed.length > 0 ? 'No attack in what was read.' : 'Nothing was checked.';
  const clean = complete ? 'No attack.' : partial;
  return (
    <Notice tone={attacks > 0 ? 'bad' : complete ? 'good' : 'warning'}>
      <output aria-label="Summary">
        <strong>{attacks > 0 ? `Collision attack in ${counted(attacks, 'file')}.` : clean}</strong>{' '}
        Hashed {counted(hashed.length, 'file')}, {formatBytes(bytes)}.{' '}
        {left > 0 && `${formatCount(left)} skipped or unreadable. `}
        {absent.length > 0 && `Left out, as not found: ${absent.join(', ')}. `}
        {stopped && STOPPED[stopped]}
      </output>
      {hashed.length > 0 && (
        <p>
          Check a saved list from {folder ? <code>{folder}</code> : 'the files’ own folder'}, with{' '}
          <code>sha1sum -c</code>.
          {!folder && ' A browser hides folders, so the list has only the names above.'}
        </p>
      )}
    </Notice>
  );
}

/** Warns that git objects were not checked. A pack's own digest says nothing of them, though "No attack" might seem to. */
function GitFiles({ paths, list }: { paths: string[]; list: DigestList }): ReactElement | null {
  const { data = [], loading } = useQuery('shell.classify', { paths });
  const dropped = data.filter(({ kind }) => kind === 'repository').map(({ path }) => path);
  const git = new Set([...dropped, ...gitAmong(list.rows.map(({ path }) => path))]);
  if (loading || git.size === 0) return null;
  const verify = (): void => {
    showView('repository');
    void openRepositories([...git]);
  };
  return (
    <Notice tone="warning" action={<Button onClick={verify}>Verify objects</Button>}>
      The git objects in{' '}
      {counted(git.size, 'repository, pack or bundle', 'repositories, packs or bundles')} were not
      checked: only the files were hashed.
    </Notice>
  );
}

export function DigestsView(): ReactElement {
  const { status, input, progress, result, error } = listing.useState();
  const toolbar = status !== 'idle' && (
    <>
      <Choosers />
      <span className="grow" />
      {result && <Exports list={result} />}
    </>
  );
  return (
    <View title="Digests" toolbar={toolbar}>
      {status === 'idle' && (
        <EmptyState icon={FileDigit} title="Drop files or a folder" actions={<Choosers />}>
          Each file gets its SHA-1, and any that is half of a collision is flagged.
        </EmptyState>
      )}
      {status === 'running' && (
        <Notice action={<Button onClick={listing.cancel}>Cancel</Button>}>
          Hashing
          {progress && ` file ${formatCount(progress.files + 1)}: ${baseName(progress.path)}`}
          {progress?.fraction !== undefined && (
            <ProgressBar label="This file" fraction={progress.fraction} />
          )}
        </Notice>
      )}
      {error && <Notice tone="bad">{error}</Notice>}
      {result && <Summary list={result} />}
      {result && input && <GitFiles paths={input.paths} list={result} />}
      {result && result.rows.length > 0 && <DigestTable rows={result.rows} />}
    </View>
  );
}
