import type { ReactElement } from 'react';
import type { VerifyReport } from '../../engine/repository/verify.ts';
import {
  formatBytes,
  formatCount,
  formatDuration,
  formatPercent,
  plural,
  Term,
} from '../kit/index.ts';
import { Histogram, TimeBars } from './bars.tsx';
import { TERMS } from './terms.ts';

const ACTIVITIES = [
  ['reading', 'Reading'],
  ['inflating', 'Inflating'],
  ['deltas', 'Deltas'],
  ['hashing', 'Hashing'],
  ['links', 'Links'],
  ['other', 'Other'],
] as const;

export function TimeChart({ report }: { report: VerifyReport }): ReactElement {
  const { threadSeconds } = report.statistics;
  const total = Object.values(threadSeconds).reduce((sum, seconds) => sum + seconds);
  const bars = ACTIVITIES.map(([activity, name]) => {
    const seconds = threadSeconds[activity];
    return {
      name,
      seconds,
      note: `${formatPercent(seconds / total, 0)}, ${formatDuration(seconds)}`,
    };
  });
  return (
    <TimeBars
      title="Where the time went"
      fileName="verification-time"
      category="Work"
      measure="Time on all threads"
      nameWidth={84}
      bars={bars}
    />
  );
}

export function SizeChart({ report }: { report: VerifyReport }): ReactElement {
  const types = Object.entries(report.statistics.types).map(([type, count]) => plural(count, type));
  return (
    <Histogram
      title="Object sizes"
      fileName="object-sizes"
      category="Size (bytes, in powers of two)"
      counts={report.statistics.bySize}
      format={formatBytes}
      footer={<p className="muted small">{types.join(', ')}.</p>}
    />
  );
}

export function DepthChart({ report }: { report: VerifyReport }): ReactElement {
  const { byDepth, deepestChain } = report.statistics;
  const deltas = 1 - (byDepth[0] ?? 0) / report.objects;
  return (
    <Histogram
      title="Delta depths"
      fileName="delta-depths"
      category="Depth (deltas, in powers of two)"
      counts={byDepth}
      format={formatCount}
      footer={
        <p className="muted small">
          {formatPercent(deltas, 0)} of the objects are deltas. The greatest{' '}
          <Term meaning={TERMS.depth}>depth</Term> is {formatCount(deepestChain)}.
        </p>
      }
    />
  );
}
