import type { ReactElement } from 'react';
import type { ServerProgress, VerifyProgress } from '../../engine/repository/verify.ts';
import { formatBytes, formatCount, formatNumber, formatTimeLeft } from '../kit/format.ts';
import { Panel, ProgressBar, Stat, Stats } from '../kit/index.ts';

type Progress = VerifyProgress | ServerProgress;

export function Running({ progress }: { progress?: Progress }): ReactElement {
  const { objects = 0, bytesHashed = 0, mibPerSec = 0, fraction = 0, secondsLeft } = progress ?? {};
  const time = secondsLeft === undefined ? 'estimating' : formatTimeLeft(secondsLeft);
  return (
    <Panel title={progress?.label ?? 'Starting'} className="repository-running">
      <ProgressBar label="Verification" fraction={fraction} />
      <Stats>
        {progress && 'done' in progress && (
          <Stat
            label="Repositories"
            value={formatCount(progress.done)}
            unit={`of ${formatCount(progress.repositories)}`}
          />
        )}
        <Stat label="Objects" value={formatCount(objects)} />
        <Stat label="Hashed" value={formatBytes(bytesHashed)} />
        <Stat label="Speed" value={formatNumber(mibPerSec)} unit="MiB/s" />
        <Stat label="Time" value={time} />
      </Stats>
    </Panel>
  );
}
