import { FileArchive, FolderGit2, Play, Square } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { asDropped, sentence, useQuery } from '../api/index.ts';
import { Badge, Button, Checkbox, EmptyState, Notice, Term, View } from '../kit/index.ts';
import { pickPaths } from '../shell/index.ts';
import { DroppedList } from './dropped.tsx';
import { Report } from './report.tsx';
import './repository.css';
import { Running } from './running.tsx';
import { useOptions, verification, verifyPath } from './state.ts';
import { TERMS } from './terms.ts';

export { openRepositories } from './dropped.tsx';

async function choose(kind: 'folder' | 'file'): Promise<void> {
  const title = kind === 'folder' ? 'Choose a git repository' : 'Choose a pack or bundle';
  const [path] = await pickPaths({ title, kind });
  if (path !== undefined) verifyPath(path);
}

function Toolbar({ running }: { running: boolean }): ReactElement {
  const { contents, path } = useOptions();
  const inflater = useQuery('repository.reader', {}).data?.inflater;
  return (
    <>
      <Button icon={FolderGit2} onClick={() => void choose('folder')}>
        Repository…
      </Button>
      <Button icon={FileArchive} onClick={() => void choose('file')}>
        Pack or bundle…
      </Button>
      <span className="repository-path mono muted truncate" title={asDropped(path)}>
        {asDropped(path)}
      </span>
      {inflater && (
        <Badge>
          <Term meaning={TERMS[inflater]}>{inflater}</Term>
        </Badge>
      )}
      <Checkbox
        label={<Term meaning={TERMS.contents}>Also check file contents</Term>}
        value={contents}
        disabled={running}
        onChange={(contents) => useOptions.setState({ contents })}
      />
      <Button
        variant={running ? undefined : 'primary'}
        icon={running ? Square : Play}
        disabled={path === undefined}
        onClick={() => (running ? verification.cancel() : path && verifyPath(path))}
      >
        {running ? 'Cancel' : 'Verify'}
      </Button>
    </>
  );
}

export function RepositoryView(): ReactElement {
  const { status, input, progress, result, error } = verification.useState();
  const outdated = useOptions(({ contents }) => contents) && result && !input?.contents;
  const unavailable = useQuery('repository.reader', {}).error;
  const body = (): ReactNode => {
    if (status === 'running') return <Running progress={progress} />;
    // Damage stands whatever else is checked. "Verified" would seem to cover the contents.
    if (outdated && result.verdict === 'verified') return null;
    if (result) return <Report report={result} />;
    return (
      <EmptyState icon={FolderGit2} title="Choose or drop a repository, pack or bundle">
        Every object that it stores is hashed again with collision detection, every checksum is
        checked, and every object that its refs need is looked for. Nothing is written to it, and
        git need not be installed.
      </EmptyState>
    );
  };
  return (
    <View
      title="Repository"
      className="repository"
      toolbar={<Toolbar running={status === 'running'} />}
    >
      {outdated ? (
        <Notice tone="warning">
          File contents are not checked yet. Press Verify, or untick the box for the last report.
        </Notice>
      ) : (
        <DroppedList />
      )}
      {unavailable && !error && <Notice tone="warning">{sentence(unavailable)}</Notice>}
      {error && <Notice tone="bad">{sentence(error)}</Notice>}
      {body()}
    </View>
  );
}
