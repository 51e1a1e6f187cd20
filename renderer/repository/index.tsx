import { FileArchive, FolderGit2 } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { asDropped, useQuery } from '../api/index.ts';
import {
  Badge,
  Button,
  Checkbox,
  EmptyState,
  Notice,
  StartButton,
  Term,
  View,
} from '../kit/index.ts';
import { pickPaths } from '../shell/index.ts';
import { Repairing } from './repair.tsx';
import { Report } from './report.tsx';
import { Running } from './running.tsx';
import { openRepositories, survey, useOptions, verification, verifyAgain } from './state.ts';
import { Survey } from './survey.tsx';
import { TERMS } from './terms.ts';
import './repository.css';

export { openRepositories, verifyFound } from './state.ts';

async function choose(kind: 'folder' | 'file'): Promise<void> {
  const title =
    kind === 'folder' ? 'Choose a git repository, or a folder of them' : 'Choose a pack or bundle';
  const [path] = await pickPaths({ title, kind });
  if (path !== undefined) await openRepositories([path]);
}

function Toolbar({ running }: { running: boolean }): ReactElement {
  const { contents, path } = useOptions();
  const hasSurvey = survey.useState(({ status }) => status !== 'idle');
  const inflater = useQuery('repository.reader', {}).data?.inflater;
  return (
    <>
      <Button icon={FolderGit2} onClick={() => void choose('folder')}>
        Repository…
      </Button>
      <Button icon={FileArchive} onClick={() => void choose('file')}>
        Pack or bundle…
      </Button>
      <span className="grow mono muted truncate" title={asDropped(path)}>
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
      <StartButton
        running={running}
        disabled={path === undefined && !hasSurvey}
        onStart={verifyAgain}
        onStop={(hasSurvey ? survey : verification).cancel}
      >
        Verify
      </StartButton>
    </>
  );
}

export function RepositoryView(): ReactElement {
  const one = verification.useState();
  const many = survey.useState();
  const { status, input, progress, result, error } = many.status === 'idle' ? one : many;
  const outdated = useOptions(({ contents }) => contents) && result && !input?.contents;
  const unavailable = useQuery('repository.reader', {}).error;
  const body = (): ReactNode => {
    if (status === 'running') return <Running progress={progress} />;
    // "Verified" is hidden once the user asks for contents too, since it did not cover them. A report of damage still holds.
    if (outdated && result.verdict === 'verified') return null;
    if (result && 'repositories' in result) return <Survey result={result} />;
    if (result) return <Report report={result} />;
    return (
      <EmptyState icon={FolderGit2} title="Choose or drop a repository, pack or bundle">
        Every object that it stores is hashed again with collision detection, every checksum is
        checked, and every object that its refs need is looked for. Nothing is written to it, and
        git need not be installed. A folder of repositories, such as a server’s, gives a table.
      </EmptyState>
    );
  };
  const toolbar = <Toolbar running={status === 'running'} />;
  return (
    <View title="Repository" className="repository" toolbar={toolbar}>
      {outdated && (
        <Notice tone="warning">
          File contents are not checked yet. Press Verify, or untick the box for the last report.
        </Notice>
      )}
      {unavailable && !error && <Notice tone="warning">{unavailable}</Notice>}
      {error && <Notice tone="bad">{error}</Notice>}
      {body()}
      <Repairing />
    </View>
  );
}
