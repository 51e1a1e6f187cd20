import type { ReactElement } from 'react';
import { sentence } from '../api/index.ts';
import { baseName, formatDuration, Notice, plural } from '../kit/index.ts';
import { TimeBars } from './bars.tsx';
import { race } from './state.ts';

export function GitRace(): ReactElement | null {
  const { status, progress, result, error } = race.useState();
  if (error) return <Notice tone="bad">{sentence(error)}</Notice>;
  if (status === 'running')
    return <Notice>{progress?.step ?? 'Looking at the repository'}…</Notice>;
  if (status === 'cancelled')
    return <Notice>The race was cancelled, so there is no result.</Notice>;
  if (!result) return null;

  const { work, pack, objects, threads, kernel, git, rounds, seconds } = result;
  const cloned = work === 'clone';
  const ratio = seconds.git / seconds.ours;
  const times = (factor: number): string => `${factor.toFixed(1)} times as fast as`;
  const bars = [
    {
      name: cloned ? 'sha1scope git' : 'sha1scope',
      seconds: seconds.ours,
      note: formatDuration(seconds.ours),
    },
    { name: git, seconds: seconds.git, note: formatDuration(seconds.git) },
  ];
  const did = cloned ? 'cloned this repository' : 'indexed this pack';
  const subject = cloned ? 'git clone --bare --no-local' : baseName(pack);
  const headline =
    seconds.git < 0.2
      ? `This ${cloned ? 'repository' : 'pack'} is too small for a ratio: much of git’s time is its start.`
      : ratio >= 1
        ? `${bars[0]!.name} ${did} ${times(ratio)} ${git}.`
        : `${git} ${did} ${times(1 / ratio)} ${bars[0]!.name}.`;
  const method = `${rounds === 1 ? 'One run' : `The median of ${rounds} runs`} each, on ${plural(threads, 'thread')}`;
  return (
    <TimeBars
      title={`Against git ${work}`}
      fileName="against-git"
      category="Program"
      measure={cloned ? 'Time to clone' : 'Time to index'}
      nameWidth={120}
      bars={bars}
      about={{
        [cloned ? 'Clone' : 'Pack']: `${subject}, ${plural(objects, 'object')}`,
        Kernel: kernel,
        Method: method,
      }}
      footer={
        <p className="small">
          {headline}{' '}
          <span className="muted">
            {method}, of {subject} with its {plural(objects, 'object')}.{' '}
            {cloned ? 'Both clones held the same objects' : 'Both wrote the same index'}, in a
            temporary folder.
          </span>
        </p>
      }
    />
  );
}
