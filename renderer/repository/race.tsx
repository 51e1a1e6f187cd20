import type { ReactElement } from 'react';
import type { Race } from '../../engine/measure/repository/race.ts';
import { baseName, counted, formatDuration } from '../kit/format.ts';
import { Notice } from '../kit/index.ts';
import { TimeBars } from './bars.tsx';
import { race } from './state.ts';

/** In a race shorter than this, much of git's time is the start of its process. */
const LEAST_SECONDS = 0.2;

function headline({ racers }: Race): string {
  const ours = racers[0]!;
  const git = racers.find(({ width }) => !width);
  if ((git ?? ours).seconds < LEAST_SECONDS) return 'This pack is too small for a ratio.';
  if (!git) return '';
  const [faster, slower] = ours.seconds <= git.seconds ? [ours, git] : [git, ours];
  const ratio = (slower.seconds / faster.seconds).toFixed(1);
  return `${faster.name} indexed this pack ${ratio} times as fast as ${slower.name}.`;
}

/** The race of the repository at `path`. That of another repository is never shown here. */
export function RaceChart({ path }: { path: string }): ReactElement | null {
  const { status, input, progress, result, error } = race.useState();
  if (status === 'idle' || input?.path !== path) return null;
  if (error) return <Notice tone="bad">{error}</Notice>;
  const shown = result ?? progress;
  if (!shown?.racers.length) {
    if (status !== 'running') return <Notice>The race was stopped before any result.</Notice>;
    return <Notice>The pack is indexed once untimed, and then by each racer in turn.</Notice>;
  }

  const { pack, objects, threads, racers } = shown;
  const bars = racers.map(({ name, width = 1, seconds }) => ({
    name: width > 1 ? `${name}, ${width} at once` : name,
    seconds,
    note: formatDuration(seconds),
  }));
  const turns = Math.min(...racers.map(({ samples }) => samples.length));
  const unfinished = status === 'running' ? ', still measuring' : ', stopped early';
  const method = `${turns === 1 ? 'One turn' : `The median of ${turns} turns`} each, on ${counted(threads, 'thread')}${status === 'done' ? '' : unfinished}`;
  const subject = `${baseName(pack)}, ${counted(objects, 'object')}`;
  return (
    <TimeBars
      title="Indexing race"
      fileName="indexing-race"
      category="Indexed by"
      measure="Time to index"
      nameWidth={240}
      bars={bars}
      about={{ Pack: subject, Method: method }}
      footer={
        <p className="small">
          {headline(shown)}{' '}
          <span className="muted">
            {method}, of {subject}. All wrote the same index, in a temporary folder.
          </span>
        </p>
      }
    />
  );
}
